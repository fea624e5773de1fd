//! Snapshots by name, their differences, and replays.

use std::{collections::BTreeMap, fs, path::PathBuf};

use oriel_core::{Code, Error, Result, Value, codes, json};
use oriel_ecs::Entity;
use oriel_inspect::{Kind, Operation, Parameter, Reply, arguments, page};

use super::Nothing;
use crate::session::{Session, misuse, stored::Stored};

/// A larger World is kept only as bytes, since writing it by name takes seconds.
const MOST_NAMED: usize = 100_000;

arguments!(Named {
    /// Letters, digits, spaces, `-`, `_` and `.`.
    name: String = Parameter::positional("NAME", Kind::Text).required(),
});

arguments!(Diff {
    /// The earlier snapshot.
    from: String = Parameter::positional("FROM", Kind::Text).required(),
    /// The later one. By default, the game as it is now.
    to: Option<String> = Parameter::positional("TO", Kind::Text),
    /// The `next` of the page before.
    cursor: usize = Parameter::option("CURSOR", Kind::Whole(0, u32::MAX.into())),
});

arguments!(List {
    /// The `next` of the page before.
    cursor: usize = Parameter::option("CURSOR", Kind::Whole(0, u32::MAX.into())),
});

arguments!(Out {
    /// Where to save the replay.
    out: PathBuf = Parameter::option("FILE", Kind::Path).required(),
});

arguments!(Replay {
    /// What `record stop` saved.
    file: PathBuf = Parameter::positional("FILE", Kind::Path).required(),
});

pub fn operations() -> Vec<Operation<Session>> {
    vec![
        Operation::new("snapshot save", "Keeps the game's state under a name, in `.oriel/snapshots`.", save)
            .with_description("The reply has `tick` and `hash`.")
            .with_example("oriel snapshot save before-jump"),
        Operation::new("snapshot restore", "Puts a kept state back, also after a system has failed.", restore)
            .with_description(
                "The reply has `tick`, `hash`, `state`, new `errors`, and `exact`, which is false if the game's \
                 components have changed since and the state was taken over by field name.",
            )
            .with_example("oriel snapshot restore before-jump"),
        Operation::new("snapshot diff", "Lists what differs between two states of the main World.", diff)
            .with_description(
                "An item has the `entity`, or null for a resource, the `field`, and its value `from` and `to`. What one \
                 side lacks is null. `total` counts all pages.",
            )
            .with_example("oriel snapshot diff before-jump"),
        Operation::new("snapshot list", "Lists the kept states.", list)
            .with_description("An item has `name`.")
            .with_example("oriel snapshot list"),
        Operation::new("record start", "Starts to record play: real input and scripted input alike.", record)
            .with_description("Edits such as `set` are not recorded. The reply has `tick` and `hash`.")
            .with_example("oriel record start"),
        Operation::new("record stop", "Ends the recording, and saves it with the state that it began in.", stop)
            .with_description("The reply has `tick`, `hash`, the count of `frames`, and the `replay`'s path.")
            .with_example("oriel record stop --out bug.replay"),
        Operation::new("replay", "Goes back to where a recording began, plays it to its end, and pauses.", replay)
            .with_description(
                "The reply is that of `step`, with whether the hash `matches` the recorded one. If components have \
                 changed since, the start is loaded by name, and `exact` is false.",
            )
            .with_example("oriel replay bug.replay"),
    ]
}

impl Session {
    fn snapshots(&self) -> PathBuf {
        self.project.cache().join("snapshots")
    }

    fn snapshot_path(&self, name: &str) -> Result<PathBuf> {
        if name.len() > 200 || !name.chars().all(|letter| letter.is_alphanumeric() || " -_.".contains(letter)) {
            let wanted = "up to 200 bytes of letters, digits, spaces, `-`, `_` and `.`".into();
            return Err(codes::InvalidValue { field: "NAME".into(), wanted, found: name.into() }.into());
        }
        Ok(self.snapshots().join(format!("{name}.snapshot")))
    }

    fn snapshot_names(&self) -> Vec<String> {
        let files = fs::read_dir(self.snapshots()).into_iter().flatten().flatten();
        let mut names: Vec<_> =
            files.filter_map(|file| file.file_name().to_str()?.strip_suffix(".snapshot").map(String::from)).collect();
        names.sort();
        names
    }

    fn read_snapshot(&self, name: &str) -> Result<Stored> {
        let path = self.snapshot_path(name)?;
        if path.exists() {
            return Stored::read(&path);
        }
        let error = Error::from(codes::UnknownSnapshot { snapshot: name.into() });
        Err(error.with_nearest(name, self.snapshot_names().iter().map(String::as_str)))
    }

    /// The state as `operation` gives it, and by name if the World is small enough.
    fn take_state(&self, operation: &str) -> Result<Stored> {
        let (mut state, bytes) = self.exchange(operation, json!({ "named": MOST_NAMED }), &[])?;
        let save = state.as_object_mut().and_then(|state| state.shift_remove("save")).unwrap_or_default();
        Ok(Stored::new((state, bytes), save))
    }

    fn put_back(&self, stored: &Stored) -> Result<Value> {
        if self.has_clients() {
            let instead = "run `oriel dev restart` and the same steps, which repeat exactly".into();
            return Err(codes::NotAvailable { feature: "way back for a server with clients".into(), instead }.into());
        }
        self.recording.take();
        let (mut reply, exact) = match self.exchange("restore", json!({ "state": stored.state }), &stored.bytes) {
            Err(error) if error.code == Code::SnapshotMismatch && !stored.save.is_null() => {
                (self.ask("load", json!({ "state": stored.save }))?, false)
            }
            restored => (restored?.0, true),
        };
        reply["exact"] = exact.into();
        Ok(reply)
    }
}

fn moment(stored: &Stored) -> Reply {
    Reply::of(json!({ "tick": stored.state["tick"], "hash": stored.state["hash"] }))
}

fn save(session: &Session, Named { name }: Named) -> Result<Reply> {
    let (path, stored) = (session.snapshot_path(&name)?, session.take_state("snapshot")?);
    stored.write(&path).map(|()| moment(&stored))
}

fn restore(session: &Session, Named { name }: Named) -> Result<Reply> {
    session.with_errors(session.put_back(&session.read_snapshot(&name)?)?)
}

fn list(session: &Session, List { cursor }: List) -> Result<Reply> {
    Ok(Reply::of(page(session.snapshot_names().into_iter().map(|name| json!({ "name": name })), cursor)))
}

fn diff(session: &Session, Diff { from, to, cursor }: Diff) -> Result<Reply> {
    let from = session.read_snapshot(&from)?.save;
    let to = to.map_or_else(|| session.take_state("snapshot"), |to| session.read_snapshot(&to))?.save;
    if from.is_null() || to.is_null() {
        let instead = "compare hashes, or use `query` on each state".into();
        return Err(codes::NotAvailable { feature: format!("diff of over {MOST_NAMED} entities"), instead }.into());
    }
    let differences = differences(&from, &to);
    let mut reply = page(differences.iter().cloned(), cursor);
    reply["total"] = differences.len().into();
    Ok(Reply::of(reply))
}

/// All that differs between two saves: entities by index, then resources.
pub fn differences(from: &Value, to: &Value) -> Vec<Value> {
    let mut entities: BTreeMap<Entity, [Option<&Value>; 2]> = BTreeMap::new();
    for (side, save) in [from, to].into_iter().enumerate() {
        for entity in save["entities"].as_array().into_iter().flatten() {
            let id = Entity::from_bits(entity["id"].as_u64().unwrap_or_default());
            entities.entry(id).or_default()[side] = Some(&entity["components"]);
        }
    }
    let mut found = Vec::new();
    for (id, sides) in entities {
        let name = sides.into_iter().flatten().find_map(|components| components["oriel.Name"]["value"].as_str());
        let entity = json!(name.map_or_else(|| id.to_string(), String::from));
        match sides {
            [Some(from), Some(to)] => compare(&entity, "", [from, to], &mut found),
            _ => {
                let [from, to] = sides.map(|side| side.map(|_| "present"));
                found.push(json!({ "entity": entity, "field": null, "from": from, "to": to }));
            }
        }
    }
    compare(&Value::Null, "", [&from["resources"], &to["resources"]], &mut found);
    found
}

fn compare(entity: &Value, path: &str, [from, to]: [&Value; 2], found: &mut Vec<Value>) {
    match (from, to) {
        _ if from == to => {}
        (Value::Object(left), Value::Object(right)) => {
            for key in left.keys().chain(right.keys().filter(|key| !left.contains_key(*key))) {
                let path =
                    if path.is_empty() { key.trim_start_matches("oriel.").into() } else { format!("{path}.{key}") };
                compare(entity, &path, [&from[key], &to[key]], found);
            }
        }
        _ => found.push(json!({ "entity": entity, "field": path, "from": from, "to": to })),
    }
}

fn record(session: &Session, _: Nothing) -> Result<Reply> {
    let stored = session.take_state("record")?;
    let reply = moment(&stored);
    session.recording.replace(Some(stored));
    Ok(reply)
}

fn stop(session: &Session, Out { out }: Out) -> Result<Reply> {
    let mut recording = session.recording.borrow_mut();
    let stored =
        recording.as_mut().ok_or_else(|| misuse("nothing is being recorded", "run `oriel record start` first"))?;
    // It is kept until it has been written, so a wrong path loses nothing.
    if stored.recording.is_null() {
        let (reply, bytes) = session.exchange("recording", Value::Null, &[])?;
        (stored.recording, stored.end) = (serde_json::from_slice(&bytes).unwrap_or_default(), reply);
    }
    let (out, mut reply) = (session.project.root.join(out), stored.end.clone());
    stored.write(&out)?;
    *recording = None;
    reply["replay"] = out.to_string_lossy().into();
    Ok(Reply::of(reply))
}

fn replay(session: &Session, Replay { file }: Replay) -> Result<Reply> {
    let mut stored = Stored::read(&session.project.root.join(file))?;
    if !stored.recording.is_object() {
        return Err(misuse("that file is a snapshot, not a replay", "make one with `oriel record start`"));
    }
    session.ask("pause", Value::Null)?;
    let start = session.put_back(&stored)?;
    // Another version of the game or of the engine gives the same start another hash.
    stored.recording["start"] = start["hash"].clone();
    let (mut reply, _) = session.exchange("playback", Value::Null, stored.recording.to_string().as_bytes())?;
    reply["exact"] = start["exact"].clone();
    reply["matches"] = (reply["hash"] == stored.end["hash"]).into();
    session.with_errors(reply)
}
