//! glTF files that the tests make.

use oriel_assets::{Material, Mesh, MeshPart, Scene, TexelFormat, Texture, Topology, Wrap};
use oriel_core::{
    Code, json,
    math::{Mat4, Vec3, Vec4, vec2, vec3, vec4},
};

use crate::support::*;

fn part(model: &Model) -> MeshPart {
    model.cook().load::<Mesh>("#mesh/Tri").parts.remove(0)
}

pub fn data_uri(bytes: &[u8]) -> String {
    format!("data:application/octet-stream;base64,{}", data_encoding::BASE64.encode(bytes))
}

#[test]
fn a_glb_a_data_uri_and_a_file_beside_give_the_same_mesh() {
    let (model, project) = (Model::new(), Project::new());
    project.write("a.GLB", model.glb()).write("b.gltf", model.gltf(Some(&data_uri(&model.binary))));
    project.write("c.gltf", format!("\u{feff}{}", model.gltf(Some("c.bin")).replace('\n', "\r\n")));
    let meshes = project.write("c.bin", &model.binary).cooked().all::<Mesh>();
    assert_eq!(meshes.len(), 3);
    for mesh in meshes {
        assert_eq!(mesh.parts[0].positions, [Vec3::ZERO, Vec3::X, Vec3::Y]);
        assert_eq!(mesh.parts[0].normals, [Vec3::Z; 3]);
    }
}

#[test]
fn accessors_may_be_interleaved_normalised_and_sparse() {
    let mut model = Model::new();
    let bytes = [255, 0, 0, 51, 0, 0, 0, 0, 0, 255, 0, 255, 127, 0, 0, 0, 0, 0, 255, 255, 0, 0x80, 0, 0];
    let color = model.accessor("VEC4", 5121, 3, &bytes);
    model.json["bufferViews"][1]["byteStride"] = 8.into();
    model.json["accessors"][color]["normalized"] = true.into();
    let uv = json!({ "bufferView": 1, "byteOffset": 4, "type": "VEC2", "componentType": 5120, "count": 3, "normalized": true });
    let uv = model.push("accessors", uv);
    let (indices, values) = (model.view(&[1, 2]), model.view(bytemuck::cast_slice(&[2f32, 0., 0., 0., 3., 0.])));
    let sparse = json!({ "count": 2, "indices": { "bufferView": indices, "componentType": 5121 }, "values": { "bufferView": values } });
    model.json["accessors"][0] = json!({ "type": "VEC3", "componentType": 5126, "count": 3, "sparse": sparse });
    model.primitive()["attributes"] = json!({ "POSITION": 0, "COLOR_0": color, "TEXCOORD_1": uv });
    let part = part(&model);
    assert_eq!(part.positions, [Vec3::ZERO, Vec3::X * 2.0, Vec3::Y * 3.0]);
    assert_eq!(part.colors, [vec4(1., 0., 0., 0.2), vec4(0., 1., 0., 1.), vec4(0., 0., 1., 1.)]);
    assert_eq!(part.uv1, [vec2(0., 0.), vec2(1., 0.), vec2(0., -1.)]);
}

#[test]
fn every_primitive_mode_becomes_a_list() {
    let cases: [(Topology, &[u32]); 7] = [
        (Topology::Points, &[0, 1, 2, 3]),
        (Topology::Lines, &[0, 1, 2, 3]),
        (Topology::Lines, &[0, 1, 1, 2, 2, 3, 3, 0]),
        (Topology::Lines, &[0, 1, 1, 2, 2, 3]),
        (Topology::Triangles, &[0, 1, 2]),
        (Topology::Triangles, &[0, 1, 2, 1, 3, 2]),
        (Topology::Triangles, &[1, 2, 0, 2, 3, 0]),
    ];
    for (mode, (topology, indices)) in cases.into_iter().enumerate() {
        let mut model = Model::new();
        model.attribute("POSITION", "VEC3", &[0., 0., 0., 1., 0., 0., 0., 1., 0., 1., 1., 0.]);
        model.attribute("NORMAL", "VEC3", &[0., 0., 1.].repeat(4));
        model.primitive()["mode"] = mode.into();
        let part = part(&model);
        assert_eq!((part.topology, &part.indices[..]), (topology, indices), "mode {mode}");
    }
}

#[test]
fn missing_normals_are_flat() {
    let mut model = Model::new();
    model.attribute("POSITION", "VEC3", &[0., 0., 0., 1., 0., 0., 0., 1., 0., 0., 0., 1.]);
    let indices = model.accessor("SCALAR", 5121, 6, &[0, 1, 2, 0, 2, 3]);
    model.primitive()["indices"] = indices.into();
    let part = part(&model);
    let normals: Vec<_> = part.indices.iter().map(|&index| part.normals[index as usize]).collect();
    assert_eq!(normals, [[Vec3::Z; 3], [Vec3::X; 3]].concat());
}

#[test]
fn generated_tangents_point_right_and_bitangents_up_the_picture() {
    for (uvs, tangent) in
        [([0., 1., 1., 1., 0., 0.], vec4(1., 0., 0., 1.)), ([1., 1., 0., 1., 1., 0.], vec4(-1., 0., 0., -1.))]
    {
        let mut model = Model::new();
        model.attribute("TEXCOORD_0", "VEC2", &uvs);
        assert_eq!(part(&model).tangents, [tangent; 3]);
    }
}

#[test]
fn a_model_is_a_scene_of_its_nodes() {
    let mut model = Model::new();
    let matrix = Mat4::from_translation(Vec3::X * 5.0) * Mat4::from_scale(vec3(-2.0, 2.0, 2.0));
    model.push("nodes", json!({ "name": "Root", "matrix": matrix, "children": [0, 2, 3] }));
    model.push("nodes", json!({ "name": "Thing", "camera": 0 }));
    model.push("nodes", json!({ "name": "a/b", "extensions": { "KHR_lights_punctual": { "light": 0 } } }));
    model.push(
        "cameras",
        json!({ "type": "orthographic", "orthographic": { "xmag": 1, "ymag": 3, "znear": 1, "zfar": 9 } }),
    );
    model.json["extensions"] =
        json!({ "KHR_lights_punctual": { "lights": [{ "type": "point", "intensity": 4, "range": 7 }] } });
    model.json["scenes"] = json!([{ "name": "Small", "nodes": [3] }, { "nodes": [1] }]);
    model.json["scene"] = 1.into();
    let output = model.cook();
    let scene = output.load::<Scene>("m.glb");
    let tree: Vec<_> = scene.entities.iter().map(|entity| (entity.name.as_str(), entity.parent)).collect();
    assert_eq!(tree, [("Root", None), ("Thing", Some(0)), ("Thing.1", Some(0)), ("a_b", Some(0))]);
    assert_eq!(fields(&scene, "Root", "oriel.Transform")["scale"], json!([-2.0, 2.0, 2.0]));
    assert_eq!(fields(&scene, "Thing", "oriel.MeshRenderer")["mesh"], json!(output.row("#mesh/Tri").guid));
    let camera = json!({ "projection": "orthographic", "near": 1.0, "far": 9.0, "active": false, "height": 6.0 });
    assert_eq!(fields(&scene, "Thing.1", "oriel.Camera"), camera);
    assert_eq!(fields(&scene, "a_b", "oriel.PointLight")["range"], 7.0);
    assert_eq!(output.main().facts["bounds"], json!({ "min": [3.0, 0.0, 0.0], "max": [5.0, 2.0, 0.0] }));
    assert_eq!(output.load::<Scene>("#scene/Small").entities.len(), 1);
}

#[test]
fn a_matrix_that_flattens_an_axis_is_kept() {
    let mut model = Model::new();
    model.json["nodes"][0]["matrix"] = json!(Mat4::from_cols(Vec4::Y, Vec4::ZERO, Vec4::Z, Vec4::W));
    let max: Vec3 = serde_json::from_value(model.cook().main().facts["bounds"]["max"].clone()).unwrap();
    assert!(max.abs_diff_eq(Vec3::Y, 1e-6), "{max}");
}

#[test]
fn default_morph_weights_are_applied_and_a_node_overrides_them() {
    let mut model = Model::new();
    let lift = model.floats("VEC3", &[0., 0., 0., 0., 0., 0., 0., 4., 0.]);
    model.primitive()["targets"] = json!([{ "POSITION": lift }]);
    model.json["meshes"][0]["weights"] = json!([0.5]);
    assert_eq!(model.cook().points()[2], Vec3::Y * 3.0);
    model.json["nodes"][0]["weights"] = json!([1.0]);
    assert_eq!(model.cook().main().facts["bounds"]["max"], json!([1.0, 5.0, 0.0]));
    assert_eq!(part(&model).targets[0].positions[2], Vec3::Y * 4.0, "the plain mesh keeps its targets");
}

/// The triangle, with a fifth of each vertex on the joint `Bone` through a second set of weights.
pub fn skinned() -> Model {
    let mut model = Model::new();
    for (set, joints, weights) in [(0, [0; 4], [1.0; 4]), (1, [1, 0, 0, 0], [1., 0., 0., 0.])] {
        let joints = model.accessor("VEC4", 5121, 3, &joints.repeat(3));
        model.primitive()["attributes"][format!("JOINTS_{set}")] = joints.into();
        model.attribute(&format!("WEIGHTS_{set}"), "VEC4", &weights.repeat(3));
    }
    let binds =
        model.floats("MAT4", bytemuck::cast_slice(&[Mat4::IDENTITY, Mat4::from_translation(Vec3::NEG_Z * 5.0)]));
    model.push("nodes", json!({ "name": "Hip", "children": [2] }));
    model.push("nodes", json!({ "name": "Bone", "translation": [0, 0, 15] }));
    model.push("skins", json!({ "name": "Rig", "joints": [1, 2], "inverseBindMatrices": binds }));
    model.json["nodes"][0]["skin"] = 0.into();
    model.json["scenes"][0]["nodes"] = json!([0, 1]);
    model
}

#[test]
fn a_skinned_mesh_follows_all_its_joints_and_ignores_its_node() {
    for scale in [2, 0] {
        let mut model = skinned();
        model.json["nodes"][0]["translation"] = json!([8, 0, 0]);
        model.json["nodes"][0]["scale"] = json!([scale, scale, scale]);
        let [min, max] = ["min", "max"]
            .map(|end| serde_json::from_value::<Vec3>(model.cook().main().facts["bounds"][end].clone()).unwrap());
        assert!(min.abs_diff_eq(vec3(0., 0., 2.), 1e-5) && max.abs_diff_eq(vec3(1., 1., 2.), 1e-5), "{min} {max}");
    }
}

#[test]
fn a_material_keeps_its_factors_samplers_and_transforms() {
    let mut model = Model::new().textured(&data_uri(&png(1, &[[1, 2, 3, 4]])));
    model.push("samplers", json!({ "magFilter": 9728, "minFilter": 9729, "wrapS": 33071, "wrapT": 33648 }));
    model.json["textures"][0]["sampler"] = 0.into();
    let transform =
        json!({ "KHR_texture_transform": { "offset": [1, 2], "rotation": 0.5, "scale": [3, 4], "texCoord": 1 } });
    let material = &mut model.json["materials"][0];
    material["normalTexture"] = json!({ "index": 0, "scale": 0.25, "extensions": transform });
    material["emissiveFactor"] = json!([1, 0.5, 0]);
    material["alphaMode"] = "MASK".into();
    material["extensions"] =
        json!({ "KHR_materials_unlit": {}, "KHR_materials_emissive_strength": { "emissiveStrength": 4 } });
    let output = model.cook();
    let material = output.load::<Material>("#material/Skin");
    assert_eq!(material.numbers("emissive"), [4.0, 2.0, 0.0, 1.0]);
    assert_eq!([material.numbers("metallic"), material.numbers("roughness")], [[1.0]; 2]);
    let pass = &output.row("#material/Skin").facts["passes"][0];
    assert_eq!((&pass["blend"], &pass["unlit"]), (&json!("mask"), &json!(true)));
    let map = material.texture("normalMap");
    assert_eq!((map.offset, map.rotation, map.scale, map.uv_set), (vec2(1., 2.), 0.5, vec2(3., 4.), 1));
    assert_eq!((map.sampler.wrap, map.sampler.nearest, map.strength), ([Wrap::Clamp, Wrap::Mirror], true, 0.25));
    assert!(!map.sampler.mipmaps);
    assert_eq!(map.texture.guid(), output.row("#texture/Picture@linear").guid);
    assert_eq!(output.load::<Texture>("#texture/Picture@linear").format, TexelFormat::Rgba8);
    assert_eq!(output.load::<Texture>("#texture/Picture").format, TexelFormat::Rgba8Srgb);
}

#[test]
fn guids_survive_an_export_in_another_order() {
    let (mut model, project) = (Model::new(), Project::new());
    let before = project.write("m.glb", model.glb()).cooked().row("#mesh/Tri").guid;
    let other = json!({ "name": "Other", "primitives": [{ "attributes": { "POSITION": 0 }, "mode": 0 }] });
    model.json["meshes"].as_array_mut().unwrap().insert(0, other);
    assert_eq!(project.write("m.glb", model.glb()).cooked().row("#mesh/Tri").guid, before);
}

#[test]
fn an_unsupported_extension_or_version_is_named() {
    let mut model = Model::new();
    model.json["extensionsRequired"] = json!(["ACME_fur"]);
    let error = model.refusal();
    assert_eq!((&error.code, &error.detail["feature"]), (&Code::FeatureUnsupported, &json!("the extension ACME_fur")));
    model.json["asset"]["version"] = "1.0".into();
    assert_eq!(model.refusal().detail["feature"], "version 1.0");
}

#[test]
fn a_glb_cut_short_anywhere_is_refused() {
    let glb = Model::new().glb();
    for length in (0..glb.len()).step_by(23).chain([glb.len() - 1]) {
        assert_eq!(refusal("m.glb", &glb[..length]).code, Code::FileMalformed, "{length} bytes");
    }
}

#[test]
fn a_fault_is_reported_at_its_line() {
    let cases = [
        ("/accessors/0/count", json!(4), Code::FileMalformed),
        ("/accessors/0/type", json!("VEC2"), Code::FileMalformed),
        (
            "/accessors/0",
            json!({ "type": "VEC3", "componentType": 5126, "count": 4_000_000_000u32 }),
            Code::LimitExceeded,
        ),
        ("/bufferViews/0/byteLength", json!(400), Code::FileMalformed),
        ("/nodes/0/mesh", json!(3), Code::InvalidValue),
        ("/nodes/0", json!({ "children": [0] }), Code::FileMalformed),
        ("/nodes/0", json!({ "scale": [1, 1e99, 1] }), Code::InvalidValue),
    ];
    for (pointer, value, code) in cases {
        let mut model = Model::new();
        *model.json.pointer_mut(pointer).unwrap() = value;
        let error = model.refusal();
        assert!(error.code == code && error.detail["line"].as_u64() > Some(1), "{pointer}: {error}");
    }
}

#[test]
fn stray_indices_and_numbers_that_are_not_finite_are_refused() {
    let mut model = Model::new();
    let indices = model.accessor("SCALAR", 5121, 3, &[0, 1, 9]);
    model.primitive()["indices"] = indices.into();
    assert_eq!(model.refusal().detail["reason"], "a mesh has the index 9, with only 3 vertices");
    model.attribute("POSITION", "VEC3", &[f32::NAN; 30]);
    assert_eq!(model.refusal().detail["reason"], "a mesh has a number in positions that is not finite");
}

#[test]
fn references_are_followed_as_people_spell_them() {
    let spellings = [
        "my%20maps/%C3%A9t%C3%A9.png",
        "my maps\\été.png",
        "../models/My Maps/ÉTÉ.PNG",
        "C:\\Users\\kim\\100%41.png",
        "/home/kim/100%41.png",
        "https://example.invalid/a/100%2541.png?v=2",
    ];
    for uri in spellings {
        let project = Project::new();
        project.write("models/my maps/été.png", png(1, &[[9; 4]])).write("models/100%41.png", png(1, &[[9; 4]]));
        let output = project.write("models/m.glb", Model::new().textured(uri).glb()).cooked();
        assert_eq!(output.load::<Texture>("#texture/Picture").data, [9; 4], "{uri}");
    }
}

#[test]
fn a_missing_texture_is_a_warning_and_a_missing_buffer_an_error() {
    let project = Project::new();
    let report = project.write("m.glb", Model::new().textured("gone.png").glb()).cook();
    assert_eq!((report.problems.len(), &report.warnings[0].detail["reference"]), (0, &json!("gone.png")));
    assert!(project.output().load::<Material>("#material/Skin").texture("baseColorMap").texture.is_none());
    assert_eq!(project.cook().warnings, report.warnings, "a reused source still warns");
    assert_eq!(project.write("gone.png", png(1, &[[0; 4]])).cook().warnings, []);

    let error = refusal("m.gltf", Model::new().gltf(Some("gone.bin")));
    assert_eq!((&error.code, &error.detail["reference"]), (&Code::ReferenceMissing, &json!("gone.bin")));
}

#[test]
fn a_reference_never_leaves_the_project() {
    let (model, project) = (Model::new(), Project::new());
    project.write("../../outside.bin", &model.binary).write("m.gltf", model.gltf(Some("../../outside.bin")));
    assert_eq!(project.problem().code, Code::ReferenceOutside);
    assert_eq!(Output::of(&project.file("m.gltf")).err().unwrap().code, Code::ReferenceOutside);
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("../../outside.bin", project.file("link.bin")).unwrap();
        assert_eq!(project.write("m.gltf", model.gltf(Some("link.bin"))).problem().code, Code::ReferenceOutside);
    }
}

#[test]
fn shear_is_left_out_with_a_warning() {
    let mut model = Model::new();
    for (shear, warnings) in [(0, 0), (1, 1)] {
        model.json["nodes"][0]["matrix"] = json!([0, 2, 0, 0, 3, shear, 0, 0, 0, 0, 1, 0, 5, 6, 7, 1]);
        assert_eq!(model.cook().main().origin.diagnostics.len(), warnings);
    }
}
