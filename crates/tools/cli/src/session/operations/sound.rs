//! `sound mix`.

use std::path::PathBuf;

use oriel_core::{Result, Value};
use oriel_inspect::{Kind, Operation, Parameter, Reply, arguments};
use oriel_native::write_wav;

use crate::session::Session;

arguments!(Mix {
    /// Where to save it; by default `.oriel/sounds/mix.wav`.
    out: Option<PathBuf> = Parameter::option("WAV", Kind::Path),
});

pub fn operations() -> Vec<Operation<Session>> {
    vec![
        Operation::new("sound mix", "Saves all that the game has played so far, as it would be heard.", mix)
            .with_description(
                "The reply has the `file`, its `seconds`, the `peak` and `rms` of its `left` and `right`, and how many \
                 samples were `clipped`.",
            )
            .with_example("oriel sound mix --out heard.wav"),
    ]
}

fn mix(session: &Session, Mix { out }: Mix) -> Result<Reply> {
    let (_, score) = session.exchange("score", Value::Null, &[])?;
    let path = session.project.root.join(out.unwrap_or_else(|| ".oriel/sounds/mix.wav".into()));
    write_wav(&path, &score, &session.plan.job.cooked).map(Reply::of)
}
