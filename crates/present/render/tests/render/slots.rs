//! Texture slots: samplers, channels, physical sizes, and every shape and format of texture.

use oriel_assets::{
    BuiltinMesh, Material, Sampler, TexelChannel, TexelFormat, Texture, TextureShape, TextureSlot, Wrap,
    material::{Dimension, ParameterType},
};
use oriel_core::{
    Color, Handle,
    math::{Vec2, Vec3, vec2},
};
use oriel_render::Features;

use crate::{programs::*, rig::*};

/// The standard material and a game's, each of which shows a slot as it is.
fn both(slot: TextureSlot) -> [Material; 2] {
    let own = root(&[("map", FLAT)], &showing("material::map::read(in).rgb"));
    [unlit(Color::WHITE).with_base_color_map(slot), own.with_value("map", slot)]
}

/// Layers whose reds are 0, 1/5, 2/5 and so on.
fn layers(rig: &mut Rig, shape: TextureShape) -> Handle<Texture> {
    let texels = (0..shape.counts().0 * shape.counts().1).flat_map(|layer| [[layer as u8 * 51, 0, 0, 255]; 4]);
    let texture = Texture::new(2, 2, Vec::from_iter(texels.flatten())).with_format(TexelFormat::Rgba8);
    Handle::new(rig.put(&format!("{shape:?}"), &texture.with_shape(shape).with_mipmaps()))
}

#[test]
fn a_slot_reads_one_channel_through_a_sampler_asset_that_can_change() {
    for which in 0..2 {
        let mut rig = Rig::new();
        let texture = rig.texture("pair", 2, TexelFormat::Rgba8, &[[9, 9, 9, 0], [9, 9, 9, 255]]);
        let sampler = Sampler::default().with_nearest(true);
        let slot = TextureSlot::new(texture).with_sampler_asset(Handle::new(rig.put("sampler", &sampler)));
        rig.wall(&both(slot.with_channel(Some(TexelChannel::Alpha)).with_offset(Vec2::X))[which], 0.0);
        assert_eq!([-0.1, 0.1].map(|x| rig.shoot().light(x, 0.0)), [Vec3::ZERO, Vec3::ONE]);
        rig.put("sampler", &sampler.with_wrap([Wrap::Mirror; 2]));
        assert_eq!([-0.1, 0.1].map(|x| rig.shoot().light(x, 0.0)), [Vec3::ONE, Vec3::ZERO]);
    }
}

#[test]
fn a_physical_size_is_kept_whatever_the_size_of_the_mesh_and_of_its_instance() {
    for which in 0..2 {
        let mut rig = Rig::new();
        let corner = [[255; 4], [0, 0, 0, 255], [0, 0, 0, 255], [0, 0, 0, 255]];
        let slot = TextureSlot::new(rig.texture("corner", 2, TexelFormat::Rgba8, &corner));
        let slot = slot.with_sampler(Sampler::default().with_nearest(true)).with_physical_size(Some(vec2(0.5, 1.0)));
        let material = rig.put("material", &both(slot)[which]);
        let mut long = BuiltinMesh::Quad.mesh();
        long.parts[0].positions.iter_mut().for_each(|position| position.x *= 8.0);
        for (mesh, transform) in [(BuiltinMesh::Quad.mesh(), scaled(2.0, 4.0, 1.0)), (long, scaled(0.5, 2.0, 7.0))] {
            let mesh = rig.put("mesh", &mesh);
            let model = rig.model_of(mesh, material);
            let instance = rig.spawn(model, transform);
            for (x, y, light) in rig.shoot().pixels() {
                let is_white = ((x + 1.0) * 2.0).fract() < 0.5 && (1.0 - y).fract() < 0.5;
                assert_eq!(light.x, f32::from(is_white), "{x} {y}");
            }
            rig.despawn(instance);
        }
    }
}

#[test]
fn arrays_cubes_and_volumes_are_sampled_and_an_empty_slot_is_white() {
    let mut rig = Rig::new();
    let dimensions = [("array", Dimension::Array), ("cube", Dimension::Cube), ("volume", Dimension::Volume)];
    let wgsl = showing(
        "material::array::read(in, i32(in.uv.x * material::array::size.z)).r,
        material::cube::sample(vec3f(0.0, in.position.x, 0.0)).r,
        material::volume::sample(vec3f(0.5, 0.5, select(0.5, 0.875, in.uv.x > 0.5))).r",
    );
    let empty = root(&dimensions.map(|(name, dimension)| (name, ParameterType::Texture(dimension))), &wgsl);
    rig.wall(&empty, 0.0);
    assert_eq!(rig.shoot().light(0.5, 0.0), Vec3::ONE);

    let [array, cube, volume] =
        [TextureShape::Array(3), TextureShape::Cube, TextureShape::Volume(4)].map(|shape| layers(&mut rig, shape));
    let full = empty.with_value("array", array).with_value("cube", cube);
    rig.put("material 0", &full.clone().with_value("volume", volume));
    let shot = rig.shoot();
    assert_near(shot.light(-0.8, 0.0), [0.0, 0.6, 0.3], 0.01);
    assert_near(shot.light(0.8, 0.0), [0.4, 0.4, 0.6], 0.01);

    rig.put("material 0", &full.with_value("volume", cube));
    assert_eq!(codes(&rig.try_draw()), ["invalid-value"]);
    assert_near(rig.shoot().light(0.8, 0.0), [0.4, 0.4, 1.0], 0.01);
}

#[test]
fn a_vertex_function_reads_a_texture() {
    let mut rig = Rig::new();
    let vertex = "fn vertex(in: oriel::Vertex) -> oriel::Vertex {
        var out = in;
        out.position *= material::map::sample_level(in.uv, 0.0).r * material::map::strength;
        return out;
    }";
    let slot = TextureSlot::new(rig.texture("fifth", 1, TexelFormat::Rgba8, &[[51; 4]])).with_strength(2.5);
    rig.wall(&root(&[("map", FLAT)], &(showing("vec3f(1)") + vertex)).with_value("map", slot), 0.0);
    assert_eq!(rig.shoot().covered(), 256);
}

#[test]
fn a_compressed_texture_looks_the_same_with_any_feature_and_takes_less_memory_with_bc() {
    // One BC7 block of mode 6, whose ends are both opaque and have a full green.
    let block = (1_u128 << 6 | 0x3fff << 21 | 0x3fff << 49 | 3 << 63).to_le_bytes();
    let mut texture = Texture::new(64, 64, block.repeat(256 + 64 + 16 + 4 + 3)).with_format(TexelFormat::Bc7);
    texture.levels = 7;
    let bytes = [(false, false), (true, false), (false, true)].map(|(bc, astc)| {
        let mut rig = Rig::with(Features { bc, astc, ..Features::default() });
        rig.wall(&unlit(RED), 0.0);
        rig.draw();
        // The second makes the pool grow.
        let before = rig.gpu_bytes();
        let [first, _] = ["first", "second"].map(|name| TextureSlot::new(Handle::new(rig.put(name, &texture))));
        for scale in [0.25, 500.0] {
            rig.put("material 0", &unlit(Color::WHITE).with_base_color_map(first.with_scale(Vec2::splat(scale))));
            assert_near(rig.shoot().light(0.0, 0.0), Vec3::Y, 0.01);
        }
        (rig.renderer.features().bc, rig.gpu_bytes() - before)
    });
    assert!(!bytes[0].0 && (!bytes[1].0 || bytes[1].1 * 3 < bytes[0].1), "{bytes:?}");
}
