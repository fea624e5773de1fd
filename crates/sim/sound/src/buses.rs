//! Turns a World's `SoundBus` components into a graph that a host can mix.
//!
//! Invariant: the graph has no cycle and ends in `master`, whatever the components say. What is wrong is reported, and
//! goes straight to `master` with no effects.

use oriel_core::{Error, codes};
use oriel_ecs::{Entity, World};
use oriel_frame::sound::{Bus, MASTER};
use oriel_scene::{Hierarchy, enabled, invalid};

use crate::SoundBus;

const MOST_BUSES: usize = 64;

/// Each bus is before those that it feeds.
#[derive(Default)]
pub(crate) struct Buses {
    pub list: Vec<Bus>,
    paused: Vec<String>,
}

impl Buses {
    pub fn of(world: &World, mut written: Vec<(Entity, &SoundBus)>, errors: &mut Vec<Error>) -> Self {
        written.sort_unstable_by_key(|(entity, _)| entity.index());
        if written.len() > MOST_BUSES {
            let (found, limit) = (written.len() as u64, MOST_BUSES as u64);
            errors.push(codes::LimitExceeded { what: "sound buses".into(), found, limit }.into());
            written.truncate(MOST_BUSES);
        }
        let mut left: Vec<(Entity, SoundBus)> = Vec::new();
        for (entity, bus) in written {
            if left.iter().any(|(_, other)| other.name == bus.name) {
                errors.push(invalid(world, entity, "SoundBus", "a `name` that no other bus has"));
                continue;
            }
            let fault = bus.fault().inspect(|wanted| errors.push(invalid(world, entity, "SoundBus", wanted)));
            left.push((entity, if fault.is_some() { SoundBus::new(&bus.name) } else { bus.clone() }));
        }
        let master = left.iter().position(|(_, bus)| bus.name == MASTER).map(|at| left.remove(at));
        if let Some((entity, _)) = master.as_ref().filter(|(_, bus)| bus.output != MASTER || !bus.sends.is_empty()) {
            errors.push(invalid(world, *entity, "SoundBus", "no `output` or `sends`, since it is `master`"));
        }
        let names: Vec<String> = left.iter().map(|(_, bus)| bus.name.clone()).chain([MASTER.into()]).collect();
        for (entity, bus) in &mut left {
            for target in bus.sends.iter_mut().chain([&mut bus.output]).filter(|target| !names.contains(&**target)) {
                errors.push(unknown(target, world.path(*entity), names.clone()));
                *target = MASTER.into();
            }
        }

        let mut buses = Self::default();
        buses.add(master.map_or_else(SoundBus::default, |(_, bus)| bus));
        while !left.is_empty() {
            let awaited = |bus: &SoundBus| bus.sends.iter().chain([&bus.output]).find(|it| !buses.has(it)).cloned();
            let next = left.iter().position(|(_, bus)| awaited(bus).is_none()).unwrap_or_else(|| {
                // Each waits for another, so following them for long enough ends inside a cycle.
                let step = |at: usize| left.iter().position(|it| Some(&it.1.name) == awaited(&left[at].1).as_ref());
                let at = (0..left.len()).fold(0, |at, _| step(at).unwrap_or(at));
                let (entity, bus) = &mut left[at];
                errors.push(invalid(world, *entity, "SoundBus", "an `output` and `sends` that do not lead back to it"));
                *bus = SoundBus::new(&bus.name);
                at
            });
            buses.add(left.remove(next).1);
        }
        buses.list.reverse();
        buses
    }

    /// After all that it feeds.
    fn add(&mut self, bus: SoundBus) {
        let SoundBus { name, high_pass, low_pass, volume, fade, output, .. } = bus;
        if bus.paused || self.is_paused(&output) {
            self.paused.push(name.clone());
        }
        let sends = bus.sends.into_iter().zip(bus.send_volumes.into_iter().chain(std::iter::repeat(1.0)));
        let feeds = if name == MASTER { Vec::new() } else { [(output, 1.0)].into_iter().chain(sends).collect() };
        let (echo, reverb) = ([bus.echo, bus.echo_seconds], [bus.reverb, bus.reverb_seconds]);
        self.list.push(Bus { name, high_pass, low_pass, echo, reverb, volume, fade, feeds });
    }

    pub fn has(&self, name: &str) -> bool {
        self.list.iter().any(|bus| bus.name == name)
    }

    /// The bus that a sound which names this one is heard through.
    pub fn route<'a>(&self, name: &'a str) -> &'a str {
        if self.has(name) { name } else { MASTER }
    }

    pub fn is_paused(&self, name: &str) -> bool {
        self.paused.iter().any(|paused| paused == self.route(name))
    }

    pub fn unknown(&self, name: &str, user: String) -> Error {
        unknown(name, user, self.list.iter().map(|bus| bus.name.clone()).collect())
    }
}

/// Whether what is heard through a bus is held where it has got to.
pub fn is_bus_paused(world: &World, name: &str) -> bool {
    let written: Vec<_> = enabled::<SoundBus>(world).collect();
    written.iter().any(|(_, bus)| bus.paused) && Buses::of(world, written, &mut Vec::new()).is_paused(name)
}

#[cold]
fn unknown(bus: &str, user: String, buses: Vec<String>) -> Error {
    let error = Error::from(codes::UnknownBus { bus: bus.into(), user, buses: buses.clone() });
    error.with_nearest(bus, buses.iter().map(String::as_str))
}
