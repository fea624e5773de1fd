//! A fountain of sparks. S takes a snapshot, R goes back to it, and the arrow keys blow the sparks aside.
//!
//! After going back, the same input gives the same fountain, on any host and any number of threads.

use oriel::{Snapshot, prelude::*};

#[derive(Component, Default)]
struct Spark {
    #[field(unit = "m/s")]
    velocity: Vec3,
}

#[derive(Event, Default)]
struct Landed {
    #[field(unit = "m")]
    distance: f32,
}

/// The fountain throws more gently while its sparks land far out.
#[derive(Resource, Default)]
struct Pump {
    ease: f32,
}

/// With no derive it has no schema, so a restore leaves it alone.
#[derive(Default)]
struct Bookmark(Option<Snapshot>);

impl Resource for Bookmark {}

fn spray(mut commands: Commands, mut random: ResMut<Random>, mut pump: ResMut<Pump>, landed: EventReader<Landed>) {
    for Landed { distance } in &landed {
        pump.ease = (pump.ease + (distance - 3.0) * 1e-4).clamp(0.0, 0.5);
    }
    let mut random = random.stream("spray");
    for _ in 0..200 {
        let (angle, spread) = (random.range(0.0..std::f32::consts::TAU), random.range(0.0..3.5) * (1.0 - pump.ease));
        let velocity = vec3(math::sin(angle) * spread, random.range(9.0..14.0), math::cos(angle) * spread);
        let place = Transform::default().with_scale(Vec3::splat(0.05));
        commands.spawn((Spark { velocity }, place, MeshRenderer::new(BuiltinMesh::Cube)));
    }
}

fn fly(time: Res<FixedTime>, input: Res<Input>, mut sparks: Query<(&mut Transform, &mut Spark)>) -> Result<()> {
    let (pull, delta) = (vec3(input.axis(Key::ArrowLeft, Key::ArrowRight) * 5.0, -9.8, 0.0), time.delta);
    sparks.par_spans(|(transforms, sparks)| {
        for (transform, spark) in transforms.iter_mut().zip(sparks) {
            spark.velocity += pull * delta;
            transform.position += spark.velocity * delta;
            transform.rotate_y(spark.velocity.y * delta);
        }
    })
}

fn land(mut commands: Commands, sparks: Query<(Entity, &Transform), With<Spark>>, mut landed: EventWriter<Landed>) {
    for (entity, transform) in sparks.iter().filter(|(_, transform)| transform.position.y < 0.0) {
        landed.send(Landed { distance: transform.position.length() });
        commands.despawn(entity);
    }
}

/// Snapshots are taken and restored between updates, which is when the App runs what is queued.
fn bookmark(input: Res<Input>, mut app: ResMut<AppCommands>) {
    if input.pressed(Key::KeyS) {
        app.queue(|app| {
            let world = app.world_mut()?;
            world.resource_mut::<Bookmark>()?.0 = Some(world.snapshot()?);
            Ok(())
        });
    }
    if input.pressed(Key::KeyR) {
        app.queue(|app| {
            let world = app.world_mut()?;
            world.resource::<Bookmark>()?.0.clone().map_or(Ok(()), |snapshot| world.restore(&snapshot))
        });
    }
}

fn game(scope: &mut Scope) -> Result<()> {
    scope.resource(Pump::default())?;
    scope.resource(Bookmark::default())?;
    scope.system(FixedUpdate, spray)?;
    scope.system(FixedUpdate, fly)?;
    scope.system(FixedUpdate, land)?;
    scope.system(Update, bookmark)
}

oriel::main!(game);
