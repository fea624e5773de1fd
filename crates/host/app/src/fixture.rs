//! A tiny game that every build has, for the diagnostics page. It needs none of a project's assets.

use oriel_assets::{BuiltinMesh, Material, Texture, TextureSlot};
use oriel_core::{
    Color, Result,
    math::{cos, vec3},
};
use oriel_ecs::{FixedUpdate, Random, World};
use oriel_plugin::Scope;
use oriel_scene::{Assets, Camera, MeshRenderer, Tonemap, Transform};

use crate::{App, AppSettings};

/// How long its hash is taken after, and at what size.
pub const FIXTURE_RUN: (u64, [u32; 2]) = (120, [64, 64]);

/// Red on the left of a blue picture, and on the right a texture whose sRGB value is 128. Out of sight, something moves.
pub(crate) fn fixture(scope: &mut Scope) -> Result<()> {
    let world = scope.world();
    let (assets, unlit) = (world.resource_mut::<Assets>()?, Material::default().with_unlit(true));
    let texture = TextureSlot::new(assets.add("grey.texture", &Texture::new(1, 1, vec![128, 128, 128, 255]))?);
    let grey = assets.add("grey", &unlit.clone().with_base_color(Color::WHITE).with_base_color_map(texture))?;
    let red = assets.add("red", &unlit.with_base_color(Color::hex(0xff0000)))?;
    for (material, x) in [(red, -0.5), (grey, 0.5)] {
        world
            .spawn((MeshRenderer::new(BuiltinMesh::Quad).with_material(material), Transform::at(vec3(x, 0.0, -3.0))))?;
    }
    world.spawn(Camera::default().with_tonemap(Tonemap::Linear).with_background(Color::hex(0x0000ff)))?;
    let wanderer = world.spawn(Transform::default())?;
    scope.system(FixedUpdate, move |world: &mut World| {
        let turn = world.resource_mut::<Random>()?.stream("fixture").f32();
        let transform = world.get_mut::<Transform>(wanderer)?;
        transform.rotate_y(turn);
        transform.position += transform.rotation * vec3(cos(turn), 0.0, 0.1);
        Ok(())
    })
}

/// The hash that it gives here, with the default seed and step, and must give everywhere.
pub fn fixture_hash() -> Result<String> {
    let (ticks, viewport) = FIXTURE_RUN;
    let mut app = App::with_settings(AppSettings::default().with_viewport(viewport), fixture)?;
    app.start()?;
    (0..ticks).try_for_each(|_| app.step_frame()).map(|()| app.hash())
}
