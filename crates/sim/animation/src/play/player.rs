//! Advances an `AnimationPlayer`.

use oriel_core::Result;
use oriel_ecs::{Entity, World};

use super::tracks::{Advance, Sample, Span, Track};
use crate::{
    AnimationEventKind, AnimationPlayer, Playback,
    faults::{are_amounts, require},
    library::{Clip, Library},
};

/// Gives the player's new `time`. None if it must wait.
pub fn advance(
    (world, library, entity): (&World, &Library, Entity),
    (player, playback): (&AnimationPlayer, &Playback),
    delta: f32,
    out: &mut Advance,
) -> Result<Option<f32>> {
    let is_sound = are_amounts(&[player.time, player.fade, player.speed.abs()]);
    require(is_sound, world, entity, "AnimationPlayer", "a finite `speed`, and a `time` and `fade` of 0 or more")?;
    out.begin(playback.tracks().filter(|track| track.layer == 0 && !track.clip.is_none() && !player.clip.is_none()));
    let mut time = player.time;
    if out.tracks.last().is_none_or(|track| track.clip != player.clip)
        && library.admits(entity, player.clip)
        && let Some(clip) = library.clips.get(world, entity, player.clip)?
    {
        if time == playback.time {
            time = 0.0;
        }
        if time == 0.0 && player.speed < 0.0 && !player.looping {
            time = clip.keys.duration;
        }
        out.enter(Track { clip: player.clip, fade: player.fade, ..Track::default() }, clip.name());
    }
    // Until a new clip can start, the old one plays on by itself.
    let steered = out.current(0).filter(|&at| out.tracks[at].clip == player.clip);
    if let Some(track) = steered.map(|at| &mut out.tracks[at]) {
        (track.speed, track.looping) = (player.speed, player.looping);
    }
    out.fade(0, delta);
    out.layers.push(1.0);

    for at in 0..out.tracks.len() {
        let Track { clip, speed, looping, weight, time: own, .. } = out.tracks[at];
        let Some(clip) = library.clips.get(world, entity, clip)? else { return Ok(None) };
        let (span, end) = play(if steered == Some(at) { time } else { own as f32 }, delta * speed, clip, looping);
        out.tracks[at].time = end.into();
        if steered == Some(at) {
            time = end;
            out.pass(span, &clip.keys.markers, clip.keys.duration);
            let is_instant = clip.keys.duration == 0.0 && !looping && !out.events.is_empty();
            out.events
                .extend((span.finishes() || is_instant).then(|| (AnimationEventKind::Finished, clip.name().into())));
        }
        let known = out.clips.iter().position(|&it| it == clip.guid);
        out.samples.push(Sample { layer: 0, clip: known.unwrap_or(out.clips.len()) as u32, span, time: end, weight });
        out.clips.extend(known.is_none().then_some(clip.guid));
    }
    Ok(Some(if steered.is_some() { time } else { playback.time }))
}

/// What is played in `seconds` from `start`, and the time at which that ends.
fn play(start: f32, seconds: f32, clip: &Clip, looping: bool) -> (Span, f32) {
    let length = clip.keys.duration;
    if length == 0.0 || !(start + seconds).is_finite() {
        return (Span { from: 0.0, to: 0.0, looping }, 0.0);
    }
    let start = if looping { start % length } else { start.min(length) };
    let moved = start + seconds;
    let (turns, end) = if looping { ((moved / length).floor(), moved.rem_euclid(length)) } else { (0.0, moved) };
    // Rounding can leave a looping clip at its very end.
    let end = end.clamp(0.0, if looping { length.next_down() } else { length });
    let share = |time: f32| f64::from(time) / f64::from(length);
    (Span { from: share(start), to: f64::from(turns) + share(end), looping }, end)
}

impl Clip {
    fn name(&self) -> &str {
        self.path.rsplit('/').next().unwrap_or_default()
    }
}
