//! A server's files.
//!
//! Invariant: its rooms and its site are made from one cooking, so its own page is never of another build.

use oriel_core::Result;
use oriel_native::shipped::{DATA, SITE};

use super::{Bundle, Content, Part, Report};
use crate::{
    Project,
    files::Tree,
    game::{Build, Game},
    web::{Page, Site},
};

/// What a project's rooms load, laid out as in a build.
pub fn data(project: &Project) -> Result<Tree> {
    let mut parts = Vec::new();
    Content::of(project)?.add_to(&mut parts, DATA, false);
    Ok(parts.into_iter().map(|(path, bytes, _)| (path, bytes)).collect())
}

/// A site like a build's, but with the code that development already has.
pub fn site(game: &Game) -> Result<Tree> {
    let (project, mut parts) = (game.project, Vec::new());
    let (launch, catalog) = (project.job().launch, Content::of(project)?.add_to(&mut parts, "cooked", true));
    let bindings = game.bindings(launch.workers.kernels == Some(true))?;
    let (page, code) = Site::shipped(&launch, bindings, Page::of(project)?, &catalog)?;
    Ok(parts.into_iter().map(|(path, bytes, _)| (path, bytes)).chain(page).chain(code).collect())
}

impl Bundle {
    /// A desktop build, with a web build and a configuration of nginx beside its program.
    pub fn server(game: &Game, release: bool) -> Result<Self> {
        let [web, native] = [true, false].map(|web| Build { release, web });
        let (site, program) = (Self::new(game, web)?, Self::new(game, native)?);
        let entry = program.report.entry.clone();
        let parts = |Self { files, report }: Self, folder: String| {
            let part = move |path: &str| report.files.get(path.trim_end_matches(".br")).map(|listed| listed.part);
            files.into_iter().filter_map(move |(path, bytes)| Some((format!("{folder}{path}"), bytes, part(&path)?)))
        };
        let nginx = ("nginx.conf".to_owned(), oriel_server::NGINX.into(), Part::Page);
        let all = parts(program, String::new()).chain(parts(site, format!("{SITE}/"))).chain([nginx]);
        let (report, files) = Report::of(all.collect(), entry, native)?;
        Ok(Self { files, report })
    }
}
