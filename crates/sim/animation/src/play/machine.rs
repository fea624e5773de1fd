//! Advances an `Animator`: takes transitions, and blends each state's clips.
//!
//! Invariant: a layer takes at most one transition in an advance. The clips of a state stay in step, each at the
//! same share of its own length.

use oriel_assets::graph::{Amount, Layer, State};
use oriel_core::{Error, Result, codes, math::Vec2};
use oriel_ecs::{Entity, World};
use oriel_scene::Hierarchy;

use super::tracks::{Advance, Sample, Span, Track};
use crate::{
    AnimationEventKind, Animator, Playback,
    faults::{are_amounts, require},
    library::Graph,
};

/// Memory that every advance uses again.
#[derive(Default)]
pub struct Machine {
    parameters: Vec<f32>,
    shares: Vec<f32>,
}

impl Machine {
    /// The inner error is one that it went on without.
    pub fn advance(
        &mut self,
        (world, entity): (&World, Entity),
        (animator, playback): (&Animator, &Playback),
        held: &Graph,
        delta: f32,
        out: &mut Advance,
    ) -> Result<Result<()>> {
        let (graph, delta) = (&*held.graph, delta * animator.speed);
        let is_sound = are_amounts(&[animator.speed, animator.fade]);
        require(is_sound, world, entity, "Animator", "a `speed` and a `fade` that are finite, and 0 or more")?;
        let is_known = |it: &Track| {
            graph.layers.get(it.layer as usize).is_some_and(|layer| (it.state as usize) < layer.states.len())
        };
        out.begin(playback.tracks().filter(|it| playback.graph == animator.graph && it.clip.is_none() && is_known(it)));

        let unknown = |what: &str, name: &str, names: Vec<&str>| {
            let (entity, all) = (world.path(entity), names.iter().map(|&it| it.into()).collect());
            let error = codes::UnknownAnimationName { entity, what: what.into(), name: name.into(), names: all };
            Err(Error::from(error).with_nearest(name, names))
        };
        let is_paired = animator.names.len() == animator.values.len();
        let mut outcome = require(is_paired, world, entity, "Animator", "one of `values` for each of `names`");
        self.parameters.clear();
        self.parameters.extend(graph.parameters.iter().map(|it| it.default));
        for (name, &value) in animator.names.iter().zip(&animator.values) {
            match graph.parameters.iter().position(|it| it.name == *name) {
                Some(at) if value.is_finite() => self.parameters[at] = value,
                Some(_) => outcome = require(false, world, entity, "Animator", &format!("a finite `{name}`")),
                None => outcome = unknown("parameter", name, graph.parameters.iter().map(|it| &*it.name).collect()),
            }
        }
        if let Some(name) = animator.next.iter().find(|&name| graph.states().all(|state| state.name != *name)) {
            outcome = unknown("state", name, graph.states().map(|it| &*it.name).collect());
        }

        for (number, layer) in (0..).zip(&graph.layers) {
            let asked = animator.next.iter().rev().find_map(|name| layer.states.iter().position(|it| it.name == *name));
            let next = asked.map(|state| (state as u32, animator.fade)).or_else(|| match out.current(number) {
                Some(at) => self.transition(layer, &out.tracks[at]),
                // It starts where its parameters would lead at once, so that the first pose is the right one.
                None => self
                    .transition(layer, &Track { state: layer.start, ..Track::default() })
                    .or(Some((layer.start, 0.0))),
            });
            if let Some((state, fade)) = next {
                out.enter(Track { layer: number, state, fade, ..Track::default() }, &layer.states[state as usize].name);
            }
            out.fade(number, delta);
            out.layers.push(self.amount(layer.weight).clamp(0.0, 1.0));
            for at in 0..out.tracks.len() {
                if out.tracks[at].layer == number {
                    self.play(held, &layer.states[out.tracks[at].state as usize], at, delta, out);
                }
            }
        }
        Ok(outcome)
    }

    fn amount(&self, amount: Amount) -> f32 {
        match amount {
            Amount::Fixed(number) => number,
            Amount::Parameter(at) => self.parameters[at as usize],
        }
    }

    /// The state that is due after a track's, and the fade to it.
    fn transition(&self, layer: &Layer, track: &Track) -> Option<(u32, f32)> {
        let due = layer.transitions.iter().find(|way| {
            let leaves = if way.from.is_empty() { way.to != track.state } else { way.from.contains(&track.state) };
            let mut tests = way.when.iter().map(|test| (test, self.parameters[test.parameter as usize]));
            leaves
                && track.time.abs() >= f64::from(way.after) - 1e-6
                && tests
                    .all(|(test, value)| test.holds[usize::from(value >= test.value) + usize::from(value > test.value)])
        });
        due.map(|way| (way.to, way.fade))
    }

    fn play(&mut self, held: &Graph, state: &State, at: usize, delta: f32, out: &mut Advance) {
        let Track { layer, time: from, weight, .. } = out.tracks[at];
        let (point, looping) = (Vec2::from(state.axes.map(|axis| self.amount(axis))), state.looping);
        let seconds = f64::from(delta) * f64::from(self.amount(state.speed));
        share_out(state, point, &mut self.shares);
        let parts = || {
            state.clips.iter().zip(&self.shares).filter(|part| *part.1 > 0.0).filter_map(|((clip, _), &share)| {
                let at = held.clips.binary_search_by_key(&clip.guid(), |it| it.guid).ok()?;
                Some((at as u32, &*held.clips[at].keys, share))
            })
        };
        let length: f32 = parts().map(|(_, clip, share)| clip.duration * share).sum();
        // A state of no length has played through at once, and then rests.
        let to = if length > 0.0 { from + seconds / f64::from(length) } else { from.max(1.0) };
        let to = if !to.is_finite() {
            from
        } else if looping {
            to
        } else {
            to.max(0.0)
        };
        // One that does not loop counts on past its end, but only while a transition waits for that.
        let waits = held.graph.layers[layer as usize].transitions.iter().map(|way| way.after).fold(1.0, f32::max);
        out.tracks[at].time = if looping { to } else { to.min(waits.into()) };
        let to = if !looping && to > 1.0 - 1e-6 { 1.0 } else { to };
        let span = Span { from: if !looping && from > 1.0 - 1e-6 { 1.0 } else { from }, to, looping };

        for (clip, keys, share) in parts() {
            let time = (span.end() * f64::from(keys.duration)) as f32;
            out.samples.push(Sample { layer, clip, span, time, weight: weight * share });
        }
        if out.current(layer) == Some(at) {
            out.pass(span, &state.markers, 1.0);
            // Each clip of a walk may mark its own steps.
            if let Some((_, heaviest, _)) = parts().max_by(|a, b| a.2.total_cmp(&b.2)) {
                out.pass(span, &heaviest.markers, heaviest.duration);
            }
            out.events.extend(span.finishes().then(|| (AnimationEventKind::Finished, state.name.clone())));
        }
    }
}

/// How much each clip of a state counts at a point, by gradient bands: a clip's share falls to 0 on the way to each
/// other clip. Along one axis, that is a straight blend of the two neighbours.
fn share_out(state: &State, point: Vec2, shares: &mut Vec<f32>) {
    let places = || state.clips.iter().map(|clip| clip.1);
    shares.clear();
    shares.extend(places().map(|own| {
        let others = places().filter(|&other| other != own);
        let bands = others.map(|other| 1.0 - (point - own).dot(other - own) / other.distance_squared(own));
        bands.fold(1.0, f32::min).max(0.0)
    }));
    let total: f32 = shares.iter().sum();
    shares.iter_mut().for_each(|share| *share = if total > 0.0 { *share / total } else { 0.0 });
}

impl Animator {
    /// Whether an advance that ended so leaves something to write here.
    pub(super) fn is_behind(&self, held: &Graph, out: &Advance) -> bool {
        let is_pulled =
            held.graph.parameters.iter().any(|it| it.is_trigger && self.get(&it.name).is_some_and(|it| it != 0.0));
        is_pulled || !self.next.is_empty() || !state_names(held, out).eq(self.states.iter())
    }

    pub(super) fn catch_up(&mut self, held: &Graph, out: &Advance) {
        for (name, value) in self.names.iter().zip(&mut self.values) {
            if held.graph.parameters.iter().any(|it| it.is_trigger && it.name == *name) {
                *value = 0.0;
            }
        }
        self.next.clear();
        self.states = state_names(held, out).cloned().collect();
    }
}

fn state_names<'a>(held: &'a Graph, out: &Advance) -> impl Iterator<Item = &'a String> {
    let name =
        |(number, layer): (u32, &'a Layer)| Some(&layer.states[out.tracks[out.current(number)?].state as usize].name);
    (0..).zip(&held.graph.layers).filter_map(name)
}
