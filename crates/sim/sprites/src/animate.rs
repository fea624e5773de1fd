//! Plays the clips of atlases.
//!
//! Invariant: a sprite is written only when its frame changes, so only then is it sent.

use oriel_core::{Result, SortedSet};
use oriel_ecs::{Commands, Entity, First, FixedTime, FixedUpdate, IntoSystem, Local, Query, Res};
use oriel_plugin::Scope;
use oriel_scene::invalid;

use crate::{Atlases, SPRITES, Sprite, SpriteAnimation};

pub fn plugin(scope: &mut Scope) -> Result<()> {
    scope.world().register::<SpriteAnimation>()?;
    scope.system(FixedUpdate, play.named("oriel.sprites.play").in_set(SPRITES).in_set(First))
}

fn play(
    (time, atlases): (Res<FixedTime>, Res<Atlases>),
    mut sprites: Query<(Entity, &mut SpriteAnimation, &mut Sprite)>,
    (mut commands, mut reported): (Commands, Local<SortedSet<Entity>>),
) {
    let before = std::mem::take(&mut *reported);
    for (entity, mut animation, mut sprite) in &mut sprites {
        let atlas = atlases.get(sprite.atlas);
        if animation.clip.is_empty() || atlas.is_none() && !sprite.atlas.is_none() {
            continue;
        }
        let clip = atlas.and_then(|atlas| atlas.clip(&animation.clip));
        let Some(clip) = clip.filter(|_| (animation.time + animation.speed).is_finite()) else {
            if reported.insert(entity) && !before.contains(&entity) {
                let names = atlas.iter().flat_map(|atlas| atlas.clips.iter().take(20).map(|clip| clip.name.as_str()));
                let wanted = match clip {
                    Some(_) => "a finite `time` and `speed`".into(),
                    None => format!("a `clip` of its sprite's atlas, which has [{}]", Vec::from_iter(names).join(", ")),
                };
                commands.run(move |world| {
                    world.report(invalid(world, entity, "SpriteAnimation", &wanted));
                    Ok(())
                });
            }
            continue;
        };
        let (animation, duration) = (&mut *animation, clip.duration());
        if animation.playing == animation.clip {
            animation.time += animation.speed * time.delta;
        } else {
            // The first clip keeps the time that it was given, so that a crowd need not move in step.
            let is_first = std::mem::replace(&mut animation.playing, animation.clip.clone()).is_empty();
            let start = if animation.speed < 0.0 { duration } else { 0.0 };
            animation.time = if is_first && animation.time != 0.0 { animation.time } else { start };
        }
        animation.time =
            if clip.looping { animation.time.rem_euclid(duration) } else { animation.time.clamp(0.0, duration) };
        animation.finished = !clip.looping && animation.time == if animation.speed < 0.0 { 0.0 } else { duration };
        let frame = clip.frame_at(animation.time.into());
        if sprite.frame != frame {
            sprite.frame = frame;
        }
    }
}
