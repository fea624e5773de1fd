//! `oriel build`.

use std::path::PathBuf;

use oriel_core::{Error, Result, codes, json};
use oriel_inspect::{Kind, Operation, Parameter, Reply, arguments};

use super::cook::cook;
use crate::{
    Context, files,
    game::{Build, Game},
    ship::{Bundle, Output, Part, Report},
};

arguments!(Arguments {
    /// Builds a site.
    web: bool = Parameter::flag(),
    /// Builds a program for this machine's system and processor.
    native: bool = Parameter::flag(),
    /// Builds that program as a server of rooms, with the site and a configuration of nginx.
    server: bool = Parameter::flag(),
    /// A zip if it ends in `.zip`, or else a folder. The default is `dist/web`, `dist/native` or `dist/server` in the project.
    out: Option<PathBuf> = Parameter::option("ZIP|FOLDER", Kind::Path),
    /// Skips optimising, to try a build quickly. The result is large and slow.
    debug: bool = Parameter::flag(),
});

pub fn operation() -> Operation<Context> {
    Operation::new("build", "Makes the game into files that players can run.", build)
        .with_description(
            "It needs `--web`, `--native` or `--server`, and replaces only an earlier build. The reply has `path`, the `entry` to \
             open or run, how many `files` there are, and their `sizes` by part. The build's `build.json` lists each.",
        )
        .with_example("oriel build --web --out game.zip")
}

fn build(context: &Context, Arguments { web, native, server, out, debug }: Arguments) -> Result<Reply> {
    let usage = |reason: &str, hint| Err(Error::from(codes::Usage { reason: reason.into() }).with_hint(hint));
    let hosts = [(web, "web"), (native, "native"), (server, "server")];
    let [(_, host)] = hosts.into_iter().filter(|host| host.0).collect::<Vec<_>>()[..] else {
        return usage("a build is for one host", "give one of `--web`, `--native` and `--server`");
    };
    let project = context.project()?;
    let path = files::absolute(&out.unwrap_or(project.root.join("dist").join(host)))?;
    let existing = files::canonical(path.ancestors().find(|above| above.exists()).unwrap_or(&path))?;
    if ["assets", oriel_link::PAGE_FOLDER].iter().any(|source| existing.starts_with(project.root.join(source))) {
        return usage("`--out` is among the sources of the next build", "put it outside `assets/` and `page/`");
    }
    let output = Output::claim(path)?;

    let game = Game::new(&project, false);
    let warnings = cook(context, &game, false)?.warnings;
    let bundle =
        if server { Bundle::server(&game, !debug)? } else { Bundle::new(&game, Build { release: !debug, web })? };
    output.write(&bundle)?;
    let (path, Report { entry, sizes, files, .. }) = (output.path.to_string_lossy(), &bundle.report);
    let value = json!({ "path": path, "entry": entry, "files": files.len(), "sizes": sizes, "warnings": warnings });
    Ok(Reply { value, text: format!("{}Wrote {path}, whose entry is {entry}.", table(&bundle.report)) })
}

fn table(report: &Report) -> String {
    let kilobytes = |bytes: u64| format!("{:>8} KB", bytes.div_ceil(1000));
    let parts = [(Part::Code, "Code"), (Part::Content, "Content"), (Part::Page, "Page")];
    let rows = parts.into_iter().filter_map(|(part, name)| {
        let size = report.sizes.get(&part)?;
        let brotli = size.brotli.map(|bytes| format!("{} with Brotli", kilobytes(bytes))).unwrap_or_default();
        Some(format!("{name:8}{}{brotli}\n", kilobytes(size.bytes)))
    });
    rows.collect()
}
