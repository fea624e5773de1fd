//! The workload in two dimensions.

use oriel::prelude::*;

use crate::workload::*;

#[derive(Component, Default)]
struct Velocity {
    /// Pixels a frame.
    pixels: Vec2,
}

pub fn plugin(scope: &mut Scope, workload: Workload) -> Result<()> {
    let [width, height] = workload.size;
    scope.component::<Velocity>()?;
    scope.system(FixedUpdate, move |mut sprites: Query<(&mut Transform, &Velocity)>| {
        for (mut transform, velocity) in &mut sprites {
            drift(&mut transform.position.x, velocity.pixels.x, width);
            drift(&mut transform.position.y, velocity.pixels.y, height);
        }
    })?;
    scope.system(Startup, move |world: &mut World| {
        let disc = world.resource::<Assets>()?.find("disc.png")?;
        for (position, velocity, [r, g, b]) in workload.sprites() {
            let sprite = Sprite::new(disc).with_size(Vec2::splat(SPRITE_SIDE)).with_color(Color::rgb(r, g, b));
            world.spawn((Transform::at(position.into()), sprite, Velocity { pixels: velocity.into() }))?;
        }
        let lens = Camera::default().with_projection(Projection::Orthographic).with_height(height as f32);
        let camera = lens.with_tonemap(Tonemap::Linear).with_background(Color::BLACK);
        world.spawn((Transform::at(Vec3::Z * 10.0), camera)).map(drop)
    })
}
