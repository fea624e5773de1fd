//! `oriel new`.
//!
//! Invariant: nothing is written unless every file of the template is absent.

use std::path::PathBuf;

use oriel_assets::Script;
use oriel_core::{Result, codes, json};
use oriel_inspect::{Kind, Operation, Parameter, Reply, arguments};

use super::templates;
use crate::{Context, files, game::engine, scripts};

arguments!(New {
    /// The folder to make it in.
    dir: PathBuf = Parameter::positional("DIR", Kind::Text).required(),
    /// What to start from: `empty`, the default, or `third-person`, `platformer` or the multiplayer `arena`, which are whole small games.
    template: Option<String> = Parameter::option("NAME", Kind::Choice(&["empty", "third-person", "platformer", "arena"])),
    /// The game's language. The default is `ts`.
    lang: Option<String> = Parameter::option("ts|rust", Kind::Choice(&["ts", "rust"])),
});

pub fn operation() -> Operation<Context> {
    Operation::new("new", "Makes a project.", new)
        .with_description(
            "It never overwrites a file. A Rust game depends on the checkout or the revision that `oriel` was built from. \
             The reply has `path` and `files`.",
        )
        .with_example("oriel new my-game --template empty --lang ts")
}

fn new(_: &Context, new: New) -> Result<Reply> {
    let (asked, is_rust) = (new.template.as_deref().unwrap_or("empty"), new.lang.is_some_and(|lang| lang == "rust"));
    let template = templates::files(asked, is_rust).expect("it is one of the choices");
    let root = files::absolute(&new.dir)?;
    let name = root.file_name().map_or("game".into(), |name| name.to_string_lossy());
    let title = format!("name = {}", toml::Value::from(&*name));
    let main = if is_rust { "src/main.rs" } else { Script::GAME };
    let adapted = |text: &str| text.replace(Script::GAME, main).replace("name = \"Template\"", &title);
    let mut contents: Vec<_> = template.into_iter().map(|(path, text)| (path, adapted(text))).collect();
    if is_rust {
        contents.extend([("Cargo.toml", engine::manifest(&name)?), ("Cargo.lock", engine::LOCK.into())]);
    }

    let paths: Vec<&str> = contents.iter().map(|(path, _)| *path).collect();
    // A Rust game that is there already would be run instead of a new TypeScript one.
    let mut in_the_way = paths.iter().chain(&["Cargo.toml", "src/main.rs"]);
    if let Some(entry) = in_the_way.find(|path| root.join(path).symlink_metadata().is_ok()) {
        return Err(codes::ProjectExists { folder: new.dir.display().to_string(), entry: (*entry).into() }.into());
    }
    contents.iter().try_for_each(|(path, text)| files::write(&root.join(path), text))?;
    scripts::write_types(&root)?;
    let text = format!("Made {}. In that folder, `oriel run` plays it.", root.display());
    Ok(Reply { value: json!({ "path": root.to_string_lossy(), "files": paths }), text })
}
