//! `oriel asset inspect`.

use std::path::Path;

use oriel_assets::{Catalog, Row};
use oriel_cook::{Evidence, Freshness};
use oriel_core::{Code, Guid, Result, Value, json};
use oriel_inspect::{Kind, Operation, Parameter, Reply, arguments, page};

use super::{
    cook::{schemas_for, settle},
    upkeep::{find, in_full, lines},
};
use crate::{Context, Project, files};

arguments!(Inspect {
    /// A source file, or an asset of the project: its GUID, or its path under `assets/`.
    asset: String = Parameter::positional("FILE|GUID", Kind::Text).required(),
    /// Where `contains` goes on from: the `next` of the last reply.
    cursor: usize = Parameter::option("N", Kind::Whole(0, u32::MAX.into())),
});

pub fn inspect() -> Operation<Context> {
    Operation::new("asset inspect", "Says what an asset is, and what it holds.", command)
        .with_description(
            "A file needs no project. The reply has what `asset verify` says of one asset, `bytes`, the list `contains`, and \
             its facts: for a model `triangles`, `animations` and `bounds`, for an image `width` and `height`, and for a \
             material `layers` and `passes`, with their digests.",
        )
        .with_example("oriel asset inspect models/Fox.glb")
}

fn command(context: &Context, Inspect { asset, cursor }: Inspect) -> Result<Reply> {
    let (catalog, evidence) = match (files::canonical(Path::new(&asset)), context.project()) {
        (Ok(file), _) => match source_of_project(&file)? {
            // Its GUID is the one in its sidecar, by which the project's scenes know it.
            Some((project, path)) => in_project(context, &project, &path).or_else(|_| alone(context, &asset))?,
            None => alone(context, &asset)?,
        },
        (Err(_), Ok(project)) => in_project(context, &project, &asset)?,
        (Err(no_file), Err(error)) if error.code == Code::ProjectNotFound && Guid::parse(&asset).is_none() => {
            return Err(no_file);
        }
        (Err(_), Err(no_project)) => return Err(no_project),
    };
    Ok(describe(&catalog, evidence, cursor))
}

/// The project whose `assets/` holds this file, and the file's path from there.
fn source_of_project(file: &Path) -> Result<Option<(Project, String)>> {
    let Some(folder) = Project::folder_above(file)? else { return Ok(None) };
    let Ok(path) = file.strip_prefix(folder.join("assets")) else { return Ok(None) };
    let parts: Vec<_> = path.iter().map(|part| part.to_string_lossy()).collect();
    Ok(Some((Project::open(&folder)?, parts.join("/"))))
}

/// Cooks first. A source that fails is told of by its last good version, if it has one.
fn in_project(context: &Context, project: &Project, name: &str) -> Result<(Catalog, Evidence)> {
    let of_game = Default::default();
    let schemas = schemas_for(context, &project.root.join("oriel.toml"), &of_game)?;
    let builtin = schemas.builtin.clone();
    oriel_cook::cook_project(&project.root, schemas, false, &|_, _| {})?;
    let catalog = project.catalog()?;
    let row = catalog.find(name).ok();
    let all = oriel_cook::evidence_verifying(&project.root, builtin, |other| Some(other) == row)?;
    let mut evidence = find(&all, name)?.clone();
    match evidence.freshness {
        Freshness::Failed => return Err(evidence.problems.swap_remove(0)),
        // It has just been checked against the game's components.
        Freshness::Unknown => evidence.freshness = Freshness::Current,
        _ => {}
    }
    Ok((catalog, evidence))
}

fn alone(context: &Context, file: &str) -> Result<(Catalog, Evidence)> {
    let (file, scratch, of_game) = (Path::new(file), files::scratch()?, Default::default());
    let (catalog, guids, report) =
        oriel_cook::cook_files(&[file], scratch.path(), schemas_for(context, file, &of_game)?)?;
    settle(report)?;
    let evidence = find(&oriel_cook::evidence_of_files(scratch.path(), &catalog), &guids[0].to_string())?.clone();
    Ok((catalog, evidence))
}

fn describe(catalog: &Catalog, mut evidence: Evidence, cursor: usize) -> Reply {
    let prefix = format!("{}#", evidence.path);
    let parts: Vec<&Row> = catalog.rows().filter(|part| part.path.starts_with(&prefix)).collect();
    let own = catalog.find_path(&evidence.path);
    let bytes: u64 = parts.iter().chain(&own).map(|part| part.location.length).sum();

    let (facts, mut fields) = (std::mem::take(&mut evidence.facts), in_full(&evidence));
    fields.shift_remove("facts");
    fields.insert("bytes".into(), bytes.into());
    fields.extend(facts);
    let mut lines = lines(&fields);

    let brief = |row: &&Row| json!({ "guid": row.guid, "kind": row.kind, "path": row.path });
    let contains = page(parts.iter().map(brief), cursor);
    let shown = parts.iter().skip(cursor).take(contains["items"].as_array().map_or(0, Vec::len));
    lines.extend(shown.map(|part| format!("  {:16}{}  {}", part.kind, part.guid, part.path)));
    lines.extend(contains["next"].as_u64().map(|next| format!("  … and more, with `--cursor {next}`")));
    fields.insert("contains".into(), contains);
    Reply { value: Value::Object(fields), text: lines.join("\n") }
}
