//! Tells a renderer which videos are shown, and at what time.

use oriel_core::Result;
use oriel_ecs::{Entity, QueryState};
use oriel_frame::{
    FrameWriter,
    video::{FILMS, Film},
};
use oriel_scene::{Assets, Describer, Seen};

use crate::player::{VideoPlayer, checked};

/// The describer of `VideoPlayer`s. Where Worlds want the same texture, the first has it.
#[derive(Default)]
pub struct Films {
    players: Vec<QueryState<(Entity, &'static VideoPlayer)>>,
    next: Vec<Film>,
    sent: Vec<Film>,
}

impl Describer for Films {
    fn describe(&mut self, Seen { world, index, drawn, .. }: Seen) -> Result<()> {
        if index == self.players.len() {
            self.players.push(QueryState::new(world)?);
        }
        let Some(players) = self.players.get_mut(index).filter(|_| drawn) else { return Ok(()) };
        let registry = world.resource::<Assets>()?.known();
        for (_, player, known) in checked(players.read(world), registry) {
            let is_free = |texture| self.next.iter().all(|film| film.texture != texture);
            if let Some(known) = known.ok().filter(|known| is_free(known.texture)) {
                let video = registry.describe(player.video.guid())?;
                self.next.push(Film { texture: known.texture, video, time: player.now() });
            }
        }
        Ok(())
    }

    fn write(&mut self, frame: &mut FrameWriter) {
        if self.next != self.sent {
            frame.value(FILMS, &self.next);
        }
        std::mem::swap(&mut self.next, &mut self.sent);
        self.next.clear();
    }
}
