//! A game's WGSL is drawn: surface functions, vertex functions and whole passes.

use std::sync::Arc;

use oriel_assets::{
    BuiltinMesh, Digest, Material, TexelFormat,
    material::{Declaration, Dimension, Parameter, ParameterType, Pass, Program},
};
use oriel_core::{
    Color, Handle, json,
    math::{Mat4, Vec3, vec2, vec3, vec4},
};
use oriel_frame::channels::{AssetChange, Lens};
use oriel_shade::File;

use crate::rig::*;

pub const FLAT: ParameterType = ParameterType::Texture(Dimension::Flat);

pub fn declare(parameters: &[(&str, ParameterType)]) -> Declaration {
    Declaration { parameters: parameters.iter().map(|&(name, ty)| Parameter::new(name, ty)).collect() }
}

pub fn pass(name: &str, declaration: &Declaration, wgsl: &str) -> Pass {
    let mut read = |path: &str| Ok(File { name: path.into(), text: wgsl.into() });
    let program = oriel_shade::compile(declaration, "game.wgsl", &mut read).unwrap();
    Pass { name: name.into(), program: Some(program.into()), ..Pass::default() }
}

/// A root of one pass.
pub fn root(parameters: &[(&str, ParameterType)], wgsl: &str) -> Material {
    let declaration = declare(parameters);
    Material::root(declaration.clone()).with_pass(pass("main", &declaration, wgsl))
}

/// A shader that shows the colour `rgb`.
pub fn showing(rgb: &str) -> String {
    format!("fn fragment(in: oriel::Fragment) -> vec4f {{\n return vec4f({rgb}, 1.0);\n}}\n")
}

#[test]
fn a_surface_function_is_lit_exactly_as_the_standard_material_is() {
    const WGSL: &str = "fn surface(in: oriel::Fragment) -> oriel::Surface {
        var surface = oriel::default_surface(in);
        surface.color = material::tint.rgb;
        surface.metallic = 0.25;
        surface.roughness = 0.375;
        surface.emissive = vec3f(0.0, 0.0, 0.125);
        return surface;
    }";
    let tint = Color::rgb(0.9, 0.5, 0.1);
    let standard = chalk()
        .with_base_color(tint)
        .with_metallic(0.25)
        .with_roughness(0.375)
        .with_emissive(Color::rgb(0.0, 0.0, 0.125));
    let whole = format!("{}\n{}", WGSL.replace("fn surface", "fn look"), showing("oriel::lit(in, look(in))"));
    let [surface, whole] =
        [WGSL, &whole].map(|wgsl| root(&[("tint", ParameterType::Color)], wgsl).with_value("tint", tint));
    let mut rig = Rig::new();
    (rig.suns, rig.environment) = (vec![sun(-Vec3::ONE)], gradient([Color::WHITE, RED, BLUE]));
    rig.views[0].lens = Lens::Perspective(0.3);
    let ball = rig.model(BuiltinMesh::Sphere, &standard);
    rig.spawn(ball, scaled(-1.5, 1.0, 1.0));
    let expected = rig.shoot();
    assert!(expected.covered() > 400);
    for material in [surface, whole] {
        rig.put("material 0", &material);
        rig.shoot()
            .pixels()
            .zip(expected.pixels())
            .for_each(|(found, expected)| assert_near(found.2, expected.2, 0.01));
    }
}

#[test]
fn every_type_of_parameter_reaches_both_stages_wherever_it_is_packed() {
    use ParameterType::*;
    let types =
        [("a", Color), ("b", F32), ("c", Vec3), ("d", Vec2), ("e", Vec4), ("f", I32), ("g", Bool), ("h", Color)];
    let wgsl = "
        fn sums() -> vec3f {
            let colors = dot(material::a, vec4f(1, 2, 4, 8)) + material::h.g;
            let vectors = material::b + material::c.z + material::d.y + material::e.w;
            return vec3f(colors, vectors, f32(material::f) * select(0.0, -1.0, material::g));
        }
        struct Out { @builtin(position) clip: vec4f, @location(7) sums: vec3f }
        @vertex fn vertex(in: oriel::Vertex) -> Out { return Out(oriel::clip_position(in.position), sums()); }
        @fragment fn fragment(in: Out) -> @location(0) vec4f { return vec4f(in.sums + sums(), 1.0); }";
    let material = root(&types, wgsl)
        .with_value("a", vec4(1.0, 0.0, 1.0, 0.5))
        .with_value("b", 1.0)
        .with_value("c", vec3(99.0, 99.0, 2.0))
        .with_value("d", vec2(99.0, 4.0))
        .with_value("e", vec4(99.0, 99.0, 99.0, 8.0))
        .with_value("f", -7)
        .with_value("g", true)
        .with_value("h", vec3(99.0, 16.0, 99.0));
    let mut rig = Rig::new();
    rig.wall(&material, 0.0);
    assert_near(rig.shoot().light(0.0, 0.0), [50.0, 30.0, 14.0], 0.05);
}

#[test]
fn a_vertex_function_moves_the_mesh_by_the_time() {
    let moving = "fn vertex(in: oriel::Vertex) -> oriel::Vertex {
        var out = in;
        out.position = oriel::model_position(oriel::world_position(in.position) + vec3f(oriel::time(), 0, 0));
        return out;
    }";
    let mut rig = Rig::new();
    let model =
        rig.model(BuiltinMesh::Quad, &root(&[], &(showing("in.position.xy + 1.0, in.model_position.z") + moving)));
    // Far outside the frustum, turned and scaled.
    rig.spawn(model, at(-9.5, 0.0, 0.0) * Mat4::from_rotation_z(1.0) * scaled(0.5, 0.4, 1.0));
    assert_eq!(rig.shoot().covered(), 0);
    rig.time = 10.0;
    let shot = rig.shoot();
    assert_near(shot.light(0.5, 0.0), [1.5, 1.0, 0.0], 0.04);
    assert_eq!(shot.light(0.0, 0.0), Vec3::ZERO);
}

#[test]
fn derivatives_of_what_a_parameter_scales_hold_at_the_edges_of_triangles() {
    let mut rig = Rig::new();
    let mut levels = texture(2, TexelFormat::Rgba8, &[[255, 0, 0, 255]; 4]);
    levels.levels = 2;
    levels.data.extend([0, 255, 0, 255]);
    let wgsl = showing("material::map::sample(in.uv * material::times + 40.0 * material::times).rgb");
    let material = root(&[("map", FLAT), ("times", ParameterType::F32)], &wgsl);
    let material = material.with_value("map", Handle::new(rig.put("levels", &levels)));
    rig.wall(&material.clone().with_value("times", 1.0), 0.0);
    assert!(rig.shoot().pixels().all(|pixel| pixel.2 == Vec3::X));
    rig.put("material 0", &material.with_value("times", 100.0));
    assert!(rig.shoot().pixels().all(|pixel| pixel.2 == Vec3::Y));
}

#[test]
fn a_shader_that_the_device_refuses_is_reported_once_at_its_line_and_the_last_one_keeps_drawing() {
    let mut rig = Rig::new();
    let (red, declaration) = (rig.texture("red", 1, TexelFormat::Rgba8, &[[255, 0, 0, 255]]), declare(&[]));
    rig.wall(&root(&[("map", FLAT)], &showing("material::map::read(in).rgb")).with_value("map", red), 0.0);
    assert_eq!(rig.shoot().light(0.0, 0.0), Vec3::X);

    let mut broken = pass("main", &declaration, &showing("0.0, 0.125, 0.0"));
    let program: &mut Program = Arc::make_mut(broken.program.as_mut().unwrap());
    program.wgsl = program.wgsl.replace("0.125", "nonsense");
    program.digest = Digest::of(program.wgsl.as_bytes());
    let broken = Material::root(declaration).with_pass(broken);
    rig.put("material 0", &broken);
    rig.changes.assets.push(AssetChange::Drop(red.guid()));
    let receipt = rig.try_draw();
    assert_eq!(codes(&receipt), ["shader-refused"]);
    let detail = &receipt.errors[0].detail;
    assert_eq!((&detail["file"], &detail["line"]), (&json!("game.wgsl"), &json!(2)));
    assert_eq!(rig.shoot().light(0.0, 0.0), Vec3::X);

    // With no last version there is nothing to draw, and the rest goes on.
    rig.wall(&broken, 1.0);
    assert_eq!(codes(&rig.try_draw()), ["shader-refused"]);
    rig.put("material 0", &root(&[], &showing("0.0, 0.0, 1.0")));
    assert_eq!(rig.shoot().light(0.0, 0.0), Vec3::Z);
}

#[test]
fn a_shader_of_another_version_of_the_engine_is_refused() {
    let (mut rig, declaration) = (Rig::new(), declare(&[]));
    let mut old = pass("main", &declaration, &showing("vec3f(1)"));
    Arc::make_mut(old.program.as_mut().unwrap()).engine = "0.0.1".into();
    rig.wall(&Material::root(declaration).with_pass(old), 0.0);
    let receipt = rig.try_draw();
    assert_eq!(codes(&receipt), ["asset-corrupt"]);
    assert!(receipt.errors[0].to_string().contains("0.0.1"));
}

#[test]
fn reloading_a_shader_leaves_nothing_of_the_last() {
    let mut rig = Rig::new();
    rig.wall(&unlit(RED), 0.0);
    let counts = [0.25, 0.5, 0.75].map(|blue| {
        rig.put("material 0", &root(&[], &showing(&format!("0.0, 0.0, {blue}"))));
        assert_eq!(rig.shoot().light(0.0, 0.0), Vec3::Z * blue);
        rig.renderer.census().counts().objects
    });
    assert_eq!(counts, [counts[0]; 3]);
}
