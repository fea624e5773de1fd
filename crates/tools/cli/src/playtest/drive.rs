//! Answers one test's calls, and keeps what is needed to show its failure.
//!
//! Invariant: the recording starts after the last edit that ticks followed, since edits are not recorded.

use std::path::PathBuf;

use oriel_core::{Error, Map, Result, Value, codes, json};
use oriel_inspect::REPLY_LIMIT;

use super::{Failure, picture, twin::Twin};
use crate::{
    Context, Project,
    context::note,
    session::{Plan, Session},
};

/// How many of the game's lines a failure shows.
const LOG_LINES: usize = 5;

pub struct Drive {
    session: Session,
    twin: Option<Twin>,
    update: bool,
    stem: PathBuf,
    viewport: [u32; 2],
    /// The hash that the last step left, if there was one.
    recorded: Value,
}

/// Runs a session's command. Any error that the game has reported fails it.
pub fn call(session: &Session, operation: &str, arguments: Value) -> Result<Value> {
    let arguments = if let Value::Object(arguments) = arguments { arguments } else { Map::new() };
    let reply = session.call(operation, arguments)?;
    if reply["truncated"] == true {
        let (what, limit) = ("bytes in a reply".into(), REPLY_LIMIT as u64);
        return Err(
            Error::from(codes::LimitExceeded { what, found: limit + 1, limit }).with_hint("ask for less at once")
        );
    }
    serde_json::from_value::<Error>(reply["errors"][0].clone()).map_or(Ok(reply), Err)
}

impl Drive {
    pub fn start(
        context: &Context,
        project: &Project,
        plan: Plan,
        twin: Option<Plan>,
        update: bool,
        stem: PathBuf,
    ) -> Result<Self> {
        let viewport = plan.job.launch.viewport;
        let start = |plan| Session::start(context, project.clone(), plan, None).map(|(session, _)| session);
        let (session, twin) = (start(plan)?, twin.map(start).transpose()?.map(Twin::new));
        Ok(Self { session, twin, update, stem, viewport, recorded: Value::Null })
    }

    /// Fails if starting the game reported an error, or does not repeat.
    pub fn check_start(&mut self) -> Result<()> {
        call(&self.session, "dev status", Value::Null)?;
        self.record().and_then(|()| self.twin.iter().try_for_each(|twin| twin.compare(&self.session)))
    }

    pub fn answer(&mut self, operation: &str, arguments: Value) -> Result<Value> {
        match operation {
            oriel_script::PRINT => {
                note(arguments.as_str().unwrap_or_default());
                Ok(Value::Null)
            }
            "test picture" => picture::expect(&self.session, arguments, self.viewport, self.update, &self.stem),
            "step" => {
                if self.session.ask("status", Value::Null)?["hash"] != self.recorded {
                    self.record()?;
                }
                let reply = match &mut self.twin {
                    Some(twin) => twin.step(&self.session, arguments),
                    None => call(&self.session, operation, arguments),
                }?;
                self.recorded = reply["hash"].clone();
                Ok(reply)
            }
            _ => call(&self.session, operation, arguments),
        }
    }

    fn record(&mut self) -> Result<()> {
        if !self.session.has_clients() {
            self.recorded = call(&self.session, "record start", Value::Null)?["hash"].take();
        }
        Ok(())
    }

    pub fn leave_evidence(self, error: Error) -> Failure {
        let path = |ending: &str| self.stem.with_added_extension(ending).to_string_lossy().into_owned();
        let name = format!("test-{}", self.stem.file_name().unwrap_or_default().to_string_lossy());
        let leave = |operation: &str, key: &str, value: String| {
            let arguments = Map::from_iter([(key.into(), json!(value))]);
            self.session.call(operation, arguments).ok().map(|_| value)
        };
        let logs = self.session.call("logs", Map::new()).unwrap_or_default();
        let lines = logs["items"].as_array().into_iter().flatten().filter_map(|item| item["text"].as_str());
        // A reported error is in the log too, and is the failure itself.
        let lines = lines.filter(|line| !line.starts_with(error.code.as_str()));
        let mut log: Vec<_> = lines.take(LOG_LINES).map(|line| format!("{line:.200}")).collect();
        log.reverse();
        let (replay, picture) = (leave("record stop", "out", path("replay")), leave("shot", "out", path("png")));
        let snapshot = if self.session.has_clients() { None } else { leave("snapshot save", "name", name) };
        Failure { error, picture, snapshot, replay, log }
    }
}
