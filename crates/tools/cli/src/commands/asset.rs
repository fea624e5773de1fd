//! `oriel asset inspect`.

use std::path::Path;

use oriel_assets::{Catalog, Row};
use oriel_core::{Guid, Map, Result, Value, json};
use oriel_inspect::{Kind, Operation, Parameter, Reply, arguments, page};

use super::cook::{cook, schemas_for, settle};
use crate::{Context, Project, files, game::Game};

arguments!(Inspect {
    /// A source file, or an asset of the project: its GUID, or its path under `assets/`.
    asset: String = Parameter::positional("FILE|GUID", Kind::Text).required(),
    /// Where `contains` goes on from: the `next` of the last reply.
    cursor: usize = Parameter::option("N", Kind::Whole(0, u32::MAX.into())),
});

pub fn inspect() -> Operation<Context> {
    Operation::new("asset inspect", "Says what an asset is, and what it holds.", command)
        .with_description(
            "A file needs no project. The reply has `guid`, `kind`, `path`, `bytes`, `warnings` and the list `contains`; for a model \
             also `triangles`, `animations` and `bounds`, and for an image `width` and `height`.",
        )
        .with_example("oriel asset inspect models/Fox.glb")
}

fn command(context: &Context, Inspect { asset, cursor }: Inspect) -> Result<Reply> {
    let (catalog, guid) = match (files::canonical(Path::new(&asset)), context.project()) {
        (Ok(file), _) => match source_of_project(&file)? {
            // Its GUID is the one in its sidecar, by which the project's scenes know it.
            Some((project, path)) => in_project(context, &project, &path).or_else(|_| alone(context, &asset))?,
            None => alone(context, &asset)?,
        },
        (Err(_), Ok(project)) => in_project(context, &project, &asset)?,
        (Err(_), Err(no_project)) if Guid::parse(&asset).is_some() => return Err(no_project),
        (Err(no_file), Err(_)) => return Err(no_file),
    };
    Ok(describe(&catalog, catalog.get(guid).expect("it came from this catalog"), cursor))
}

/// The project whose `assets/` holds this file, and the file's path from there.
fn source_of_project(file: &Path) -> Result<Option<(Project, String)>> {
    let Some(folder) = Project::folder_above(file)? else { return Ok(None) };
    let Ok(path) = file.strip_prefix(folder.join("assets")) else { return Ok(None) };
    let parts: Vec<_> = path.iter().map(|part| part.to_string_lossy()).collect();
    Ok(Some((Project::open(&folder)?, parts.join("/"))))
}

fn in_project(context: &Context, project: &Project, name: &str) -> Result<(Catalog, Guid)> {
    cook(context, &Game::new(project, false), false)?;
    let catalog = project.catalog()?;
    let guid = catalog.find(name)?.guid;
    Ok((catalog, guid))
}

fn alone(context: &Context, file: &str) -> Result<(Catalog, Guid)> {
    let (file, scratch, of_game) = (Path::new(file), files::scratch()?, Default::default());
    let (catalog, guids, report) =
        oriel_cook::cook_files(&[file], scratch.path(), schemas_for(context, file, &of_game)?)?;
    settle(report).map(|_| (catalog, guids[0]))
}

fn describe(catalog: &Catalog, row: &Row, cursor: usize) -> Reply {
    let brief = |row: &Row| json!({ "guid": row.guid, "kind": row.kind, "path": row.path });
    let prefix = format!("{}#", row.path);
    let parts: Vec<&Row> = catalog.rows().filter(|part| part.path.starts_with(&prefix)).collect();
    let bytes = row.location.length + parts.iter().map(|part| part.location.length).sum::<u64>();

    let mut fields: Map<String, Value> = serde_json::from_value(brief(row)).expect("it is an object");
    fields.insert("bytes".into(), bytes.into());
    fields.extend(row.facts.clone());
    let plain = |value: &Value| value.as_str().map_or_else(|| value.to_string(), String::from);
    let mut lines: Vec<String> = fields.iter().map(|(key, value)| format!("{key:12}{}", plain(value))).collect();

    let contains = page(parts.iter().map(|part| brief(part)), cursor);
    let shown = parts.iter().skip(cursor).take(contains["items"].as_array().map_or(0, Vec::len));
    lines.extend(shown.map(|part| format!("  {:16}{}  {}", part.kind, part.guid, part.path)));
    lines.extend(contains["next"].as_u64().map(|next| format!("  … and more, with `--cursor {next}`")));
    fields.insert("contains".into(), contains);
    fields.insert("warnings".into(), json!(row.origin.diagnostics));
    Reply { value: fields.into(), text: lines.join("\n") }
}
