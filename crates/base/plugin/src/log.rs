//! What a World's code has to say, kept until its host takes it.

use oriel_core::LogLine;
use oriel_ecs::{Resource, World};

/// A host that takes none leaves this many. Later ones are dropped.
const MOST_LINES: usize = 10_000;

/// The lines that a World's host has yet to take.
#[derive(Default)]
pub struct Log(Vec<LogLine>);

impl Resource for Log {}

impl Log {
    /// Adds a line.
    pub fn write(world: &mut World, line: LogLine) {
        match world.has_resource::<Self>().then(|| world.resource_mut::<Self>()) {
            Some(Ok(log)) if log.0.len() < MOST_LINES => log.0.push(line),
            Some(_) => {}
            None => world.insert_resource(Self(vec![line])),
        }
    }

    /// The lines written since the last call.
    pub fn take(world: &mut World) -> Vec<LogLine> {
        let log = world.has_resource::<Self>().then(|| world.resource_mut::<Self>());
        log.and_then(Result::ok).map(|log| std::mem::take(&mut log.0)).unwrap_or_default()
    }
}
