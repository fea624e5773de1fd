//! The rules of the World, through its public API.

use oriel_core::{Result, math::Vec3};
use oriel_ecs::*;

#[derive(Component, Default)]
#[component(builders, requires(Speed))]
struct Place {
    #[field(unit = "m", min = -5, max = 100)]
    at: Vec3,
}

#[derive(Component, Default)]
struct Speed(f32);

fn travel(time: Res<FixedTime>, mut rows: Query<(&mut Place, &Speed), Without<ChildOf>>) {
    for (mut place, speed) in &mut rows {
        place.at.x += speed.0 * time.delta;
    }
}

#[test]
fn systems_run_in_their_schedules() -> Result<()> {
    let mut world = World::new(1);
    let spawn = |mut commands: Commands| {
        let parent = commands.spawn((Place::default().with_at(Vec3::Y), Speed(60.0)));
        commands.spawn((Place::default(), ChildOf(parent)));
    };
    world.add_system(Startup, spawn)?;
    world.add_system(FixedUpdate, travel.run_if(|time: Res<Time>| time.frame > 0))?;
    world.add_system(FixedUpdate, (|world: &mut World| world.resource::<Time>().map(drop)).after(travel))?;
    let before = world.hash();
    world.step()?;
    assert_ne!(before, world.hash());
    let (parent, place) = world.query::<(Entity, &Place), With<Children>>()?.single().map(|it| (it.0, it.1.at))?;
    assert_eq!(place, Vec3::new(1.0, 1.0, 0.0));
    world.despawn(parent)?;
    assert_eq!(world.entity_count(), 0);
    Ok(())
}
