//! `oriel check`, and `oriel asset list`, `verify`, `rebuild` and `mv`.

use std::cell::Cell;

use oriel_cook::{Artifact, Evidence, Report, Schemas};
use oriel_core::{Error, Guid, Map, Result, Value, codes, json, schema::Schema};
use oriel_inspect::{Kind, Operation, Parameter, Reply, arguments, page};

use super::cook::{cook, schemas_for, settle};
use crate::{Context, Project, game::Game, scripts};

/// How many entries of each list one asset's reply holds.
const LISTED: usize = 20;

arguments!(Select {
    /// One asset, by GUID or by its path under `assets/`, to be told in full.
    asset: Option<String> = Parameter::positional("ASSET", Kind::Text),
    /// Lists the assets of this kind, with those inside other files, in place of the sources.
    kind: Option<String> = Parameter::option("KIND", Kind::Text),
    /// Where the list goes on from: the `next` of the last reply.
    cursor: usize = Parameter::option("N", Kind::Whole(0, u32::MAX.into())),
});

arguments!(Rebuild {
    /// Its GUID, or its path under `assets/`.
    asset: String = Parameter::positional("ASSET", Kind::Text).required(),
});

arguments!(Move {
    /// A file or a folder, by its path under `assets/`.
    from: String = Parameter::positional("FROM", Kind::Text).required(),
    /// Its new path under `assets/`, or a folder to put it in.
    to: String = Parameter::positional("TO", Kind::Text).required(),
});

arguments!(Check {});

pub fn list() -> Operation<Context> {
    Operation::new("asset list", "Lists the project's sources, and says how each stands.", list_command)
        .with_description(
            "Nothing is cooked. Each item has `guid`, `kind`, `path`, `freshness` and `artifact`. One asset also has \
         `reason`, `problems`, `warnings`, `inputs`, `dependencies`, `dependents`, `clips` and `size`; a list is cut \
         at 20, and `omitted` counts the rest.",
        )
        .with_example("oriel asset list models/Fox.glb")
}

pub fn verify() -> Operation<Context> {
    Operation::new("asset verify", "Checks the length, digest and contents of cooked assets.", verify_command)
        .with_description("Nothing is cooked. The reply is that of `asset list`. A damaged asset fails the command.")
        .with_example("oriel asset verify")
}

pub fn rebuild() -> Operation<Context> {
    Operation::new("asset rebuild", "Cooks one asset's source again, whatever the cache holds.", rebuild_command)
        .with_description("The reply is that of `cook`.")
        .with_example("oriel asset rebuild models/Fox.glb")
}

pub fn mv() -> Operation<Context> {
    Operation::new("asset mv", "Moves a source or a folder, and rewrites the files that name it.", move_command)
        .with_description("GUIDs stay. The reply lists the files `rewritten`. Paths in game code are not among them.")
        .with_example("oriel asset mv Fox.glb models/")
}

pub fn check() -> Operation<Context> {
    Operation::new("check", "Cooks the project, verifies every cooked asset, and checks its TypeScript.", check_command)
        .with_description(
            "It warns of each variable that a system changes, and runs `tsc` if that is installed. The reply is that of \
             `cook`, with the count `verified` and the flag `typesChecked`. Any problem fails the command.",
        )
        .with_example("oriel check")
}

fn survey(project: &Project, verify: bool) -> Result<Vec<Evidence>> {
    oriel_cook::evidence(&project.root, oriel_app::schemas(|_| Ok(()))?, verify)
}

fn schemas<'a>(context: &'a Context, project: &Project, of_game: &'a Cell<Vec<Schema>>) -> Result<Schemas<'a>> {
    schemas_for(context, &project.root.join("oriel.toml"), of_game)
}

pub fn find<'a>(all: &'a [Evidence], name: &str) -> Result<&'a Evidence> {
    let guid = Guid::parse(name);
    all.iter().find(|it| it.path == name || guid.is_some() && it.guid == guid).ok_or_else(|| {
        Error::from(codes::AssetNotFound { asset: name.into() })
            .with_nearest(name, all.iter().map(|it| it.path.as_str()))
    })
}

fn plain(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), String::from)
}

/// All that is known of one asset, with its lists cut short.
pub fn in_full(evidence: &Evidence) -> Map<String, Value> {
    let mut fields: Map<_, _> = serde_json::from_value(json!(evidence)).expect("it is a struct");
    let lists = fields.values_mut().filter_map(Value::as_array_mut);
    let omitted: usize = lists.map(|items| items.drain(LISTED.min(items.len())..).count()).sum();
    fields.insert("omitted".into(), omitted.into());
    fields
}

/// A line for each field that has something to say.
pub fn lines(fields: &Map<String, Value>) -> Vec<String> {
    let empty = |key: &str, value: &Value| {
        [json!(null), json!([]), json!({})].contains(value) || key == "omitted" && value == 0
    };
    fields
        .iter()
        .filter(|(key, value)| !empty(key, value))
        .map(|(key, value)| format!("{key:14}{}", plain(value)))
        .collect()
}

fn tell(all: &[Evidence], Select { asset, kind, cursor }: Select) -> Result<Reply> {
    if let Some(name) = asset {
        let fields = in_full(find(all, &name)?);
        return Ok(Reply { text: lines(&fields).join("\n"), value: fields.into() });
    }
    let brief = |it: &Evidence| json!({ "guid": it.guid, "kind": it.kind, "path": it.path, "freshness": it.freshness, "artifact": it.artifact });
    let is_listed =
        |it: &&Evidence| if kind.is_some() { it.kind == kind } else { it.source.as_ref() == Some(&it.path) };
    let value = page(all.iter().filter(is_listed).map(brief), cursor);
    let line = |item: &Value| {
        let [kind, freshness, artifact, path] = ["kind", "freshness", "artifact", "path"].map(|key| plain(&item[key]));
        format!("{kind:16}{freshness:17}{artifact:13}{path}")
    };
    let mut lines: Vec<_> = value["items"].as_array().into_iter().flatten().map(line).collect();
    lines.extend(value["next"].as_u64().map(|next| format!("… and more, with `--cursor {next}`")));
    Ok(Reply { text: lines.join("\n"), value })
}

/// Fails with the first damaged asset, or else says how many passed.
fn sound<'a>(assets: impl Iterator<Item = &'a Evidence> + Clone) -> Result<usize> {
    let damaged = assets.clone().filter(|it| it.artifact == Artifact::Failed);
    settle(Report { problems: damaged.filter_map(|it| it.problems.last().cloned()).collect(), ..Report::default() })?;
    Ok(assets.filter(|it| it.artifact == Artifact::Passed).count())
}

fn list_command(context: &Context, select: Select) -> Result<Reply> {
    tell(&survey(&context.project()?, false)?, select)
}

fn verify_command(context: &Context, select: Select) -> Result<Reply> {
    let all = survey(&context.project()?, true)?;
    let chosen = select.asset.as_deref().map(|name| find(&all, name)).transpose()?;
    sound(all.iter().filter(|it| chosen.is_none_or(|chosen| chosen.source == it.source)))?;
    tell(&all, select)
}

fn counts(report: Report) -> Reply {
    Reply { text: format!("Cooked {}, reused {}.", report.cooked, report.reused), value: json!(report) }
}

fn rebuild_command(context: &Context, Rebuild { asset }: Rebuild) -> Result<Reply> {
    let (project, of_game) = (context.project()?, Cell::default());
    settle(oriel_cook::rebuild(&project.root, &asset, schemas(context, &project, &of_game)?)?).map(counts)
}

fn move_command(context: &Context, Move { from, to }: Move) -> Result<Reply> {
    let (project, of_game) = (context.project()?, Cell::default());
    let rewritten = oriel_cook::move_source(&project.root, &from, &to, schemas(context, &project, &of_game)?)?;
    cook(context, &Game::new(&project, false), false)?;
    let text = rewritten.iter().fold(format!("Moved {from}."), |text, file| format!("{text}\nRewrote {file}."));
    Ok(Reply { value: json!({ "rewritten": rewritten }), text })
}

fn check_command(context: &Context, _: Check) -> Result<Reply> {
    let project = context.project()?;
    let mut report = cook(context, &Game::new(&project, false), false)?;
    let verified = sound(survey(&project, true)?.iter())?;
    let scripts::Findings { type_errors, warnings } = scripts::check(&project)?;
    let types_checked = type_errors.is_some();
    let found = settle(Report { problems: type_errors.unwrap_or_default(), warnings, ..Report::default() })?;
    report.warnings.extend(found.warnings);
    let mut reply = counts(report);
    reply.value["typesChecked"] = types_checked.into();
    reply.value["verified"] = verified.into();
    let types = if types_checked {
        "The types check"
    } else {
        "Types were not checked: that takes a `tsconfig.json`, and `npm install --save-dev typescript`"
    };
    reply.text += &format!(" Verified {verified} assets. {types}.");
    Ok(reply)
}
