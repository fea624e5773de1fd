//! A second run of a test's game, a tick at a time beside the first.
//!
//! Invariant: both have one hash after every tick. The second is ended now and then, and goes on in a new process from
//! a snapshot, so it loses whatever state the game keeps outside its World.

use oriel_core::{Result, Value, codes, json};

use super::drive::call;
use crate::session::{Session, operations::differences};

/// It starts anew after 1 tick, then 4, 16, 64 and so on: often early in a test, and a few times in all.
const GROWTH: u64 = 4;

pub struct Twin {
    session: Session,
    ticks: u64,
    next_start: u64,
}

impl Twin {
    pub fn new(session: Session) -> Self {
        Self { session, ticks: 0, next_start: 1 }
    }

    /// Runs `step` in both.
    pub fn step(&mut self, first: &Session, mut arguments: Value) -> Result<Value> {
        let Some(ticks) = arguments["ticks"].as_u64() else { return call(first, "step", arguments) };
        // This checks the arguments and queues the input, which then reaches the twin with the test's other edits.
        arguments["ticks"] = 0.into();
        let one = arguments.get("until").map_or(json!({ "ticks": 1 }), |until| json!({ "ticks": 1, "until": until }));
        let mut reply = call(first, "step", arguments)?;
        self.copy(first)?;
        for _ in 0..ticks {
            if self.ticks == self.next_start {
                call(&self.session, "dev restart", Value::Null)?;
                self.copy(first)?;
                self.next_start *= GROWTH;
            }
            reply = call(first, "step", one.clone())?;
            self.ticks += 1;
            if call(&self.session, "step", json!({ "ticks": 1 }))?["hash"] != reply["hash"] {
                self.compare(first)?;
            }
            if reply["stopped"] != "ticks" {
                break;
            }
        }
        Ok(reply)
    }

    fn copy(&self, first: &Session) -> Result<()> {
        let (state, bytes) = first.exchange("snapshot", Value::Null, &[])?;
        self.session.exchange("restore", json!({ "state": state }), &bytes).map(drop)
    }

    /// Fails with the first thing that differs, if the hashes do.
    pub fn compare(&self, first: &Session) -> Result<()> {
        let both = |operation| {
            Ok::<_, oriel_core::Error>((first.ask(operation, Value::Null)?, self.session.ask(operation, Value::Null)?))
        };
        let (one, other) = both("status")?;
        if one["hash"] == other["hash"] {
            return Ok(());
        }
        // A save holds only the main World.
        let elsewhere = json!({ "entity": "another World", "field": "hash", "from": one["hash"], "to": other["hash"] });
        let saves = both("save")?;
        let found = differences(&saves.0, &saves.1).into_iter().next().unwrap_or(elsewhere);
        let text = |key: &str, lacking: &str| found[key].as_str().unwrap_or(lacking).to_owned();
        let (entity, field) = (text("entity", "the resources"), text("field", "whether it exists"));
        let (tick, first, second) =
            (one["tick"].as_u64().unwrap_or_default(), found["from"].to_string(), found["to"].to_string());
        Err(codes::RunsDiffer { tick, entity, field, first, second }.into())
    }
}
