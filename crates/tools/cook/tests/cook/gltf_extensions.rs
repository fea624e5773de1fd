//! Animation, compression, instancing, variants, levels of detail and material extensions.

use oriel_assets::{AnimationClip, Interpolation, MaterialLayers, Mesh, Property, Scene, Skeleton, Skin};
use oriel_core::{Code, json, math::Vec3};

use crate::{
    gltf::{data_uri, skinned},
    support::*,
};

/// The skinned triangle, with two morph targets and a clip that moves a joint and both weights.
pub fn animated() -> Model {
    let mut model = skinned();
    model.primitive()["targets"] = json!([{ "POSITION": 0 }, { "POSITION": 0 }]);
    let (times, weights) = (model.floats("SCALAR", &[0., 2.]), model.floats("SCALAR", &[0., 1., 0.25, 0.75]));
    let places = model.floats("VEC3", &[1., 2., 3., 4., 5., 6.]);
    let samplers =
        json!([{ "input": times, "output": places, "interpolation": "STEP" }, { "input": times, "output": weights }]);
    let channels = json!([
        { "sampler": 0, "target": { "node": 2, "path": "translation" } },
        { "sampler": 1, "target": { "node": 0, "path": "weights" } },
        { "sampler": 1, "target": { "path": "pointer" } },
    ]);
    model.push("animations", json!({ "name": "Wave", "samplers": samplers, "channels": channels }));
    model
}

#[test]
fn skins_and_clips_name_the_joints_of_one_skeleton() {
    let output = animated().cook();
    let (skeleton, skin, clip): (Skeleton, Skin, AnimationClip) =
        (output.load("#skeleton"), output.load("#skin/Rig"), output.load("#clip/Wave"));
    let name = |joint: u32| skeleton.joints[joint as usize].name.as_str();
    assert_eq!(Vec::from_iter(skin.joints.iter().map(|&joint| name(joint))), ["Hip", "Bone"]);
    let channels = Vec::from_iter(clip.channels.iter().map(|it| (name(it.joint), it.property, &it.values[..])));
    let expected = [
        ("Bone", Property::Position, &[1., 2., 3., 4., 5., 6.][..]),
        ("Thing", Property::Weight(0), &[0., 0.25]),
        ("Thing", Property::Weight(1), &[1., 0.75]),
    ];
    assert_eq!((channels, clip.duration, clip.channels[0].interpolation), (expected.into(), 2.0, Interpolation::Step));
    assert_eq!(output.main().origin.diagnostics[0].code, Code::FeatureUnsupported);
    assert_eq!(fields(&output.all::<Scene>()[0], "Thing", "SkinnedMesh")["skin"], json!(output.row("#skin/Rig").guid));
    assert_eq!(output.load::<Mesh>("#mesh/Tri").parts[0].influences.len(), 2);
}

#[test]
fn keys_without_values_are_refused() {
    let mut model = animated();
    model.json["animations"][0]["samplers"][0]["interpolation"] = "CUBICSPLINE".into();
    assert_eq!(model.refusal().detail["reason"], "an animation has not one value for each key time");
}

/// The triangle, with its positions compressed.
pub fn meshopt_packed() -> Model {
    let mut model = Model::new();
    let packed = meshopt::encode_vertex_buffer(&[[0f32, 0., 0.], [7., 0., 0.], [0., 8., 0.]]).unwrap();
    let view = model.view(&packed);
    let mut extension = model.json["bufferViews"][view].clone();
    (extension["byteStride"], extension["count"], extension["mode"]) = (12.into(), 3.into(), "ATTRIBUTES".into());
    model.json["bufferViews"][0] =
        json!({ "buffer": 1, "byteLength": 36, "extensions": { "EXT_meshopt_compression": extension } });
    model.push(
        "buffers",
        json!({ "byteLength": 36, "extensions": { "EXT_meshopt_compression": { "fallback": true } } }),
    );
    model
}

#[test]
fn meshopt_is_decoded_unless_its_numbers_are_impossible() {
    assert_eq!(meshopt_packed().cook().points(), [Vec3::ZERO, Vec3::X * 7.0, Vec3::Y * 8.0]);
    for (key, value) in [
        ("byteStride", json!(6)),
        ("count", json!(4_000_000_000u32)),
        ("filter", json!("QUATERNION")),
        ("byteLength", json!(9)),
    ] {
        let mut model = meshopt_packed();
        model.json["bufferViews"][0]["extensions"]["EXT_meshopt_compression"][key] = value;
        assert_eq!(model.refusal().code, Code::FileMalformed, "{key}");
    }
}

#[test]
fn a_placeholder_for_meshopt_views_need_not_be_marked() {
    let mut model = meshopt_packed();
    model.json["buffers"][0] = json!({ "byteLength": 36 });
    assert_eq!(model.cook().points(), [Vec3::ZERO, Vec3::X * 7.0, Vec3::Y * 8.0]);
}

#[test]
fn instances_become_rows_of_one_entity() {
    let mut model = Model::new();
    let places = model.floats("VEC3", &[0., 0., 1., 0., 0., 9.]);
    model.json["nodes"][0]["extensions"] =
        json!({ "EXT_mesh_gpu_instancing": { "attributes": { "TRANSLATION": places } } });
    let output = model.cook();
    assert_eq!(
        fields(&output.load("m.glb"), "Thing", "oriel.Instances")["positions"],
        json!([[0.0, 0.0, 1.0], [0.0, 0.0, 9.0]])
    );
    assert_eq!(output.main().facts["bounds"], json!({ "min": [0.0, 0.0, 1.0], "max": [1.0, 1.0, 9.0] }));
}

#[test]
fn variants_and_material_extensions_are_kept_but_not_loaded_with_the_mesh() {
    let mut model = Model::new().textured(&data_uri(&png(1, &[[9; 4]])));
    let sheen = json!({ "sheenColorFactor": [1, 0, 0], "sheenColorTexture": { "index": 0 }, "sheenRoughnessTexture": { "index": 0 } });
    model.push(
        "materials",
        json!({ "name": "Velvet", "extensions": { "KHR_materials_sheen": sheen, "KHR_materials_ior": { "ior": 2 } } }),
    );
    model.json["extensions"] = json!({ "KHR_materials_variants": { "variants": [{ "name": "Plush" }] } });
    model.primitive()["extensions"] =
        json!({ "KHR_materials_variants": { "mappings": [{ "material": 1, "variants": [0] }] } });
    let output = model.cook();
    let part = output.load::<Mesh>("#mesh/Tri").parts.remove(0);
    assert_eq!((part.slot.as_str(), part.variants["Plush"].guid()), ("Skin", output.row("#material/Velvet").guid));
    assert_eq!(output.row("#mesh/Tri").dependencies, [output.row("#material/Skin").guid]);
    let velvet = output.load::<oriel_assets::Material>("#material/Velvet");
    assert_eq!((velvet.numbers("ior"), &velvet.numbers("sheenColor")[..3]), (&[2.0][..], &[1.0, 0.0, 0.0][..]));
    assert_eq!(velvet.texture("sheenRoughnessMap").texture.guid(), output.row("#texture/Picture@linear").guid);
    let layers = output.load::<MaterialLayers>("#layers/Velvet").layers;
    assert_eq!(
        (&layers["ior"].numbers["ior"], &layers["sheen"].numbers["sheenColorFactor"]),
        (&vec![2.0], &vec![1.0, 0.0, 0.0])
    );
    assert_eq!(layers["sheen"].maps["sheenColorTexture"].texture.guid(), output.row("#texture/Picture").guid);
    assert_eq!(
        layers["sheen"].maps["sheenRoughnessTexture"].texture.guid(),
        output.row("#texture/Picture@linear").guid
    );
}

#[test]
fn authored_levels_of_detail_are_not_counted_or_shown() {
    let mut model = Model::new();
    model.push("meshes", json!({ "name": "Far", "primitives": [{ "attributes": { "POSITION": 0 } }] }));
    model.push("nodes", json!({ "mesh": 1 }));
    model.json["nodes"][0]["extensions"] = json!({ "MSFT_lod": { "ids": [1] } });
    model.json["nodes"][0]["extras"] = json!({ "MSFT_screencoverage": [0.25, 0.01] });
    let output = model.cook();
    let lod = output.load::<Mesh>("#mesh/Tri").lods[0];
    assert_eq!((lod.mesh.guid(), lod.coverage), (output.row("#mesh/Far").guid, 0.5));
    assert_eq!((&output.main().facts["triangles"], output.load::<Scene>("m.glb").entities.len()), (&json!(1), 1));
}

#[test]
fn a_sidecar_asks_for_levels_of_detail_and_an_envelope() {
    let (sphere, mut model) = (oriel_assets::BuiltinMesh::Sphere.mesh().parts.remove(0), Model::new());
    model.attribute("POSITION", "VEC3", bytemuck::cast_slice(&sphere.positions));
    model.attribute("NORMAL", "VEC3", bytemuck::cast_slice(&sphere.normals));
    let indices = model.accessor("SCALAR", 5125, sphere.indices.len(), bytemuck::cast_slice(&sphere.indices));
    model.primitive()["indices"] = indices.into();
    let project = Project::new();
    project.write("m.glb.meta.json", r#"{ "id": "0f8fad5b-d9cb-469f-a165-70867728950e", "lods": 2, "envelope": 1 }"#);
    let output = project.write("m.glb", model.glb()).cooked();
    let [fine, middle, coarse] = ["#mesh/Tri", "#lod1/Tri", "#lod2/Tri"].map(|key| output.load::<Mesh>(key));
    let count = |mesh: &Mesh| mesh.parts[0].indices.len();
    assert!(
        count(&middle) <= count(&fine) / 2 && count(&coarse) <= count(&fine) / 4 && count(&coarse) > count(&fine) / 8
    );
    assert!(coarse.parts[0].positions.iter().all(|point| (point.length() - 0.5).abs() < 1e-5));
    assert_eq!(Vec::from_iter(fine.lods.iter().map(|lod| lod.coverage)), [0.25, 0.125]);
    assert_eq!(fine.bounds().unwrap().1.y, 1.5);
}
