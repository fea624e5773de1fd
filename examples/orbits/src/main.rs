//! Dust around a star, worked out on every core: natively, and in a browser on an isolated page.

use std::{
    sync::atomic::{AtomicU32, Ordering::Relaxed},
    thread,
};

use oriel::prelude::*;

const GRAINS: usize = 20_000;
const SUBSTEPS: usize = 8;
/// The star's mass times the constant of gravity.
const PULL: f32 = 200.0;

#[derive(Component, Default)]
struct Grain {
    velocity: Vec3,
}

#[derive(Resource, Default)]
struct Work {
    /// How many grains other threads have moved. It differs from run to run, so it is kept out of the hash.
    #[field(derived)]
    shared: u32,
}

fn scatter(world: &mut World) -> Result<()> {
    let mut random = world.resource_mut::<Random>()?.stream("dust");
    let grain = |_| {
        let (radius, turn) = (random.range(6.0..16.0), Quat::from_rotation_y(random.range(0.0..std::f32::consts::TAU)));
        let place = Transform::default().with_position(turn * vec3(radius, 0.0, 0.0)).with_scale(Vec3::splat(0.05));
        let velocity = turn * vec3(0.0, random.range(-0.3..0.3), (PULL / radius).sqrt());
        (place, MeshRenderer::new(BuiltinMesh::Cube), Grain { velocity })
    };
    let grains: Vec<_> = (0..GRAINS).map(grain).collect();
    world.spawn_batch(grains).map(drop)
}

fn fall(time: Res<FixedTime>, mut work: ResMut<Work>, mut grains: Query<(&mut Transform, &mut Grain)>) {
    let (step, caller, shared) = (time.delta / SUBSTEPS as f32, thread::current().id(), AtomicU32::new(0));
    grains.par_for_each(|(mut transform, mut grain)| {
        assert!(transform.position != Vec3::ZERO, "a grain has fallen into the star");
        for _ in 0..SUBSTEPS {
            let distance = transform.position.length();
            grain.velocity -= transform.position * (PULL * step / (distance * distance * distance));
            transform.position += grain.velocity * step;
        }
        if thread::current().id() != caller {
            shared.fetch_add(1, Relaxed);
        }
    });
    work.shared = work.shared.saturating_add(shared.into_inner());
}

fn game(scope: &mut Scope) -> Result<()> {
    scope.component::<Grain>()?;
    scope.resource(Work::default())?;
    scope.system(Startup, scatter)?;
    scope.system(FixedUpdate, fall)
}

oriel::main!(game);
