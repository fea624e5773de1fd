use oriel_app::App;
use oriel_assets::{BuiltinMesh, Material};
use oriel_core::{
    Code, Color, Guid, Handle,
    math::{Affine3A, Quat, Vec3, vec3},
};
use oriel_ecs::{ChildOf, Disabled, Entity, FixedUpdate, Query, Random, Update, With, World};
use oriel_frame::{FrameReceipt, channels::Model};
use oriel_scene::*;

use crate::{codes, empty_app, replica::Replica};

fn cube() -> MeshRenderer {
    MeshRenderer::new(BuiltinMesh::Cube)
}

fn cubes(app: &mut App, count: u32) -> Vec<Entity> {
    let world = app.world_mut().unwrap();
    world.spawn(Camera::default()).unwrap();
    (0..count).map(|x| world.spawn((cube(), Transform::at(Vec3::X * x as f32))).unwrap()).collect()
}

/// The world matrix, worked out the slow way.
fn expected_matrix(world: &World, entity: Entity) -> Affine3A {
    let above = world.try_get::<ChildOf>(entity).map(|parent| expected_matrix(world, parent.0));
    let own = world.try_get::<Transform>(entity).map(Transform::matrix);
    above.unwrap_or_default() * own.unwrap_or_default()
}

fn expected_visible(world: &World, entity: Entity) -> bool {
    match world.try_get::<Visibility>(entity).map(|visibility| visibility.state) {
        Some(VisibilityState::Hidden) => false,
        Some(VisibilityState::Visible) => true,
        _ => world.try_get::<ChildOf>(entity).is_none_or(|parent| expected_visible(world, parent.0)),
    }
}

fn assert_mirrors(world: &World, replica: &Replica) {
    let (mut drawn, mut lights) = (Vec::new(), Vec::new());
    for entity in world.entities().filter(|&it| expected_visible(world, it) && !world.has::<Disabled>(it)) {
        let matrix = expected_matrix(world, entity);
        lights.extend(world.try_get::<PointLight>(entity).map(|light| (light.range, Vec3::from(matrix.translation))));
        let Some(renderer) = world.try_get::<MeshRenderer>(entity) else { continue };
        let rows = world
            .try_get::<Instances>(entity)
            .map_or(vec![matrix], |rows| (0..rows.len()).map(|row| matrix * rows.get(row).unwrap().matrix()).collect());
        let model = Model { mesh: renderer.mesh.guid(), material: renderer.material.guid(), layers: 1 };
        drawn.extend(rows.iter().map(|it| (model, [it.x_axis, it.y_axis, it.z_axis, it.translation].map(Vec3::from))));
    }
    // Adding zero makes -0 and 0 print alike.
    fn sorted<T: std::fmt::Debug>(items: impl IntoIterator<Item = T>) -> Vec<String> {
        let mut texts: Vec<_> = items
            .into_iter()
            .map(|item| format!("{item:?}").replace("-0.0,", "0.0,").replace("-0.0)", "0.0)"))
            .collect();
        texts.sort();
        texts
    }
    assert_eq!(sorted(replica.drawn()), sorted(drawn));
    assert_eq!(sorted(replica.lights.values().map(|row| (row.range, row.position))), sorted(lights));
}

#[test]
fn after_any_changes_the_frames_add_up_to_the_world() {
    for seed in 0..30 {
        let (mut app, mut replica, mut random) = (empty_app(), Replica::default(), Random::new(seed));
        let mut dice = random.stream("test");
        let paint = app.world_mut().unwrap().resource_mut::<Assets>().unwrap().add("paint", &Material::default());
        let materials = [Handle::NONE, paint.unwrap()];
        for _ in 0..500 {
            let world = app.world_mut().unwrap();
            let all: Vec<_> = world.entities().collect();
            let [one, other] = [(); 2].map(|()| dice.pick(&all).copied().unwrap_or_default());
            let place =
                Transform::at(vec3(dice.f32(), dice.f32(), 0.0)).with_rotation(Quat::from_rotation_z(dice.f32()));
            let mesh = MeshRenderer::new(*dice.pick(&[BuiltinMesh::Cube, BuiltinMesh::Quad]).unwrap());
            let mesh = mesh.with_material(*dice.pick(&materials).unwrap());
            let state = *dice.pick(&[Visibility::HIDDEN, Visibility::VISIBLE, Visibility::INHERITED]).unwrap();
            // Some are refused, such as a cycle, and must then change nothing.
            let _ = match dice.below(25) {
                0..3 => world.spawn((mesh, place)).map(drop),
                3 => world.spawn(Name::new("has no transform")).map(drop),
                4 => world.despawn(one),
                5..8 => world.insert(one, place),
                8 => world.insert(one, mesh),
                9 => world.remove::<MeshRenderer>(one),
                10 | 11 => world.insert(one, ChildOf(other)),
                12 => world.remove::<ChildOf>(one),
                13 => world.insert(one, state),
                14 => world.remove::<Visibility>(one),
                15 => world.insert(one, Disabled),
                16 => world.remove::<Disabled>(one),
                17 => world.insert(one, PointLight::default().with_range(1.0 + dice.f32())),
                18 => world.remove::<PointLight>(one),
                19 => world.insert(one, (mesh, (0..dice.below(5)).map(|_| place).collect::<Instances>())),
                20 => world.remove::<Instances>(one),
                21 => world.get_mut::<Instances>(one).and_then(|rows| rows.set(dice.below(4) as usize, place)),
                22 => world.get_mut::<Instances>(one).map(|rows| rows.push(place)),
                23 => world.get_mut::<Instances>(one).map(|rows| _ = rows.swap_remove(dice.below(3) as usize)),
                _ => app.step_frame(),
            };
            if dice.chance(0.25) {
                replica.follow(&mut app);
                assert_mirrors(app.world().unwrap(), &replica);
            }
        }
    }
}

#[test]
fn a_still_world_sends_only_a_header_and_moving_k_sends_k() {
    let (mut app, mut replica) = (empty_app(), Replica::default());
    let entities = cubes(&mut app, 5000);
    assert_eq!((replica.follow(&mut app).transforms, replica.baseline), (5000, true));
    app.step_frame().unwrap();
    assert_eq!(replica.follow(&mut app).channels, [""; 0]);

    for _ in 0..3 {
        for &entity in entities.iter().step_by(500) {
            app.world_mut().unwrap().get_mut::<Transform>(entity).unwrap().position.y += 1.0;
        }
        app.step_frame().unwrap();
    }
    assert_eq!(replica.follow(&mut app).transforms, 10, "three updates coalesce");
    assert_eq!(replica.channels, ["transforms"]);
}

#[test]
fn moving_one_row_of_instances_sends_one_transform() {
    let (mut app, mut replica) = (empty_app(), Replica::default());
    let rows: Instances = (0..10_000).map(|x| Transform::at(Vec3::X * x as f32)).collect();
    let entity = app.world_mut().unwrap().spawn((cube(), rows)).unwrap();
    assert_eq!(replica.follow(&mut app).transforms, 10_000);
    app.world_mut().unwrap().get_mut::<Instances>(entity).unwrap().set(777, Transform::at(Vec3::NEG_Y)).unwrap();
    app.step_frame().unwrap();
    assert_eq!(replica.follow(&mut app).transforms, 1);
    assert_eq!(replica.positions()[777], Vec3::NEG_Y);
}

#[test]
fn a_frame_between_fixed_steps_shows_the_way_between_them() {
    let mut app = App::new(|scope| {
        scope.world().spawn((cube(), Camera::default(), PointLight::default(), Transform::at(Vec3::X * 10.0)))?;
        scope.system(FixedUpdate, |mut all: Query<&mut Transform>| {
            for mut transform in all.iter_mut().filter(|transform| transform.position.x < 12.0) {
                transform.position.x += 1.0;
                transform.rotate_z(1.0);
            }
        })
    })
    .unwrap();
    let mut replica = Replica::default();
    for (steps, x) in [(1.25, 10.25), (0.5, 10.75), (0.75, 11.5), (1.0, 12.0)] {
        app.update(steps / 60.0).unwrap();
        let [axis, _, _, position] = replica.follow(&mut app).drawn()[0].1;
        for shown in [position, replica.views[0].position, replica.lights[&0].position] {
            assert!((shown.x - x).abs() < 1e-4, "{shown} is not at {x}");
        }
        assert!((axis.length() - 1.0).abs() < 1e-5, "turning must not shrink it");
        assert!((axis.angle_between(Vec3::X) - (x - 10.0)).abs() < 0.01);
    }
    app.update(0.01).unwrap();
    assert_eq!(replica.follow(&mut app).channels, [""; 0], "at rest it costs nothing again");
}

#[test]
fn what_update_moves_is_shown_at_once_and_a_newcomer_does_not_fly_in() {
    let mut app = App::new(|scope| {
        scope.world().spawn((cube(), Name::new("mover")))?;
        scope
            .system(Update, |mut all: Query<&mut Transform, With<Name>>| all.single_mut().unwrap().position.y += 1.0)?;
        scope.system(FixedUpdate, |world: &mut World| world.spawn((cube(), Transform::at(Vec3::X * 9.0))).map(drop))
    })
    .unwrap();
    app.update(1.5 / 60.0).unwrap();
    let mut positions = Replica::default().follow(&mut app).positions();
    positions.sort_by(|a, b| a.x.total_cmp(&b.x));
    assert_eq!(positions, [Vec3::Y, Vec3::X * 9.0]);
}

#[test]
fn publishing_never_changes_the_hash() {
    let run = |publish: bool| {
        let mut app = empty_app();
        let entities = cubes(&mut app, 20);
        for entity in entities {
            app.world_mut().unwrap().get_mut::<Transform>(entity).unwrap().rotate_x(0.3);
            if publish {
                app.publish(Vec::new(), false).unwrap();
            }
            app.update(0.011).unwrap();
        }
        app.hash()
    };
    assert_eq!(run(true), run(false));
}

#[test]
fn an_asset_is_sent_again_when_replaced_and_dropped_once_long_unused() {
    let (mut app, mut replica) = (empty_app(), Replica::default());
    let add = |app: &mut App, color| {
        let assets = app.world_mut().unwrap().resource_mut::<Assets>().unwrap();
        assets.add("paint", &Material::default().with_base_color(color)).unwrap()
    };
    let paint = add(&mut app, Color::WHITE);
    let entity = app.world_mut().unwrap().spawn(cube().with_material(paint)).unwrap();
    let first = replica.follow(&mut app).assets[&paint.guid()].digest;
    assert_eq!(add(&mut app, Color::BLACK), paint);
    assert_ne!(replica.follow(&mut app).assets[&paint.guid()].digest, first);
    assert_eq!(replica.channels, ["assets"]);

    app.world_mut().unwrap().despawn(entity).unwrap();
    assert_eq!(replica.follow(&mut app).assets.len(), 2, "it may be back in a moment");
    (0..600).for_each(|_| _ = replica.follow(&mut app));
    assert_eq!((replica.assets.len(), replica.models.len()), (0, 0));
}

#[test]
fn what_cannot_be_drawn_is_reported_once_and_nothing_stands_in() {
    let (mut app, mut replica) = (empty_app(), Replica::default());
    let world = app.world_mut().unwrap();
    let missing = world.spawn(cube().with_material(Handle::new(Guid::NONE.derive("nowhere")))).unwrap();
    world.spawn(cube().with_material(Handle::new(BuiltinMesh::Quad.handle().guid()))).unwrap();
    world.spawn(DirectionalLight::default().with_direction(Vec3::ZERO)).unwrap();
    for _ in 0..3 {
        app.world_mut().unwrap().get_mut::<MeshRenderer>(missing).unwrap();
        assert!(replica.follow(&mut app).instances.is_empty() && replica.suns.is_empty());
    }
    assert_eq!(codes(&mut app), [Code::NoCamera, Code::AssetNotFound, Code::AssetWrongKind, Code::InvalidComponent]);
    assert_eq!(app.check_picture().unwrap_err().code, Code::NoCamera);

    let world = app.world_mut().unwrap();
    world.resource_mut::<Assets>().unwrap().add("nowhere", &Material::default()).unwrap();
    assert_eq!(replica.follow(&mut app).instances.len(), 1, "it appears once its asset does");
}

#[test]
fn a_portal_under_an_orthographic_camera_is_reported_once_and_left_out() {
    let (mut app, mut replica) = (empty_app(), Replica::default());
    let world = app.world_mut().unwrap();
    let camera = world.spawn((Camera::default(), Transform::at(Vec3::Z * 5.0))).unwrap();
    world.spawn((Portal::default(), Camera::default(), RenderTarget::default())).unwrap();
    assert_eq!(replica.follow(&mut app).views.len(), 2);

    app.world_mut().unwrap().get_mut::<Camera>(camera).unwrap().projection = Projection::Orthographic;
    (0..2).for_each(|_| assert_eq!(replica.follow(&mut app).views.len(), 1));
    assert_eq!(codes(&mut app), [Code::InvalidComponent]);
}

#[test]
fn a_sun_turns_with_its_transform_and_the_best_active_camera_is_shown() {
    let mut app = empty_app();
    let world = app.world_mut().unwrap();
    let quarter = Transform::default().with_rotation(Quat::from_rotation_y(std::f32::consts::FRAC_PI_2));
    world.spawn((DirectionalLight::default().with_direction(Vec3::NEG_Z * 3.0), quarter)).unwrap();
    world.spawn(Sky::default()).unwrap();
    for (x, priority, active) in [(1.0, 0, true), (2.0, 5, true), (3.0, 9, false)] {
        world
            .spawn((Camera::default().with_priority(priority).with_active(active), Transform::at(Vec3::X * x)))
            .unwrap();
    }
    let mut replica = Replica::default();
    assert!(replica.follow(&mut app).suns[0].direction.abs_diff_eq(Vec3::NEG_X, 1e-6));
    assert_eq!(replica.views[0].position.x, 2.0);
    assert!(replica.environment.unwrap().sky);
}

#[test]
fn a_renderer_that_lost_track_gets_a_baseline() {
    let (mut app, mut replica) = (empty_app(), Replica::default());
    cubes(&mut app, 3);
    replica.follow(&mut app);
    app.receive(&FrameReceipt { needs_baseline: true, ..FrameReceipt::default() });
    assert!(replica.follow(&mut app).baseline);
    assert_eq!((replica.instances.len(), replica.views.len()), (3, 1));
}
