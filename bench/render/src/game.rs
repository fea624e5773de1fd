//! A workload as an ordinary game: one entity for each cube, moved by ordinary systems.

use oriel::prelude::*;

use crate::workload::*;

pub fn game(scope: &mut Scope, workload: Workload) -> Result<()> {
    scope.system(FixedUpdate, turn_camera)?;
    if workload.spin {
        scope.system(FixedUpdate, spin)?;
    }
    scope.system(Startup, move |world: &mut World| populate(world, &workload))
}

fn populate(world: &mut World, workload: &Workload) -> Result<()> {
    let mut materials = Vec::new();
    for index in 0..MATERIALS {
        let Surface { linear_rgb: [r, g, b], metallic, roughness } = surface(index);
        let material =
            Material::default().with_base_color(Color::rgb(r, g, b)).with_metallic(metallic).with_roughness(roughness);
        materials.push(world.resource_mut::<Assets>()?.add(&format!("surface-{index}"), &material)?);
    }
    let cube = MeshRenderer::new(BuiltinMesh::Cube);
    for (position, material) in workload.cubes() {
        world.spawn((Transform::at(position.into()), cube.with_material(materials[material])))?;
    }

    world.spawn(DirectionalLight::default().with_direction(Vec3::from(SUN_DIRECTION)).with_illuminance(SUN_LUX))?;
    let lamp = PointLight::default().with_intensity(LAMP_CANDELA).with_range(LAMP_RANGE);
    for position in workload.lamps() {
        world.spawn((Transform::at(position.into()), lamp))?;
    }

    let lens = Camera::default().with_fov_degrees(FOV_DEGREES).with_near(NEAR).with_far(FAR);
    world.spawn(lens.with_ev100(EV100).with_tonemap(Tonemap::Linear).with_background(Color::BLACK))?;
    Ok(())
}

fn turn_camera(mut cameras: Query<&mut Transform, With<Camera>>) {
    for mut transform in &mut cameras {
        transform.rotate_y(CAMERA_TURN);
    }
}

fn spin(mut cubes: Query<&mut Transform, With<MeshRenderer>>) {
    let turn = Quat::from_rotation_y(CUBE_TURN);
    for mut transform in &mut cubes {
        transform.rotate(turn);
    }
}
