//! The workloads in three dimensions.

use std::f32::consts::PI;

use bevy::{
    camera::{Exposure, visibility::NoCpuCulling},
    core_pipeline::prepass::DepthPrepass,
    gltf::Gltf,
    light::{CascadeShadowConfigBuilder, DirectionalLightShadowMap},
    prelude::*,
    render::occlusion_culling::OcclusionCulling,
};

use crate::{clock::Frame, has, load, workload::*};

#[derive(Component)]
struct Turning;

#[derive(Component)]
struct Fox(usize);

/// Spawns the scene, and gives its camera.
pub fn populate(app: &mut App, workload: &Workload) -> Entity {
    let file = match &*workload.kind {
        "foxes" => "Fox.glb",
        "rocks" => "rocks.glb",
        _ => "surfaces.glb",
    };
    let gltf = load::<Gltf>(app, file);
    app.add_systems(Update, (turn_camera, turn).run_if(resource_exists_and_changed::<Frame>));
    if workload.kind == "foxes" {
        foxes(app, workload, &gltf)
    } else {
        props(app.world_mut(), workload, file)
    }
    let world = app.world_mut();

    world.insert_resource(GlobalAmbientLight::NONE);
    world.insert_resource(DirectionalLightShadowMap { size: SHADOW_SIDE as usize });
    world.spawn((
        DirectionalLight { illuminance: SUN_LUX, shadow_maps_enabled: workload.shadows, ..default() },
        CascadeShadowConfigBuilder { num_cascades: 4, maximum_distance: SHADOW_DISTANCE, ..default() }.build(),
        Transform::IDENTITY.looking_to(Vec3::from(SUN_DIRECTION), Vec3::Y),
    ));
    let lamp = PointLight { intensity: workload.candela * 4.0 * PI, range: LAMP_RANGE, ..default() };
    world.spawn_batch(workload.lamps().map(|position| (lamp, Transform::from_translation(position.into()))));

    let lens = PerspectiveProjection { fov: FOV_DEGREES.to_radians(), near: NEAR, far: FAR, ..default() };
    let mut camera = world.spawn((Camera3d::default(), Projection::Perspective(lens), Exposure { ev100: EV100 }));
    if has("no-cpu-culling") {
        camera.insert(NoCpuCulling);
    }
    if has("occlusion") {
        camera.insert((DepthPrepass, OcclusionCulling));
    }
    camera.id()
}

fn props(world: &mut World, workload: &Workload, file: &str) {
    let (cube, server) = (world.add_asset::<Mesh>(Cuboid::default()), world.resource::<AssetServer>().clone());
    let materials = world.resource::<Assets<Gltf>>().iter().map(|(_, gltf)| gltf.materials.len()).sum::<usize>();
    let look = |index| {
        let rock = || server.load(format!("{file}#Mesh{index}/Primitive0"));
        let material = server.load::<StandardMaterial>(format!("{file}#Material{}/std", index % materials));
        (Mesh3d(if workload.kind == "rocks" { rock() } else { cube.clone() }), MeshMaterial3d(material))
    };
    let looks: Vec<_> = (0..workload.looks).map(look).collect();
    let objects = |moving| {
        let objects = workload.objects(moving);
        objects.map(|(index, at)| (looks[index % looks.len()].clone(), Transform::from_translation(at.into())))
    };
    if has("no-cpu-culling") {
        world.spawn_batch(objects(false).map(|object| (object, NoCpuCulling)));
        world.spawn_batch(objects(true).map(|object| (object, NoCpuCulling, Turning)));
    } else {
        world.spawn_batch(objects(false));
        world.spawn_batch(objects(true).map(|object| (object, Turning)));
    }
}

fn foxes(app: &mut App, workload: &Workload, gltf: &Handle<Gltf>) {
    let gltf = app.world().resource::<Assets<Gltf>>().get(gltf).expect("it has loaded");
    let (model, (graph, run)) =
        (gltf.scenes[0].clone(), AnimationGraph::from_clip(gltf.named_animations["Run"].clone()));
    let graph = app.world_mut().add_asset::<AnimationGraph>(graph);
    for (index, at) in workload.objects(false) {
        let transform = Transform::from_translation(at.into()).with_scale(Vec3::splat(FOX_SCALE));
        app.world_mut().spawn((WorldAssetRoot(model.clone()), transform, Fox(index)));
    }
    let mut players = app.world_mut().query_filtered::<Entity, With<AnimationPlayer>>();
    while players.iter(app.world()).count() < workload.count {
        app.update();
    }
    let world = app.world_mut();
    for entity in players.iter(world).collect::<Vec<_>>() {
        let mut lineage = std::iter::successors(Some(entity), |&it| world.get::<ChildOf>(it).map(ChildOf::parent));
        let index = lineage.find_map(|it| world.get::<Fox>(it)).expect("a player is part of a fox").0;
        let mut player = AnimationPlayer::default();
        player.play(run).repeat().seek_to(clip_start(index));
        world.entity_mut(entity).insert((player, AnimationGraphHandle(graph.clone())));
    }
    if has("no-cpu-culling") {
        for mesh in world.query_filtered::<Entity, With<Mesh3d>>().iter(world).collect::<Vec<_>>() {
            world.entity_mut(mesh).insert(NoCpuCulling);
        }
    }
}

fn turn_camera(mut camera: Single<&mut Transform, With<Camera3d>>) {
    camera.rotate_y(CAMERA_TURN);
}

fn turn(mut objects: Query<&mut Transform, With<Turning>>) {
    let turn = Quat::from_rotation_y(TURN);
    objects.par_iter_mut().for_each(|mut transform| transform.rotate(turn));
}
