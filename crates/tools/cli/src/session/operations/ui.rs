//! `ui click`, which is a `step` with the input that the game works out.

use oriel_core::{Result, json};
use oriel_inspect::{Kind, Operation, Parameter, Reply, arguments};

use crate::{input::Scripted, session::Session};

arguments!(Click {
    /// A button or another control, or an element inside one.
    name: String = Parameter::positional("NAME", Kind::Text).required(),
    /// How far across it to click, from 0 to 1, as for a slider.
    at: Option<f64> = Parameter::option("SHARE", Kind::Number(0.0, 1.0)),
    /// Only gives the `input`, and runs no tick.
    dry: bool = Parameter::flag(),
});

pub fn operation() -> Operation<Session> {
    Operation::new("ui click", "Clicks a control with the mouse, as a player would, and pauses.", click)
        .with_description(
            "It turns the wheel first if the control is scrolled out of sight, and runs two ticks, so that a state which \
             the click asks for has begun. The reply is that of `step`, with the `input` that was played. It fails with \
             `ui-unreachable` for a control that is hidden, disabled or covered.",
        )
        .with_example("oriel ui click resume")
}

fn click(session: &Session, Click { name, at, dry }: Click) -> Result<Reply> {
    let events = session.ask("ui aim", at.map_or(json!({ "name": name }), |at| json!({ "name": name, "at": at })))?;
    if dry {
        return Ok(Reply::of(json!({ "input": events })));
    }
    let input = Scripted::read(&session.project, None, Some(events.clone()), &[])?.input;
    let mut reply = session.ask("step", json!({ "ticks": 2, "input": input }))?;
    reply["input"] = events;
    session.with_errors(reply)
}
