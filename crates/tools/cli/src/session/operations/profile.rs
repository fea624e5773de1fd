//! `profile` and `schedule`.

use std::path::PathBuf;

use oriel_core::{Result, Value, codes, json, spans};
use oriel_inspect::{Kind, Operation, Parameter, Reply, arguments};

use crate::{
    commands::profile::{KINDS, summary, trace},
    files,
    input::Scripted,
    session::{Session, chart::chart},
    table,
};

arguments!(Profile {
    /// The most frames; 60 by default.
    frames: Option<u64> = Parameter::option("N", Kind::Whole(1, 10_000)),
    /// The most events and passes; 200,000 by default.
    events: Option<u64> = Parameter::option("N", Kind::Whole(1, 1_000_000)),
    /// Where to save it; by default `.oriel/profiles/last.json`.
    out: Option<PathBuf> = Parameter::option("FILE", Kind::Path),
    /// Also saves a trace for Perfetto.
    trace: Option<PathBuf> = Parameter::option("JSON", Kind::Path),
    /// Lists only costs of this kind.
    kind: Option<spans::Kind> = Parameter::option("KIND", KINDS),
    /// As for `step`.
    input: Option<PathBuf> = Parameter::option("FILE", Kind::Path),
    /// As for `step`.
    hold: Vec<String> = Parameter::option("KEYS", Kind::List),
});

arguments!(Schedule {
    /// Also draws it.
    out: Option<PathBuf> = Parameter::option("PNG", Kind::Path),
    /// The `next` of the page before.
    cursor: usize = Parameter::option("CURSOR", Kind::Whole(0, u32::MAX.into())),
});

pub fn operations() -> Vec<Operation<Session>> {
    vec![
        Operation::new("profile", "Runs frames, and lists where their time went.", profile)
            .with_description(
                "The reply is that of `profile summary`, with the `profile`'s path, `tick`, `hash` and new `errors`. \
                 `profile frames`, `check`, `compare` and `trace` read the file.",
            )
            .with_example("oriel profile --frames 120 --hold KeyW --out before.json"),
        Operation::new("schedule", "Lists every system in the order of running.", schedule)
            .with_description(
                "Each has its `schedule` and `stage`, and what it `reads` and `writes`. With `--out` the reply has the \
                 `picture`'s path.",
            )
            .with_example("oriel schedule --out schedule.png"),
    ]
}

fn profile(session: &Session, asked: Profile) -> Result<Reply> {
    let Scripted { input, hold } = Scripted::read(&session.project, asked.input.as_deref(), None, &asked.hold)?;
    let (frames, events) = (asked.frames.unwrap_or(60), asked.events.unwrap_or(200_000));
    let arguments = json!({ "frames": frames, "events": events, "input": input, "hold": hold, "host": session.host() });
    let (mut ended, bytes) = session.exchange("profile-frames", arguments, &[])?;

    let (profile, root) = (oriel_profile::Profile::decode(&bytes)?, &session.project.root);
    let path = root.join(asked.out.unwrap_or_else(|| ".oriel/profiles/last.json".into()));
    files::write(&path, bytes)?;
    let mut reply = summary(&profile, asked.kind, 0);
    (reply["profile"], reply["tick"], reply["hash"]) =
        (path.to_string_lossy().into(), ended["tick"].take(), ended["hash"].take());
    if let Some(out) = asked.trace {
        reply["trace"] = trace(&profile, &root.join(out))?;
    }
    session.with_errors(reply)
}

fn schedule(session: &Session, Schedule { out, cursor }: Schedule) -> Result<Reply> {
    let items: Vec<Value> = serde_json::from_value(session.ask("staged-systems", Value::Null)?)
        .map_err(|error| codes::RequestMalformed { reason: error.to_string() })?;
    let mut reply = json!({ "systems": items.len() });
    if out.is_some() {
        let title = |item: &Value| {
            let [schedule, name] = ["schedule", "name"].map(|key| item[key].as_str().unwrap_or_default());
            format!("{schedule} {}: {name}{}", item["stage"], if item["alone"] == true { " (alone)" } else { "" })
        };
        let stage = |item: &Value| json!([item["schedule"], item["stage"]]);
        reply["picture"] = session.save_picture(out, "schedule", &chart(&items, title, stage))?;
    }
    Ok(Reply::of(table::paged(reply, items, cursor)))
}
