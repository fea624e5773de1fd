//! What a server takes from its clients.
//!
//! Invariant: nothing here names a player. It is that of the connection, so a client can act only as itself.

use oriel_core::{Map, Result, Value, codes};
use oriel_ecs::{Entity, FixedTime, World};
use oriel_input::{Input, InputEvent};

use super::Server;
use crate::{
    exceeded, refused, rules,
    wire::{Letter, MOST_BYTES, MOST_EVENT_BYTES, MOST_INPUTS, Up, decode, is_shared},
};

/// The most input events that wait for their ticks, and the most ticks that one waits.
const MOST_WAITING: usize = 4096;
const LONGEST_WAIT: u64 = 240;
/// No pointer, finger or mouse goes further, in pixels.
const FURTHEST: f32 = 1e6;

impl Server {
    /// Takes a client's message, between ticks. A bad one ends that client's connection.
    pub fn receive(&mut self, world: &mut World, line: u64, bytes: &[u8]) {
        let heard = match bytes.len() {
            length if length > MOST_BYTES => Err(exceeded("bytes in a message", length, MOST_BYTES)),
            _ => self.hear_all(world, line, bytes),
        };
        heard.unwrap_or_else(|error| self.refuse(line, &error));
    }

    fn hear_all(&mut self, world: &mut World, line: u64, bytes: &[u8]) -> Result<()> {
        // A hello's build is read alone, since the rest of another build's may be anything.
        if let Ok(((1, 0, build), _)) = postcard::take_from_bytes::<(u8, u8, &str)>(bytes)
            && build != self.rules.build
        {
            let client = build.chars().filter(|&letter| rules::is_plain(letter)).take(64).collect();
            return Err(codes::BuildMismatch { server: self.rules.build.clone(), client }.into());
        }
        let all: Vec<Up> = decode(bytes)?;
        if all.is_empty() {
            return Err(refused("it is empty"));
        }
        all.into_iter().try_for_each(|said| self.hear(world, line, said))
    }

    fn hear(&mut self, world: &mut World, number: u64, said: Up) -> Result<()> {
        let Some(line) = self.lines.get_mut(&number) else { return Ok(()) };
        line.spend(matches!(said, Up::Event(_)))?;
        let (Some(player), Some(seat)) = (line.player, line.player.and_then(|it| self.seats.get_mut(&it))) else {
            return match said {
                Up::Hello { build, name, key, is_new } if build == self.rules.build => {
                    self.seat(number, &name, &key, is_new)?;
                    self.tell(world, Some(number))
                }
                _ => Err(refused("it does not begin with a hello")),
            };
        };
        match said {
            Up::Hello { .. } => return Err(refused("it has a second hello")),
            Up::Ack { updates, .. } if updates > line.sent => return Err(refused("it confirms what was not sent")),
            Up::Ack { updates, letter } => {
                if updates > line.acknowledged {
                    (line.acknowledged, line.alive_at) = (updates, self.age);
                }
                while seat.letters.pop_front_if(|it| it.number <= letter).is_some() {}
            }
            Up::Input { tick, clock, events } => {
                check_input(world.resource::<Input>()?, &events)?;
                if seat.inputs.len() + events.len() > MOST_WAITING {
                    return Err(exceeded("input events that wait", seat.inputs.len() + events.len(), MOST_WAITING));
                }
                let now = world.resource::<FixedTime>()?.tick + self.owed;
                let slack = (i128::from(tick) - i128::from(now)).clamp(-1 << 30, 1 << 30) as i32;
                let before = line.slack.filter(|(old, _)| *old == clock).map_or(slack, |(_, least)| least);
                (line.slack, seat.is_playing) = (Some((clock, slack.min(before))), true);
                let due = if tick > now + LONGEST_WAIT { now } else { tick };
                seat.inputs.extend(events.into_iter().map(|event| (due, event)));
            }
            Up::Event(Letter { number, event, fields }) => {
                if !self.rules.settings.client_events.contains(&event) {
                    return Err(refused("its event is not one that a client may send"));
                } else if fields.len() > MOST_EVENT_BYTES {
                    return Err(exceeded("bytes in an event", fields.len(), MOST_EVENT_BYTES));
                } else if number <= seat.heard {
                    // It was sent again, after a connection was lost.
                    return Ok(());
                }
                seat.heard = number;
                let mut fields: Map<String, Value> =
                    serde_json::from_slice(fields.as_bytes()).map_err(|_| refused("its event is not JSON"))?;
                let is_seen = |bits: &u64| {
                    let entity = Entity::from_bits(*bits);
                    let is_fixture = self.rules.is_common(entity) && !world.has::<crate::Replicated>(entity);
                    world.contains(entity) && (is_fixture || line.known.rows.contains_key(bits))
                };
                rules::map_event(world, &event, &mut fields, &|bits| Some(bits).filter(is_seen))?;
                rules::deliver(world, &event, fields, Some(player))
                    .map_err(|cause| refused("its event's fields do not fit").with_cause(cause))?;
            }
        }
        Ok(())
    }
}

fn check_input(input: &Input, events: &[InputEvent]) -> Result<()> {
    if events.len() > MOST_INPUTS {
        return Err(exceeded("input events in a tick", events.len(), MOST_INPUTS));
    }
    let is_sound = |event: &InputEvent| {
        let is_named = match event {
            InputEvent::Action(name, _) => input.bindings().names()[0].contains(&name.as_str()),
            InputEvent::Axis(name, _) => input.has_axis(name),
            _ => is_shared(event),
        };
        is_named && event.pair().is_none_or(|pair| pair.x.abs() <= FURTHEST && pair.y.abs() <= FURTHEST)
    };
    if events.iter().all(is_sound) { Ok(()) } else { Err(refused("it has input that no device gives")) }
}
