//! The gems: scattered from the seed, they circle the craft once collected.

use std::f32::consts::TAU;

use oriel::prelude::*;

use crate::{arena::around, craft::Craft};

const COLORS: [u32; 8] = [0xff4d6d, 0xffa53d, 0xffe14d, 0x62e06a, 0x3de0d0, 0x4d9bff, 0xa06bff, 0xff6be0];
/// How near the craft must come, in metres.
const REACH: f32 = 1.7;

#[derive(Component, Default)]
struct Gem {
    /// How many were collected before it.
    order: u32,
    collected: bool,
}

#[derive(Resource, Default)]
struct Score {
    gems: u32,
}

pub fn plugin(scope: &mut Scope) -> Result<()> {
    scope.component::<Gem>()?;
    scope.resource(Score::default())?;
    scope.system(Startup, scatter)?;
    scope.system(FixedUpdate, collect)
}

fn scatter(mut commands: Commands, mut assets: ResMut<Assets>, mut random: ResMut<Random>) -> Result<()> {
    let mut random = random.stream("gems");
    for (index, color) in COLORS.map(Color::hex).into_iter().enumerate() {
        let name = format!("gem-{index}");
        let glow = Color::rgb(color.r * 0.5, color.g * 0.5, color.b * 0.5);
        let material = Material::default().with_base_color(color).with_roughness(0.2).with_emissive(glow);
        let foot = around(TAU * (index as f32 + 0.9) / COLORS.len() as f32, random.range(9.0..13.5));
        let on_a_corner = Quat::from_rotation_arc(Vec3::ONE.normalize(), Vec3::Y);
        commands.spawn((
            MeshRenderer::new(BuiltinMesh::Cube).with_material(assets.add(&name, &material)?),
            Transform::at(foot + Vec3::Y * 1.1).with_rotation(on_a_corner).with_scale(Vec3::splat(0.7)),
            PointLight::default().with_color(color).with_intensity(2500.0).with_range(7.0),
            Name::new(name),
            Gem::default(),
        ));
    }
    Ok(())
}

fn collect(
    time: Res<FixedTime>,
    mut score: ResMut<Score>,
    craft: Query<&GlobalTransform, With<Craft>>,
    mut gems: Query<(&mut Transform, &mut PointLight, &mut Gem)>,
) -> Result<()> {
    let craft = craft.single()?.position();
    for (mut transform, mut light, mut gem) in &mut gems {
        transform.rotate_y(2.0 * time.delta);
        if gem.collected {
            let angle = TAU * gem.order as f32 / COLORS.len() as f32 + time.tick as f32 * time.delta * 2.0;
            transform.position = transform.position.lerp(craft + around(angle, 1.9) + Vec3::Y * 0.6, 0.4);
        } else if transform.position.distance(craft) < REACH {
            *gem = Gem { order: score.gems, collected: true };
            (transform.scale, light.intensity) = (Vec3::splat(0.28), 350.0);
            score.gems += 1;
            let won = score.gems as usize == COLORS.len();
            println!("{} of {} gems{}", score.gems, COLORS.len(), if won { ": you win" } else { "" });
        }
    }
    Ok(())
}
