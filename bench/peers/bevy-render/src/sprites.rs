//! The workload in two dimensions.

use bevy::prelude::*;

use crate::{clock::Frame, load, workload::*};

#[derive(Component)]
struct Velocity([f32; 2]);

/// Spawns the scene, and gives its camera.
pub fn populate(app: &mut App, workload: &Workload) -> Entity {
    let [width, height] = workload.size;
    let fly = move |mut sprites: Query<(&mut Transform, &Velocity)>| {
        sprites.par_iter_mut().for_each(|(mut transform, Velocity([x, y]))| {
            drift(&mut transform.translation.x, *x, width);
            drift(&mut transform.translation.y, *y, height);
        });
    };
    app.add_systems(Update, fly.run_if(resource_exists_and_changed::<Frame>));
    let sprite = Sprite { custom_size: Some(Vec2::splat(SPRITE_SIDE)), ..Sprite::from_image(load(app, "disc.png")) };
    app.world_mut().spawn_batch(workload.sprites().map(|(position, velocity, [r, g, b])| {
        let sprite = Sprite { color: Color::linear_rgb(r, g, b), ..sprite.clone() };
        (sprite, Transform::from_translation(position.into()), Velocity(velocity))
    }));
    app.world_mut().spawn(Camera2d).id()
}
