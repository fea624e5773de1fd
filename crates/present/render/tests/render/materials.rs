//! Parents and children, overrides, and the values of single instances.

use oriel_assets::{BuiltinMesh, Cooked, Material, Mesh, TexelFormat, material::ParameterType};
use oriel_core::{
    Color, Guid, Handle, json,
    math::{Vec3, vec3},
};
use oriel_frame::channels::{InstanceRow, ParameterOverride};

use crate::{programs::*, rig::*};

fn painted() -> Material {
    let parameters = [("paint", ParameterType::Vec3), ("gain", ParameterType::F32)];
    root(&parameters, &showing("material::paint * material::gain")).with_value("paint", Vec3::X).with_value("gain", 1.0)
}

fn child_of(name: &str) -> Material {
    Material::child_of(Handle::new(Guid::NONE.derive(name)))
}

/// Spawns a quad of each material, from left to right.
fn row(rig: &mut Rig, materials: &[Material]) {
    for (material, x) in materials.iter().zip([-0.6, 0.0, 0.6]) {
        let model = rig.model(BuiltinMesh::Quad, material);
        rig.spawn(model, at(x, 0.0, 0.0) * scaled(0.5, 0.5, 1.0));
    }
}

fn seen(rig: &mut Rig) -> [Vec3; 3] {
    let shot = rig.shoot();
    [-0.6, 0.0, 0.6].map(|x| shot.light(x, 0.0))
}

fn family() -> Rig {
    let mut rig = Rig::new();
    let child = child_of("material 0").with_value("paint", Vec3::Y);
    row(&mut rig, &[painted(), child, child_of("material 1").with_value("gain", 0.5)]);
    assert_eq!(seen(&mut rig), [Vec3::X, Vec3::Y, Vec3::Y * 0.5]);
    rig
}

fn setting(material: &str, parameter: &str, numbers: &[f32]) -> ParameterOverride {
    let material = Guid::NONE.derive(material);
    ParameterOverride { material, parameter: parameter.into(), numbers: numbers.into(), texture: Guid::NONE }
}

fn own(rig: &mut Rig, slot: u32, values: &[(&str, &[f32])]) {
    rig.changes.values.push((slot, values.iter().map(|&(name, numbers)| (name.into(), numbers.into())).collect()));
}

#[test]
fn children_share_their_parents_draw_and_follow_it_when_it_changes() {
    let mut rig = family();
    // Occluders, shading, the sky and tone mapping.
    assert_eq!(rig.draw().stats.draws, 4);
    let created = rig.renderer.census().counts().created;
    rig.put("material 0", &painted().with_value("gain", 2.0));
    assert_eq!(seen(&mut rig), [Vec3::X * 2.0, Vec3::Y * 2.0, Vec3::Y * 0.5]);
    assert_eq!(rig.renderer.census().counts().created, created);
}

#[test]
fn a_childs_value_that_its_root_does_not_accept_is_reported_once_and_left_out() {
    let mut rig = family();
    rig.put("material 1", &child_of("material 0").with_value("pain", Vec3::Z).with_value("gain", Vec3::Z));
    let receipt = rig.try_draw();
    assert_eq!(codes(&receipt), ["invalid-value", "unknown-field"]);
    let detail = &receipt.errors[1].detail;
    assert_eq!((&detail["nearest"], &detail["file"]), (&json!("paint"), &json!("material 1")));
    assert_eq!(seen(&mut rig), [Vec3::X, Vec3::X, Vec3::X * 0.5]);
}

#[test]
fn a_childs_shader_waits_for_the_root_that_it_was_cooked_for() {
    let mut rig = family();
    let wider = [("paint", ParameterType::Vec3), ("extra", ParameterType::Vec4), ("gain", ParameterType::F32)];
    let child = child_of("material 0").with_pass(pass("main", &declare(&wider), &showing("vec3f(material::gain)")));
    let parent = root(&wider, &showing("material::paint")).with_value("paint", Vec3::Z).with_value("gain", 2.0);
    rig.put("material 1", &child);
    rig.put_stored("material 0", &parent);
    rig.header.exact = false;
    assert_eq!((rig.draw().pending, rig.shaded()), (1, 3));
    rig.shelf.0.borrow_mut().insert("material 0".into(), Ok(parent.encode()));
    rig.header.exact = true;
    assert_eq!(seen(&mut rig), [Vec3::Z, Vec3::splat(2.0), Vec3::splat(0.5)]);

    rig.put("material 0", &painted());
    assert_eq!(codes(&rig.try_draw()), ["invalid-value"]);
    assert_eq!(seen(&mut rig), [Vec3::X, Vec3::splat(2.0), Vec3::splat(0.5)]);
}

#[test]
fn materials_that_are_each_others_parents_or_have_none_are_errors() {
    let mut rig = Rig::new();
    row(&mut rig, &[child_of("material 1"), child_of("material 0"), child_of("absent")]);
    assert_eq!(codes(&rig.try_draw()), ["limit-exceeded", "limit-exceeded", "asset-not-found"]);
    assert_eq!(rig.shoot().covered(), 0);
}

#[test]
fn an_override_reaches_children_and_its_removal_brings_the_base_back() {
    let mut rig = family();
    let (base, created) = (seen(&mut rig), rig.renderer.census().counts().created);
    rig.overrides = vec![setting("material 0", "gain", &[3.0])];
    assert_eq!(seen(&mut rig), [Vec3::X * 3.0, Vec3::Y * 3.0, Vec3::Y * 0.5]);
    rig.overrides = vec![setting("material 1", "paint", &[0.0, 0.0, 1.0])];
    assert_eq!(seen(&mut rig), [Vec3::X, Vec3::Z, Vec3::Z * 0.5]);

    rig.overrides = vec![setting("material 0", "gains", &[3.0]), setting("material 0", "gain", &[f32::NAN])];
    assert_eq!(codes(&rig.try_draw()), ["unknown-field", "invalid-value"]);
    rig.overrides[1].numbers = vec![1.0, 2.0];
    assert_eq!(seen(&mut rig), base);
    rig.overrides.clear();
    assert_eq!((seen(&mut rig), rig.renderer.census().counts().created), (base, created));
}

#[test]
fn an_override_replaces_a_texture() {
    let mut rig = Rig::new();
    rig.wall(&unlit(Color::WHITE), 0.0);
    let texture = rig.texture("green", 1, TexelFormat::Rgba8, &[[0, 255, 0, 255]]).guid();
    rig.overrides = vec![ParameterOverride { texture, ..setting("material 0", "baseColorMap", &[]) }];
    assert_eq!(rig.shoot().light(0.0, 0.0), Vec3::Y);
    rig.overrides.clear();
    assert_eq!(rig.shoot().light(0.0, 0.0), Vec3::ONE);
}

#[test]
fn an_instance_has_values_of_its_own_in_the_same_draw() {
    let mut rig = Rig::new();
    let plain = rig.model(BuiltinMesh::Quad, &unlit(RED));
    let slots = [-0.6, 0.0, 0.6].map(|x| rig.spawn(plain, at(x, 0.0, 0.0) * scaled(0.5, 0.5, 1.0)));
    own(&mut rig, slots[0], &[("baseColor", &[0.0, 1.0, 0.0])]);
    own(&mut rig, slots[2], &[("baseColor", &[0.0, 0.0, 1.0, 1.0])]);
    assert_eq!((seen(&mut rig), rig.draw().stats.draws), ([Vec3::Y, Vec3::X, Vec3::Z], 4));

    let still = rig.draw().stats.uploaded_bytes;
    own(&mut rig, slots[0], &[("baseColor", &[1.0, 1.0, 0.0])]);
    assert_eq!(rig.draw().stats.uploaded_bytes, still + 16);

    // Values go with their instance, and stay when only its model changes.
    let custom = rig.model(BuiltinMesh::Quad, &painted());
    rig.despawn(slots[0]);
    rig.changes.instances.push(InstanceRow { slot: slots[2], model: custom });
    assert_eq!(codes(&rig.try_draw()), ["unknown-field"]);
    rig.changes.instances.push(InstanceRow { slot: slots[0], model: plain });
    own(&mut rig, slots[2], &[("gain", &[4.0])]);
    assert_eq!(seen(&mut rig), [Vec3::X, Vec3::X, Vec3::X * 4.0]);

    // They are laid over, and checked against, whatever the material is now.
    rig.put("material 1", &painted().with_value("paint", Vec3::Z));
    assert_eq!(seen(&mut rig)[2], Vec3::Z * 4.0);
    rig.put("material 1", &root(&[("gain", ParameterType::Vec3)], &showing("material::gain + 0.5")));
    assert_eq!(codes(&rig.try_draw()), ["invalid-value"]);
    assert_eq!(seen(&mut rig)[2], Vec3::splat(0.5));
    rig.put("material 1", &painted());
    own(&mut rig, slots[2], &[]);
    assert_eq!(seen(&mut rig)[2], Vec3::X);
}

#[test]
fn a_named_slot_comes_before_the_models_material_and_each_part_takes_the_values_that_it_declares() {
    let (mut rig, mut mesh) = (Rig::new(), Mesh::default());
    for (slot, x) in [("left", -0.6), ("middle", 0.0), ("right", 0.6)] {
        let mut part = BuiltinMesh::Quad.mesh().parts.remove(0);
        part.positions.iter_mut().for_each(|position| *position = *position * 0.5 + Vec3::X * x);
        part.slot = slot.into();
        mesh.parts.push(part);
    }
    let (mesh, green, custom) =
        (rig.put("mesh", &mesh), rig.put("green", &unlit(GREEN)), rig.put("custom", &painted()));
    let model = rig.model_of(mesh, green);
    rig.changes.slots.push((model, vec![("middle".into(), custom), ("rigt".into(), custom)]));
    let slot = rig.spawn(model, at(0.0, 0.0, 0.0));
    assert_eq!(rig.try_draw().errors[0].detail["nearest"], "right");
    assert_eq!(seen(&mut rig), [Vec3::Y, Vec3::X, Vec3::Y]);
    own(&mut rig, slot, &[("gain", &[2.0]), ("baseColor", &[0.0, 0.0, 1.0])]);
    assert_eq!(seen(&mut rig), [Vec3::Z, vec3(2.0, 0.0, 0.0), Vec3::Z]);
}
