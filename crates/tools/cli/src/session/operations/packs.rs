//! The operations on a game's packs that need files or the linker.

use std::{fs, path::PathBuf};

use oriel_core::{Result, Value, json};
use oriel_inspect::{Kind, Operation, Parameter, Reply, arguments};

use crate::{
    files,
    session::{Session, misuse},
};

arguments!(Admit {
    /// A `.pack.ts`, `.pack.js` or `.pack.json` file, or what `pack prepare` wrote.
    file: Option<PathBuf> = Parameter::positional("FILE", Kind::Path),
    /// In place of a file, what a `.pack.json` file would hold.
    data: Option<Value> = Parameter::option("JSON", Kind::Json),
    /// The pack's name; by default the file's, up to its first dot.
    name: Option<String> = Parameter::option("NAME", Kind::Text),
});

arguments!(Export {
    /// Where to save it.
    out: PathBuf = Parameter::option("FILE", Kind::Path).required(),
    /// Which packs and instances; all by default.
    names: Vec<String> = Parameter::option("NAMES", Kind::List),
});

arguments!(Restore {
    /// What `pack export` saved.
    file: PathBuf = Parameter::positional("FILE", Kind::Path).required(),
});

pub fn operations() -> Vec<Operation<Session>> {
    vec![
        Operation::new("pack admit", "Adds a pack to the running game, for instances to be generated from.", admit)
            .with_description("A module is prepared first. The reply has the pack's `name`, `guid` and `parameters`.")
            .with_example("oriel pack admit tree.pack.ts"),
        Operation::new("pack export", "Saves packs and instances in one file, with the others that they need.", export)
            .with_description("The reply has the `snapshot`'s path and its `bytes`.")
            .with_example("oriel pack export --names pine --out forest.packs"),
        Operation::new("pack restore", "Adds what `pack export` saved, with the same GUIDs, running no code.", restore)
            .with_description("The reply lists what was restored, as `pack list` does.")
            .with_example("oriel pack restore forest.packs"),
    ]
}

fn admit(session: &Session, Admit { file, data, name }: Admit) -> Result<Reply> {
    let root = &session.project.root;
    let (name, source) = match (file.map(|file| root.join(file)), data, name) {
        (None, Some(data), Some(name)) => (name, data.to_string()),
        (Some(file), None, name) => {
            let (text, whole) = (files::read_text(&file)?, file.file_name().unwrap_or_default().to_string_lossy());
            let is_ready = whole.to_lowercase().ends_with(".json") || oriel_cook::is_prepared(&text);
            let source = if is_ready { text } else { oriel_cook::prepare_pack(&file, root)? };
            (name.unwrap_or_else(|| whole.split('.').next().unwrap_or_default().into()), source)
        }
        _ => return Err(misuse("a pack is either a file or data with a name", "give FILE, or `--data` and `--name`")),
    };
    Ok(Reply::of(session.exchange("admit pack", json!({ "name": name }), source.as_bytes())?.0))
}

fn export(session: &Session, Export { out, names }: Export) -> Result<Reply> {
    let (mut reply, bytes) = session.exchange("export packs", json!({ "names": names }), &[])?;
    let out = session.project.root.join(out);
    files::write(&out, bytes)?;
    reply["snapshot"] = out.to_string_lossy().into();
    Ok(Reply::of(reply))
}

fn restore(session: &Session, Restore { file }: Restore) -> Result<Reply> {
    let file = session.project.root.join(file);
    let bytes = fs::read(&file).map_err(|error| files::failure(&file, &error))?;
    let (reply, _) =
        session.exchange("restore packs", Value::Null, &bytes).map_err(|error| error.in_file(file.display()))?;
    Ok(Reply::of(reply))
}
