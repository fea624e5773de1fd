//! Generates the floor and its pillars from the seed.

use std::f32::consts::TAU;

use oriel::prelude::*;

/// How far the floor reaches from the centre, in metres.
pub const RADIUS: f32 = 22.0;

/// Something that the craft cannot drive through.
#[derive(Component, Default)]
pub struct Solid {
    #[field(unit = "m")]
    pub radius: f32,
}

pub fn plugin(scope: &mut Scope) -> Result<()> {
    scope.component::<Solid>()?;
    scope.system(Startup, lay_floor)?;
    scope.system(Startup, raise_pillars)
}

/// The point on the floor at this angle and distance from the centre.
pub fn around(angle: f32, distance: f32) -> Vec3 {
    Quat::from_rotation_y(angle) * Vec3::Z * distance
}

fn lay_floor(mut commands: Commands, mut assets: ResMut<Assets>, mut random: ResMut<Random>) -> Result<()> {
    let mut random = random.stream("floor");
    let mut stones = Vec::new();
    for (color, roughness) in [(0x6d7787, 0.35), (0x596273, 0.5), (0x7d8594, 0.7), (0x4c5566, 0.25)] {
        let stone = Material::default().with_base_color(Color::hex(color)).with_roughness(roughness);
        stones.push(assets.add(&format!("stone-{color:x}"), &stone)?);
    }
    for (x, z) in (-15..=15).flat_map(|x| (-15..=15).map(move |z| (x, z))) {
        let centre = vec3(x as f32, 0.0, z as f32) * 2.0;
        // Past the edge, the tiles rise into terraces.
        let rise = (centre.length() - RADIUS - 1.0).max(0.0) * random.range(0.25..0.6);
        let place = Transform::at(centre + Vec3::Y * (rise - 4.0)).with_scale(vec3(1.94, 8.0, 1.94));
        let tile = MeshRenderer::new(BuiltinMesh::Cube).with_material(stones[random.below(4) as usize]);
        commands.spawn((place, tile, Mobility::STATIC));
    }
    Ok(())
}

fn raise_pillars(mut commands: Commands, mut assets: ResMut<Assets>, mut random: ResMut<Random>) -> Result<()> {
    let mut random = random.stream("pillars");
    let marble = assets.add("marble", &Material::default().with_base_color(Color::hex(0xe8e0d2)))?;
    let brass = Material::default().with_base_color(Color::hex(0xf2c063)).with_metallic(1.0).with_roughness(0.25);
    let brass = assets.add("brass", &brass)?;
    for (count, distance) in [(5, 4.5), (14, 18.0)] {
        for index in 0..count {
            let foot = around(TAU * index as f32 / count as f32, distance + random.range(-0.8..0.8));
            let (height, width) = (random.range(2.0..4.5), random.range(0.9..1.4));
            let shaft = Transform::at(foot + Vec3::Y * height / 2.0).with_scale(vec3(width, height, width));
            let ball = Transform::at(foot + Vec3::Y * (height + width * 0.4)).with_scale(Vec3::splat(width * 0.9));
            let solid = Solid { radius: width / 2.0 };
            commands.spawn((shaft, MeshRenderer::new(BuiltinMesh::Cylinder).with_material(marble), solid));
            commands.spawn((ball, MeshRenderer::new(BuiltinMesh::Sphere).with_material(brass)));
        }
    }
    Ok(())
}
