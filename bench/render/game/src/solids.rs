//! The workloads in three dimensions.

use oriel::prelude::*;

use crate::workload::*;

#[derive(Component, Default)]
struct Turning;

pub fn plugin(scope: &mut Scope, workload: Workload) -> Result<()> {
    scope.component::<Turning>()?;
    scope.system(FixedUpdate, turn_camera)?;
    scope.system(FixedUpdate, turn)?;
    scope.system(Startup, move |world: &mut World| {
        if workload.kind == "foxes" { foxes(world, &workload) } else { props(world, &workload) }?;
        surroundings(world, &workload)
    })
}

fn props(world: &mut World, workload: &Workload) -> Result<()> {
    let assets = world.resource::<Assets>()?;
    let look = |index| match &*workload.kind {
        "rocks" => assets.find::<Mesh>(&format!("rocks.glb#mesh/{index}")).map(MeshRenderer::new),
        _ => (assets.find::<Material>(&format!("surfaces.glb#material/{index}")))
            .map(|material| MeshRenderer::new(BuiltinMesh::Cube).with_material(material)),
    };
    let looks = (0..workload.looks).map(look).collect::<Result<Vec<_>>>()?;
    for moving in [false, true] {
        for (index, position) in workload.objects(moving) {
            let (transform, look) = (Transform::at(position.into()), looks[index % looks.len()]);
            if moving { world.spawn((transform, look, Turning)) } else { world.spawn((transform, look)) }?;
        }
    }
    Ok(())
}

fn foxes(world: &mut World, workload: &Workload) -> Result<()> {
    let assets = world.resource::<Assets>()?;
    let (fox, run) = (assets.find::<Scene>("Fox.glb")?, assets.find::<AnimationClip>("Fox.glb#clip/Run")?);
    for (index, position) in workload.objects(false) {
        let transform = Transform::at(position.into()).with_scale(Vec3::splat(FOX_SCALE));
        let player = AnimationPlayer::default().with_clip(run).with_time(clip_start(index));
        world.spawn((transform, SceneInstance::new(fox), player))?;
    }
    Ok(())
}

fn surroundings(world: &mut World, workload: &Workload) -> Result<()> {
    let sun = DirectionalLight::default().with_direction(Vec3::from(SUN_DIRECTION)).with_illuminance(SUN_LUX);
    let sun = world.spawn(sun)?;
    if workload.shadows {
        world.insert(sun, Shadows::default().with_resolution(SHADOW_SIDE).with_distance(SHADOW_DISTANCE))?;
    }
    let lamp = PointLight::default().with_intensity(workload.candela).with_range(LAMP_RANGE);
    for position in workload.lamps() {
        world.spawn((Transform::at(position.into()), lamp))?;
    }
    let lens = Camera::default().with_fov_degrees(FOV_DEGREES).with_near(NEAR).with_far(FAR);
    world.spawn(lens.with_ev100(EV100).with_tonemap(Tonemap::Linear).with_background(Color::BLACK)).map(drop)
}

fn turn_camera(mut cameras: Query<&mut Transform, With<Camera>>) {
    for mut transform in &mut cameras {
        transform.rotate_y(CAMERA_TURN);
    }
}

fn turn(mut objects: Query<&mut Transform, With<Turning>>) {
    let turn = Quat::from_rotation_y(TURN);
    for mut transform in &mut objects {
        transform.rotate(turn);
    }
}
