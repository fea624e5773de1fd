//! Moves videos on, and keeps their sound with them.
//!
//! Invariant: a component is written only when it must change, so a paused video costs no one else anything.

use oriel_core::{Handle, Result, codes};
use oriel_ecs::{Entity, FixedTime, QueryState, World};
use oriel_scene::{Assets, Hierarchy};
use oriel_sound::{SoundSource, is_bus_paused};

use crate::player::{Checked, Known, VideoPlayer, checked};

/// Seconds by which a sound may be off before it is sought.
const SLACK: f64 = 0.03;

pub(crate) struct Projector {
    players: QueryState<(Entity, &'static VideoPlayer)>,
    /// What was wrong when it last looked.
    faults: Vec<(Entity, &'static str)>,
}

impl Projector {
    pub fn new(world: &mut World) -> Result<Self> {
        Ok(Self { players: QueryState::new(world)?, faults: Vec::new() })
    }

    fn players(&mut self, world: &World) -> Result<Vec<Checked>> {
        Ok(checked(self.players.read(world), world.resource::<Assets>()?.known()))
    }

    /// Moves every player on by a fixed step. Its sound follows by itself, once it has been put at the step's start.
    pub fn advance(&mut self, world: &mut World) -> Result<()> {
        for (entity, was, known) in self.players(world)? {
            let Ok(known) = known else {
                accompany(world, entity, None)?;
                continue;
            };
            let mut player = VideoPlayer { time: was.now(), timed: was.video, ..was };
            if player.playing && player.time == known.seconds {
                player.time = 0.0;
            }
            accompany(world, entity, Some((player, known)))?;
            let is_held = || world.try_get::<SoundSource>(entity).is_some_and(|it| is_bus_paused(world, &it.bus));
            if player.playing && !is_held() {
                player.time += world.resource::<FixedTime>()?.step * f64::from(player.speed);
                if player.looping {
                    player.time %= known.seconds;
                } else if player.time >= known.seconds {
                    (player.playing, player.time) = (false, known.seconds);
                }
            }
            if player != was {
                *world.get_mut(entity)? = player;
            }
        }
        Ok(())
    }

    /// Ends an update: sound follows what the game has written, and faults are reported, each once.
    pub fn settle(&mut self, world: &mut World) -> Result<()> {
        let before = std::mem::take(&mut self.faults);
        for (entity, player, known) in self.players(world)? {
            accompany(world, entity, known.ok().map(|known| (player, known)))?;
            let Err(wanted) = known else { continue };
            self.faults.push((entity, wanted));
            if !before.contains(&(entity, wanted)) {
                let (entity, component, wanted) = (world.path(entity), "VideoPlayer".into(), wanted.into());
                world.report(codes::InvalidComponent { entity, component, wanted }.into());
            }
        }
        Ok(())
    }
}

/// Has an entity's `SoundSource` play what its player has reached. It never loops by itself, since a video's sound is
/// seldom just as long as its pictures.
fn accompany(world: &mut World, entity: Entity, playing: Option<(VideoPlayer, Known)>) -> Result<()> {
    let Some(was) = world.try_get::<SoundSource>(entity) else { return Ok(()) };
    let mut source = was.clone();
    source.playing = false;
    if let Some((player, Known { sound: Some((clip, seconds)), .. })) = playing.filter(|(player, _)| player.playing) {
        let (clip, time) = (Handle::new(clip), player.now());
        let is_with_it = was.playing && was.clip == clip && (f64::from(was.time) - time).abs() <= SLACK;
        (source.clip, source.looping, source.pitch) = (clip, false, player.speed);
        source.playing = is_with_it || time < seconds - SLACK;
        if source.playing && !is_with_it {
            source.time = time as f32;
        }
    }
    if source != *was {
        *world.get_mut(entity)? = source;
    }
    Ok(())
}
