//! Typed events.
//!
//! Invariant: an event is kept until every system that reads its type has had a turn after it, and each reads only
//! what came since its own last turn. So no number of fixed steps in a frame, zero included, loses or doubles one.
#![allow(unsafe_code)]

use oriel_core::{Error, Result, codes};

use crate::{
    ComponentId, Event, SystemParam, World,
    data::Role,
    schedule::param::{Access, Turn},
};

/// The most events of one type, or removals of one component, that wait for a reader from one update to the next.
const MOST_UNREAD: usize = 1 << 20;

/// Sends events. Systems that run later receive them.
pub struct EventWriter<'w, E>(&'w mut Vec<E>);

impl<E> EventWriter<'_, E> {
    /// Sends one.
    pub fn send(&mut self, event: E) {
        self.0.push(event);
    }
}

/// The events sent since this system's last turn, oldest first. Those sent while its conditions fail pass it by.
pub struct EventReader<'w, E>(&'w [E]);

impl<E> std::ops::Deref for EventReader<'_, E> {
    type Target = [E];

    fn deref(&self) -> &[E] {
        self.0
    }
}

impl<'w, E> IntoIterator for EventReader<'w, E> {
    type Item = &'w E;
    type IntoIter = std::slice::Iter<'w, E>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.iter()
    }
}

impl<'w, E> IntoIterator for &EventReader<'w, E> {
    type Item = &'w E;
    type IntoIter = std::slice::Iter<'w, E>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.iter()
    }
}

// SAFETY: it reaches nothing while it runs. The write is declared so that readers wait for `finish`.
unsafe impl<E: Event> SystemParam for EventWriter<'_, E> {
    type State = (ComponentId, Vec<E>);
    type Item<'w> = EventWriter<'w, E>;

    fn prepare(world: &mut World, access: &mut Access) -> Result<Self::State> {
        world.register_event::<E>().map(|id| (access.single(id, true), Vec::new()))
    }

    unsafe fn get<'w>((_, events): &'w mut Self::State, _: Turn<'w>) -> Result<Self::Item<'w>> {
        Ok(EventWriter(events))
    }

    fn finish((id, events): &mut Self::State, world: &mut World, _: &str) {
        events.drain(..).for_each(|event| world.push_event(*id, event));
    }

    fn reset((_, events): &mut Self::State) {
        events.clear();
    }
}

// SAFETY: it reads a table that no system can change while others run.
unsafe impl<E: Event> SystemParam for EventReader<'_, E> {
    type State = ComponentId;
    type Item<'w> = EventReader<'w, E>;

    fn prepare(world: &mut World, access: &mut Access) -> Result<ComponentId> {
        let id = world.register_event::<E>()?;
        access.read_log(world, id);
        Ok(access.single(id, false))
    }

    unsafe fn get<'w>(id: &'w mut ComponentId, Turn { world, last_turn, .. }: Turn<'w>) -> Result<Self::Item<'w>> {
        Ok(EventReader(world.single(*id).map_or(&[], |table| &table.values()[world.events_until(*id, last_turn)..])))
    }
}

impl World {
    /// Sends an event from outside a system, or from one that has the whole World.
    pub fn send<E: Event>(&mut self, event: E) -> Result<()> {
        self.register_event::<E>().map(|id| self.push_event(id, event))
    }

    /// Makes an event known by name.
    #[doc(hidden)]
    pub fn register_event<E: Event>(&mut self) -> Result<ComponentId> {
        self.registry.of::<E>(Role::Event, E::declaration)
    }

    fn push_event<E: Event>(&mut self, id: ComponentId, event: E) {
        let now = self.now();
        self.single_mut(id).put(usize::MAX, event, now);
    }

    /// How many of the kept events were sent up to this moment.
    pub(crate) fn events_until(&self, id: ComponentId, moment: u64) -> usize {
        let moment = self.stamp(moment);
        self.single(id).map_or(0, |table| table.history(0).added().partition_point(|&sent| sent <= moment))
    }

    /// Drops the events and removals that every reader has seen.
    pub(crate) fn trim_logs(&mut self) {
        self.schedules.excuse_startup(self.advance());
        for id in (0..self.extras.len().max(self.singles.len()) as u32).map(ComponentId) {
            let is_event = self.registry[id].role == Role::Event;
            let events = self.single(id).filter(|_| is_event).map_or(0, |table| table.len());
            let kept = events + self.extras_mut(id).departures.log.len();
            if kept == 0 {
                continue;
            }
            let moment = self.extras_mut(id).readers.all_read();
            let read = self.events_until(id, moment) + self.extras_mut(id).departures.until(moment);
            // One update may make any number. Only those that have waited through a whole update count as too many.
            let waited = self.events_until(id, self.trimmed) + self.extras[id.index()].departures.until(self.trimmed);
            let dropped = read.max(waited.saturating_sub(MOST_UNREAD));
            if dropped > read {
                let what = format!("unread events or removals of `{}`", self.registry[id].name());
                let error = codes::LimitExceeded { what, found: (waited - read) as u64, limit: MOST_UNREAD as u64 };
                self.report(Error::from(error).with_hint("run or remove their reader; the oldest were dropped"));
            }
            match is_event {
                true => self.single_mut(id).drop_front(dropped),
                false => _ = self.extras_mut(id).departures.log.drain(..dropped),
            }
        }
        self.trimmed = self.advance();
    }
}
