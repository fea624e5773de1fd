//! What players get: a site or a desktop program, with the game's content.
//!
//! Invariant: a build is made from the project's files alone, with no time, order of listing or path in it, so the
//! same input gives the same bytes.

mod content;
pub mod host;
pub mod licenses;
mod output;
mod report;
mod server;

use std::env::consts::EXE_SUFFIX;

use oriel_core::{Result, json};
use oriel_native::shipped::{DATA, LAUNCH, SITE};
pub use output::{Output, read};
pub use report::{Part, Report};
pub use server::{data, site};

use self::content::Content;
use crate::{
    files::Tree,
    game::{Build, Game, PROGRAM},
    web::{Page, Site},
};

/// A build's files, and the report that lists them.
pub struct Bundle {
    files: Tree,
    pub report: Report,
}

impl Bundle {
    /// Builds a game whose project has just been cooked.
    pub fn new(game: &Game, build: Build) -> Result<Self> {
        let project = game.project;
        let content = Content::of(project)?;
        // Before the code, which may take minutes.
        let page = if build.web { Page::of(project)? } else { Page::default() };
        let mut code = game.shipped(build, &content.names, &content.sources)?;
        let mut notices = code.remove(licenses::FILE).unwrap_or_default();
        notices.extend(licenses::of_packages(&project.root, content.sources.iter().chain(&page.sources))?.bytes());

        let mut parts = Vec::new();
        let (launch, entry) = (project.job().launch, if build.web { "index.html".into() } else { program_name(game) });
        if build.web {
            let catalog = content.add_to(&mut parts, "cooked", true);
            let (page, code) = Site::shipped(&launch, code, page, &catalog)?;
            parts.extend(page.into_iter().map(|(path, bytes)| (path, bytes, Part::Page)));
            parts.extend(code.into_iter().map(|(path, bytes)| (path, bytes, Part::Code)));
        } else {
            content.add_to(&mut parts, DATA, false);
            parts.push((format!("{DATA}/{LAUNCH}"), json!(launch).to_string().into(), Part::Content));
            parts.push((entry.clone(), code.remove(PROGRAM).unwrap_or_default(), Part::Code));
        }
        parts.push((licenses::FILE.into(), notices, Part::Licenses));
        let (report, files) = Report::of(parts, entry, build)?;
        Ok(Self { files, report })
    }
}

/// The game's title, as far as every file system and shell takes it.
fn program_name(game: &Game) -> String {
    let words = game.project.settings.name.split(|letter: char| !letter.is_alphanumeric());
    let name = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-").to_lowercase();
    let is_taken = name.is_empty() || [DATA, SITE].contains(&name.as_str());
    format!("{:.60}{EXE_SUFFIX}", if is_taken { "game" } else { &name })
}
