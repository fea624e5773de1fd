//! Poses a subject for `--time` and `--clip`.
//!
//! Invariant: it is posed by the players that a game would use, within the one tick that the viewer runs.

use std::{path::Path, rc::Rc};

use oriel::prelude::*;
use oriel_assets::{Catalog, Cooked, Loader};
use oriel_core::{Guid, codes};
use oriel_native::Folder;

/// A moment of a subject's animation.
#[derive(Clone)]
pub struct Moment {
    time: f32,
    players: Vec<AnimationPlayer>,
    /// Whether those replace any that the subject has.
    is_chosen: bool,
}

impl Moment {
    /// That of the clip whose name ends as `wanted`. With none, that of the scene's first clip, and of each later one
    /// that moves only other things.
    pub fn new(catalog: &Catalog, cooked: &Path, scene: Guid, time: f32, wanted: Option<&str>) -> Result<Self> {
        let related = catalog.get(scene).and_then(|row| row.origin.relations.get("clips"));
        let mut rows = Vec::from_iter(related.into_iter().flatten().filter_map(|&guid| catalog.get(guid)));
        if let Some(wanted) = wanted {
            let names = Vec::from_iter(rows.iter().map(|row| row.origin.key.trim_start_matches("clip/")));
            let found = names.iter().position(|&it| it == wanted).or(names.iter().position(|it| it.ends_with(wanted)));
            let unknown = || {
                let error = Error::from(codes::AssetNotFound { asset: wanted.into() });
                error.with_hint(format!("name one of its clips: {names:?}")).with_nearest(wanted, names.iter().copied())
            };
            rows = vec![rows[found.ok_or_else(unknown)?]];
        }
        let (mut loader, mut players, mut moved) =
            (Loader::new(Rc::new(Folder(cooked.into()))), Vec::new(), Vec::new());
        rows.into_iter().for_each(|row| loader.request(row.clone().into()));
        while let Some((asset, bytes)) = pollster::block_on(loader.next()) {
            let clip = AnimationClip::decode(&bytes?, &asset.name)?;
            if clip.channels.iter().all(|channel| !moved.contains(&channel.joint)) {
                moved.extend(clip.channels.iter().map(|channel| channel.joint));
                let player = AnimationPlayer::new(Handle::new(asset.guid)).with_time(time).with_speed(0.0);
                players.push(player.with_looping(time > clip.duration));
            }
        }
        Ok(Self { time, players, is_chosen: wanted.is_some() })
    }

    pub fn plugin(self, scope: &mut Scope) -> Result<()> {
        let ours = scope.world().spawn_batch(self.players)?;
        scope.system(FixedUpdate, move |world: &mut World| {
            let rate = self.time / world.resource::<FixedTime>()?.delta;
            let plays = |it: &Entity| world.has::<AnimationPlayer>(*it) || world.has::<Animator>(*it);
            let own = Vec::from_iter(world.entities().filter(|it| plays(it) && !ours.contains(it)));
            if !self.is_chosen && !own.is_empty() {
                ours.iter().for_each(|&entity| drop(world.despawn(entity)));
            }
            // Its own play all of the time in this step.
            for entity in own {
                if let Ok(player) = world.get_mut::<AnimationPlayer>(entity) {
                    let clip = if self.is_chosen { Handle::NONE } else { player.clip };
                    *player = player.with_clip(clip).with_speed(player.speed * rate).with_cadence(Cadence::Fixed);
                }
                if let Ok(animator) = world.get_mut::<Animator>(entity) {
                    animator.graph = if self.is_chosen { Handle::NONE } else { animator.graph };
                    (animator.speed, animator.cadence) = (animator.speed * rate, Cadence::Fixed);
                }
            }
            Ok::<_, Error>(())
        })
    }
}
