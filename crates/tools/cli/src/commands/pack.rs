//! `oriel pack prepare`. The other commands for packs act on a session.

use std::path::PathBuf;

use oriel_core::{Result, json};
use oriel_inspect::{Kind, Operation, Parameter, Reply, arguments};

use crate::{Context, Project, files};

arguments!(Prepare {
    /// A module whose default export is a pack.
    file: PathBuf = Parameter::positional("FILE", Kind::Path).required(),
    /// Where to save the JavaScript. Without it, the pack is only checked.
    out: Option<PathBuf> = Parameter::option("FILE", Kind::Path),
});

pub fn prepare() -> Operation<Context> {
    Operation::new("pack prepare", "Checks a TypeScript pack and strips its types, without running it.", command)
        .with_description(
            "It needs no project. A running game can admit what it saves. The reply has that file's path as \
             `prepared`, and its `bytes`.",
        )
        .with_example("oriel pack prepare tree.pack.ts --out tree.js")
}

fn command(_: &Context, Prepare { file, out }: Prepare) -> Result<Reply> {
    let file = files::canonical(&file)?;
    let root = Project::folder_above(&file)?.unwrap_or_else(|| file.with_file_name(""));
    let text = oriel_cook::prepare_pack(&file, &root)?;
    out.iter().try_for_each(|out| files::write(out, &text))?;
    Ok(Reply::of(json!({ "prepared": out, "bytes": text.len() })))
}
