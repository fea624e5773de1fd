//! Tells a renderer of debug lines and of the outlines of colliders.
//!
//! Invariant: a World's lines are gathered again only when they may have changed, and sent only when they have.

use oriel_core::{Color, Result, codes, math::Vec3};
use oriel_ecs::{Entity, FixedTime, QueryState, World};
use oriel_frame::{
    FrameWriter,
    lines::{LINES, LINES_CHANGED, Line, MOST_LINES},
};
use oriel_scene::{Describer, GlobalTransform, Seen};

use crate::{DebugDraw, HAS_2D, HAS_3D, Physics, Physics2d, PhysicsSettings, debug::line, wires::Role};

/// The describer of debug lines.
#[derive(Default)]
pub struct Lines {
    worlds: Vec<Told>,
    changed: bool,
    complained: bool,
}

struct Told {
    settings: QueryState<&'static PhysicsSettings>,
    /// The version of the game's lines and, if colliders are shown, the epoch and tick. None if it is not drawn.
    state: Option<(u64, Option<(u64, u64)>)>,
    lines: Vec<Line>,
}

impl Describer for Lines {
    fn describe(&mut self, Seen { world, index, drawn, .. }: Seen) -> Result<()> {
        if index == self.worlds.len() {
            self.worlds.push(Told { settings: QueryState::new(world)?, state: None, lines: Vec::new() });
        }
        let Some(told) = self.worlds.get_mut(index) else { return Ok(()) };
        let (debug, tick) = (world.resource::<DebugDraw>()?, world.resource::<FixedTime>()?.tick);
        let outlined = told.settings.read(world).iter().any(|settings| settings.show_colliders);
        let state = drawn.then_some((debug.version, outlined.then_some((world.epoch(), tick))));
        if std::mem::replace(&mut told.state, state) == state {
            return Ok(());
        }
        let mut lines: Vec<_> = debug.lines().filter(|_| drawn).collect();
        if outlined && drawn {
            outline(world, &mut lines)?;
        }
        self.changed |= lines != told.lines;
        told.lines = lines;
        let found = self.worlds.iter().map(|told| told.lines.len()).sum::<usize>();
        if found > MOST_LINES && !std::mem::replace(&mut self.complained, true) {
            world.report(
                codes::LimitExceeded { what: "debug lines".into(), found: found as u64, limit: MOST_LINES as u64 }
                    .into(),
            );
        }
        Ok(())
    }

    fn write(&mut self, frame: &mut FrameWriter) {
        if std::mem::take(&mut self.changed) {
            let all: Vec<_> = self.worlds.iter().flat_map(|told| &told.lines).copied().take(MOST_LINES).collect();
            frame.value(LINES_CHANGED, &());
            frame.rows(LINES, &all);
        }
    }
}

fn outline(world: &World, lines: &mut Vec<Line>) -> Result<()> {
    let colors = [0x4a90ff, 0xd070ff, 0x30e060, 0x186038, 0xffc020].map(Color::hex);
    let edge = &mut |from, to, role: Role| {
        lines.push(line(from, to, colors[role as usize]));
        lines.len() <= MOST_LINES
    };
    let depth_of =
        &|entity: Entity| world.try_get::<GlobalTransform>(entity).map_or(Vec3::ZERO, GlobalTransform::position);
    if HAS_3D {
        world.resource::<Physics>()?.outline(edge, depth_of);
    }
    if HAS_2D {
        world.resource::<Physics2d>()?.outline(edge, depth_of);
    }
    Ok(())
}
