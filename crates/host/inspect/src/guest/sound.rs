//! What a game has played.

use oriel_core::{Result, Value, json};
use oriel_sound::SoundLog;

use super::{Guest, GuestOperation};
use crate::{Kind, Parameter, arguments, page};

arguments!(List {
    /// Only clips whose paths hold this.
    clip: Option<String> = Parameter::option("TEXT", Kind::Text),
    /// Only those that started in this tick or later.
    since: u64 = Parameter::option("TICK", Kind::Whole(0, u64::MAX)),
    /// Only those that are playing now.
    playing: bool = Parameter::flag(),
    /// The `next` of the page before.
    cursor: usize = Parameter::option("CURSOR", Kind::Whole(0, u32::MAX.into())),
});

arguments!(Nothing {});

pub fn operations() -> Vec<GuestOperation> {
    vec![
        GuestOperation::new("sound log", "Lists the sounds that the game has played, oldest first.", list).offered(
            "An item has the `tick` at which it started, the one at which it `ended` or null, its `clip`, `entity`, \
             `bus`, `from`, `looping` and `pitch`, and the `volume` and `pan` with which it reached the listener. One \
             that is out of earshot is not played.",
            "oriel sound log --clip coin",
        ),
        GuestOperation::new("score", "Gives all that a mix needs, as the bytes that follow.", score),
    ]
}

async fn list(guest: &mut Guest, List { clip, since, playing, cursor }: List) -> Result<Value> {
    let (played, clip) = (guest.frames.app.sound_log().map_or(&[][..], SoundLog::played), clip.unwrap_or_default());
    let chosen = played.iter().filter(|it| it.tick >= since && it.clip.contains(&clip));
    Ok(page(chosen.filter(|it| !playing || it.ended.is_none()).map(|it| json!(it)), cursor))
}

async fn score(guest: &mut Guest, _: Nothing) -> Result<Value> {
    let silence = SoundLog::default();
    guest.bytes = guest.frames.app.sound_log().unwrap_or(&silence).score().encode();
    Ok(Value::Null)
}
