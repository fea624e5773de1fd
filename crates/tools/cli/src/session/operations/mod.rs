//! A session's operations: those that need its files or its tools, and those that it passes on to the game.

mod capture;
mod navigation;
mod packs;
mod pictures;
mod profile;
mod snapshots;
mod sound;
mod time;
mod ui;

use oriel_assets::Cooked;
use oriel_core::{LogLevel, Result, Value, json};
use oriel_inspect::{Kind, Operation, Parameter, Registry, Reply, Signature, arguments, guest, page};
use oriel_link::Linker;

pub use self::snapshots::differences;
use super::{Built, Session};
use crate::game::Game;

arguments!(Nothing {});

arguments!(Eval {
    /// Statements, of which the last gives the result. They see a system's context, and all that `oriel` exports.
    /// The game's own components and resources go by name, in quotes.
    code: String = Parameter::positional("CODE", Kind::Text).required(),
});

arguments!(Logs {
    /// The least level to list.
    level: Option<LogLevel> = Parameter::option("LEVEL", Kind::Choice(&["debug", "info", "warn", "error"])),
    /// The `next` of the page before.
    cursor: usize = Parameter::option("CURSOR", Kind::Whole(0, u32::MAX.into())),
});

/// Every operation of a session.
pub fn registry() -> Registry<Session> {
    let offered = guest::operations().into_iter().map(|it| it.signature).filter(|it| !it.example.is_empty());
    let passed_on = offered.map(|signature| {
        let name = signature.name;
        Operation::relay(signature, move |session: &Session, arguments| {
            session.relay(name, arguments, &[]).map(|(value, _)| Reply::of(value))
        })
    });
    let first = [
        Operation::new("dev status", "Says whether the project has a session, and how it stands.", status)
            .with_description(
                "The reply has `running`. With a session it also has `tick`, `hash`, `state` (`paused`, `running`, \
                 `failed`, `stopped` or `ended`), `host`, `pid`, its identity as `session`, the `address` for \
                 JSON-RPC, the `problems` that keep saved edits out, and new `errors`.",
            )
            .with_example("oriel dev status"),
        Operation::new("dev restart", "Starts the session's game again from its beginning, in a new process.", restart)
            .with_description("The reply is that of `dev status`. Snapshots and logs stay.")
            .with_example("oriel dev restart"),
    ];
    let last = [Operation::new("eval", "Runs TypeScript against the World, between ticks.", eval)
        .with_description(
            "The reply has the `result` as JSON, and the `hash`. It fails with `invalid-script`, `eval-failed` or \
             `eval-unserialisable`.",
        )
        .with_example("oriel eval \"world.get(world.find('player'), Transform).position.length()\""),
        Operation::new("logs", "Lists what the game has printed and reported, the most recent first.", logs)
        .with_description(
            "Lines from one place that differ only in their numbers are one item, with its `level`, last `text`, `at`, \
             `count`, and first and last `ticks`.",
        )
        .with_example("oriel logs --level warn")];
    let own = time::operations().into_iter().chain(snapshots::operations()).chain(pictures::operations());
    let own = own.chain(navigation::operations());
    Registry::new(
        first
            .into_iter()
            .chain(own)
            .chain(passed_on)
            .chain([ui::operation()])
            .chain(sound::operations())
            .chain(packs::operations())
            .chain(last)
            .chain(capture::operations())
            .chain(profile::operations())
            .chain(crate::commands::of_files()),
    )
}

impl Session {
    /// What its game runs in.
    fn host(&self) -> &'static str {
        match (self.plan.web, self.plan.job.launch.headless) {
            (true, _) => "web",
            (_, true) => "headless",
            _ => "window",
        }
    }

    /// A reply with the errors that are new.
    pub fn with_errors(&self, mut value: Value) -> Result<Reply> {
        self.player().book.tell(&mut value);
        Ok(Reply::of(value))
    }
}

/// Every method's documentation and schema, and those of the game's components and resources.
pub fn introspect(session: &Session) -> Result<Value> {
    let mut schemas = session.ask("schemas", Value::Null)?;
    let methods = session.operations.operations().iter().map(|operation| method(operation));
    Ok(json!({
        "version": env!("CARGO_PKG_VERSION"), "methods": methods.collect::<Value>(),
        "operations": schemas["operations"].take(), "components": schemas["components"].take(),
        "resources": schemas["resources"].take(),
    }))
}

/// What `introspect` says of an operation.
pub fn method(operation: &Signature) -> Value {
    let (name, description) =
        (operation.name.replace(' ', "."), format!("{} {}", operation.summary, operation.description));
    json!({ "name": name, "description": description, "example": operation.example, "schema": operation.schema() })
}

fn status(session: &Session, _: Nothing) -> Result<Reply> {
    let game =
        session.ask("status", Value::Null).unwrap_or_else(|error| json!({ "state": "ended", "cause": error.cause }));
    let mut reply = json!({
        "running": true, "host": session.host(), "pid": std::process::id(),
        "address": format!("ws://{}/rpc", session.player().server.socket), "problems": *session.problems.borrow(),
    });
    game.as_object().into_iter().flatten().for_each(|(key, value)| reply[key] = value.clone());
    session.with_errors(reply)
}

fn restart(session: &Session, _: Nothing) -> Result<Reply> {
    session.player().book.forget_lines();
    session.restart(Built::new(
        &Game::new(&session.project, session.plan.release),
        session.plan.web,
        &session.plan.job,
    )?)?;
    status(session, Nothing {})
}

fn eval(session: &Session, Eval { code }: Eval) -> Result<Reply> {
    let script = Linker::new(&session.project.root).snippet(&code)?;
    session.exchange("evaluate", Value::Null, &script.encode()).map(|(reply, _)| Reply::of(reply)).map_err(|error| {
        let thrown = error.cause.as_ref().and_then(|cause| cause.detail.get("message")?.as_str());
        if !thrown.is_some_and(|message| message.starts_with("ReferenceError")) {
            return error;
        }
        let hint =
            format!("name a game's own type in quotes, as in `world.get(entity, 'Spin')`; otherwise {}", error.hint);
        error.with_hint(hint)
    })
}

fn logs(session: &Session, Logs { level, cursor }: Logs) -> Result<Reply> {
    Ok(Reply::of(page(session.player().book.groups(level.unwrap_or(LogLevel::Debug)), cursor)))
}
