//! `step`, `pause`, `resume` and `trace`.

use std::path::PathBuf;

use oriel_core::{Result, Value, json};
use oriel_inspect::{Kind, Operation, Parameter, Reply, arguments};

use super::Nothing;
use crate::{
    input::Scripted,
    session::{Session, drawing::plot, misuse},
};

/// About four and a half hours of play.
pub const MOST_TICKS: u64 = 1_000_000;

arguments!(Step {
    /// How many ticks to run, at most; 1 by default.
    ticks: Option<u64> = Parameter::positional("N", Kind::Whole(0, MOST_TICKS)),
    /// Plays a JSON list such as `[{"tick":0,"press":"KeyW"}]`. Events past the last tick wait for later steps.
    input: Option<PathBuf> = Parameter::option("FILE", Kind::Path),
    /// The same list, given here.
    events: Option<Value> = Parameter::option("JSON", Kind::Json),
    /// Keys or actions that are down for these ticks, such as `KeyW,jump`.
    hold: Vec<String> = Parameter::option("KEYS", Kind::List),
    /// Stops after the first tick at which this holds, such as `player.Transform.position.y < 0`.
    until: Option<String> = Parameter::option("EXPR", Kind::Text),
    /// Values to give at the end, such as `player.Transform.position,Score.value`.
    report: Vec<String> = Parameter::option("FIELDS", Kind::List),
});

arguments!(Resume {
    /// Input, as for `step`. Keys that it leaves down are released when the connection drops.
    events: Option<Value> = Parameter::option("JSON", Kind::Json),
});

arguments!(Trace {
    /// The values to follow, such as `player.Transform.position.y`.
    fields: Vec<String> = Parameter::positional("FIELD", Kind::Words).required(),
    /// How many ticks to run; 60 by default.
    ticks: Option<u64> = Parameter::option("N", Kind::Whole(1, MOST_TICKS)),
    /// As for `step`.
    input: Option<PathBuf> = Parameter::option("FILE", Kind::Path),
    /// As for `step`.
    events: Option<Value> = Parameter::option("JSON", Kind::Json),
    /// As for `step`.
    hold: Vec<String> = Parameter::option("KEYS", Kind::List),
    /// Saves a plot, and gives no samples.
    out: Option<PathBuf> = Parameter::option("PNG", Kind::Path),
});

pub fn operations() -> Vec<Operation<Session>> {
    let pause = |session: &Session, _: Nothing| session.with_errors(session.ask("pause", Value::Null)?);
    vec![
        Operation::new("step", "Runs ticks with scripted input, and pauses.", step)
            .with_description(
                "The reply has `tick`, `hash`, why it `stopped` (`ticks`, `until`, `error`, or `game` if that stopped \
                 itself), the `report`, and the `errors` that are new. If `--until` never held, `unmet` has its values.",
            )
            .with_example("oriel step 600 --hold KeyW --until \"player.Transform.position.z < -5\""),
        Operation::new("pause", "Stops time.", pause)
            .with_description("The reply has `tick`, `hash`, `state` and new `errors`.")
            .with_example("oriel pause"),
        Operation::new("resume", "Lets the game play in real time, until `pause` or `step`.", resume)
            .with_description("The reply has `tick`, `hash`, `state` and new `errors`.")
            .with_example("oriel resume"),
        Operation::new("trace", "Runs ticks, and gives values over that time as numbers or as a plot.", trace)
            .with_description(
                "The reply is that of `step`, with the `ranges` of each number and either a `picture` or evenly spaced \
                 `samples`, each `[tick, value, …]`.",
            )
            .with_example("oriel trace player.Transform.position.y --ticks 120 --hold Space --out jump.png"),
    ]
}

fn step(session: &Session, step: Step) -> Result<Reply> {
    let Step { ticks, input, events, hold, until, report } = step;
    let Scripted { input, hold } = Scripted::read(&session.project, input.as_deref(), events, &hold)?;
    let arguments =
        json!({ "ticks": ticks.unwrap_or(1), "input": input, "hold": hold, "until": until, "report": report });
    session.with_errors(session.ask("step", arguments)?)
}

fn resume(session: &Session, Resume { events }: Resume) -> Result<Reply> {
    let Scripted { input, .. } = Scripted::read(&session.project, None, events, &[])?;
    session.with_errors(session.ask("resume", json!({ "input": input }))?)
}

fn trace(session: &Session, trace: Trace) -> Result<Reply> {
    const MOST_SAMPLES: u64 = 2000;
    let (ticks, fields) = (trace.ticks.unwrap_or(60), trace.fields.iter().flat_map(|word| word.split(',')));
    let (fields, every): (Vec<_>, _) = (fields.collect(), ticks.div_ceil(MOST_SAMPLES));
    let Scripted { input, hold } = Scripted::read(&session.project, trace.input.as_deref(), trace.events, &trace.hold)?;
    let arguments = json!({ "ticks": ticks, "input": input, "hold": hold, "report": fields, "every": every });
    let mut reply = session.ask("step", arguments)?;
    let samples = reply.as_object_mut().and_then(|reply| reply.shift_remove("samples")).unwrap_or_default();
    let samples: Vec<(u64, Vec<Value>)> = serde_json::from_value(samples).unwrap_or_default();

    let series = numbers(&fields, &samples);
    let range = |(name, points): &(String, Vec<[f64; 2]>)| {
        let values = || points.iter().map(|point| point[1]);
        (name.clone(), json!([values().reduce(f64::min), values().reduce(f64::max)]))
    };
    reply["ranges"] = Value::Object(series.iter().map(range).collect());
    match trace.out {
        Some(_) if series.is_empty() => {
            return Err(misuse("a plot needs numbers", "leave out `--out`; the ticks have run"));
        }
        Some(out) => reply["picture"] = session.save_picture(Some(out), "trace", &plot(&series))?,
        None => {
            let row = |(tick, values): &(u64, Vec<Value>)| [json!(tick)].into_iter().chain(values.clone()).collect();
            let rows: Vec<Value> = samples.iter().map(row).collect();
            let stride = json!(rows).to_string().len().div_ceil(3000).max(1);
            let is_kept = |(at, _): &(usize, &Value)| at % stride == 0 || at + 1 == rows.len();
            reply["samples"] = rows.iter().enumerate().filter(is_kept).map(|(_, row)| row.clone()).collect();
        }
    }
    session.with_errors(reply)
}

/// A line for each field that is a number or a switch, and for each part of a vector.
fn numbers(fields: &[&str], samples: &[(u64, Vec<Value>)]) -> Vec<(String, Vec<[f64; 2]>)> {
    let mut series = Vec::new();
    for (at, field) in fields.iter().enumerate() {
        let line = |pick: &dyn Fn(&Value) -> &Value| -> Vec<[f64; 2]> {
            let number = |value: &Value| value.as_f64().or(value.as_bool().map(f64::from));
            samples.iter().filter_map(|(tick, values)| Some([*tick as f64, number(pick(values.get(at)?))?])).collect()
        };
        series.push((field.to_string(), line(&|value| value)));
        series.extend((0..4).map(|part| (format!("{field}.{part}"), line(&|value| &value[part]))));
    }
    series.retain(|(_, points)| !points.is_empty());
    series
}
