//! Files that other people made.

use std::fs;

use oriel_assets::{
    AnimationClip, Audio, Equirect, Font, IesProfile, Material, Mesh, Property, Scene, Skeleton, Skin, Texture,
    TextureShape, Tilemap, Video,
};
use oriel_core::{
    Code, Value,
    math::{Mat4, Quat, Vec3},
};

use crate::support::*;

fn models_have_their_counts(folder: &str, refused: &[&str]) {
    let Some(folder) = corpus(folder) else { return };
    let expected: Value = serde_json::from_slice(&fs::read(folder.join("expected.json")).unwrap()).unwrap();
    for (name, expected) in expected["models"].as_object().unwrap() {
        let output = Output::of(&folder.join(name));
        if refused.iter().any(|refused| name.contains(refused)) {
            assert_eq!(output.err().expect(name).code, Code::FeatureUnsupported);
            continue;
        }
        let output = output.unwrap();
        assert_eq!(output.main().facts["triangles"], expected["totalTriangleCount"], "{name}");
        assert_eq!(output.main().facts["animations"], expected["animationCount"], "{name}");
        assert!(
            output.main().origin.diagnostics.iter().all(|warning| warning.code != Code::ReferenceMissing),
            "{name}"
        );
        assert!(
            !output.all::<Mesh>().is_empty()
                && !output.all::<Scene>().is_empty()
                && !output.all::<Material>().is_empty()
        );
    }
}

#[test]
fn the_sample_models_have_the_validators_counts() {
    models_have_their_counts("gltf", &[]);
}

#[test]
fn the_generated_models_have_the_validators_counts() {
    models_have_their_counts("gltf-generator", &["Compatibility_04", "Compatibility_05"]);
}

#[test]
fn the_game_kit_has_the_validators_counts() {
    models_have_their_counts("game-kit", &[]);
}

#[test]
fn every_picture_imports() {
    let Some(folder) = corpus("images") else { return };
    for file in files_in(&folder, &["png", "jpg", "jpeg", "webp"]) {
        let texture = Output::of(&file).unwrap().all::<Texture>().remove(0);
        assert_eq!((texture.width, texture.height), image::image_dimensions(&file).unwrap());
    }
    for file in [folder, corpus("environments").unwrap()].iter().flat_map(|folder| files_in(folder, &["hdr", "exr"])) {
        assert!(Output::of(&file).unwrap().all::<Equirect>()[0].texels.iter().any(|texel| texel[0] > 0));
    }
}

/// The largest distance from a point of either list to the nearest of the other, as a share of their size.
fn unlikeness(a: &[Vec3], b: &[Vec3]) -> f32 {
    let nearest =
        |point: &Vec3, list: &[Vec3]| list.iter().map(|other| point.distance(*other)).fold(f32::MAX, f32::min);
    let worst = |from: &[Vec3], to| from.iter().map(|point| nearest(point, to)).fold(0.0, f32::max);
    worst(a, b).max(worst(b, a)) / a.iter().map(|point| point.distance(a[0])).fold(0.0, f32::max)
}

#[test]
fn compressed_models_have_the_shape_of_plain_ones() {
    let Some(folder) = corpus("gltf") else { return };
    let points = |name: &str| Output::of(&files_in(&folder.join(name), &["gltf", "glb"])[0]).unwrap().points();
    let pairs = [
        ("Box", "Box-Draco"),
        ("RiggedSimple", "RiggedSimple-Draco"),
        ("AnimatedMorphCube", "AnimatedMorphCube-Quantized"),
        ("Duck-Quantized", "Duck-Draco"),
        ("Duck-Quantized", "Duck-Meshopt"),
    ];
    for (plain, packed) in pairs {
        let unlikeness = unlikeness(&points(plain), &points(packed));
        assert!(unlikeness < 2e-3, "{packed}: {unlikeness}");
    }
}

#[test]
fn fbx_geometry_is_that_of_its_reference_in_metres() {
    let Some(folder) = corpus("fbx") else { return };
    // An OBJ file has no unit or axes: Maya wrote centimetres, and 3ds Max inches with Z up.
    let references = [
        ("blender_279_nested_meshes", 0.01),
        ("blender_282_suzanne", 1.0),
        ("blender_340_z_up", 1.0),
        ("max_geometry_transform", 0.0254),
        ("maya_cube", 0.01),
        ("maya_pivots", 0.01),
        ("maya_rotation_order", 0.01),
    ];
    for file in files_in(&folder, &["fbx"]) {
        let (output, name) = (Output::of(&file).unwrap(), file.file_name().unwrap().to_str().unwrap());
        assert_eq!(output.main().kind, "scene");
        for (reference, unit) in references.into_iter().filter(|reference| name.starts_with(reference.0)) {
            let text = fs::read_to_string(folder.join(format!("reference/{reference}.obj"))).unwrap();
            let vertex = |line: &str| {
                Vec3::from_slice(&Vec::from_iter(line.split_whitespace().map(|word| word.parse().unwrap())))
            };
            let upright = |it: Vec3| if name.starts_with("max") { Vec3::new(it.x, it.z, -it.y) } else { it };
            let expected = text.lines().filter_map(|line| Some(upright(vertex(line.strip_prefix("v ")?)) * unit));
            // One reference leaves out its scene's cone.
            let cone =
                output.catalog.rows().find(|row| reference == "blender_340_z_up" && row.path.contains("#mesh/Cone"));
            let count = |fact| cone.map_or(0, |cone| cone.facts[fact].as_u64().unwrap() as usize);
            let mut points = output.points();
            points.truncate(points.len() - count("vertices"));
            let unlikeness = unlikeness(&Vec::from_iter(expected), &points);
            assert!(unlikeness < 1e-3, "{name}: {unlikeness}");
            let faces = text.lines().filter(|line| line.starts_with("f "));
            assert_eq!(
                output.main().facts["triangles"],
                faces.map(|face| face.split_whitespace().count() - 3).sum::<usize>() + count("triangles")
            );
        }
    }
}

/// Where a skinned mesh's vertices are at one time of a clip whose keys are at least a frame apart.
fn posed(skeleton: &Skeleton, skin: &Skin, mesh: &Mesh, clip: &AnimationClip, time: f32) -> Vec<Vec3> {
    let mut joints = skeleton.joints.clone();
    for channel in &clip.channels {
        let key = channel.times.partition_point(|&key| key <= time + 1e-4).saturating_sub(1);
        let (joint, value) = (&mut joints[channel.joint as usize], &channel.values[key * channel.property.width()..]);
        match channel.property {
            Property::Position => joint.position = Vec3::from_slice(value),
            Property::Rotation => joint.rotation = Quat::from_slice(value),
            _ => joint.scale = Vec3::from_slice(value),
        }
    }
    let mut worlds = Vec::<Mat4>::new();
    for joint in joints {
        let above = joint.parent.map_or(Mat4::IDENTITY, |parent| worlds[parent as usize]);
        worlds.push(above * Mat4::from_scale_rotation_translation(joint.scale, joint.rotation, joint.position));
    }
    let matrix = |joint: u16| worlds[skin.joints[joint as usize] as usize] * skin.inverse_binds[joint as usize];
    let part = &mesh.parts[0];
    let points = part.positions.iter().enumerate().map(|(vertex, &point)| {
        let pairs =
            part.influences.iter().flat_map(|set| set.joints[vertex].into_iter().zip(set.weights[vertex].to_array()));
        pairs.map(|(joint, weight)| matrix(joint).transform_point3(point) * weight).sum()
    });
    points.collect()
}

#[test]
fn an_fbx_clip_bends_its_skin_as_the_authoring_tool_did() {
    let Some(folder) = corpus("fbx") else { return };
    let output = Output::of(&folder.join("blender_279_sausage_7400_binary.fbx")).unwrap();
    let (skeleton, skin, mesh) = (output.load("#skeleton"), output.all().remove(0), output.all::<Mesh>().remove(0));
    for (name, reference) in [("Spin", "spin_15"), ("Wiggle", "wiggle_20")] {
        let clip: AnimationClip = output.load(name);
        let expected =
            Output::of(&folder.join(format!("reference/blender_279_sausage_{reference}.obj"))).unwrap().points();
        let expected = Vec::from_iter(expected.iter().map(|point| point * 1.0));
        let frames = (0..=(clip.duration * 24.0).round() as u32).map(|frame| frame as f32 / 24.0);
        let best =
            frames.map(|time| unlikeness(&expected, &posed(&skeleton, &skin, &mesh, &clip, time))).fold(1.0, f32::min);
        assert!(best < 5e-3, "{name}: {best}");
    }
}

#[test]
fn blenders_default_lamp_is_as_bright_in_fbx_as_in_gltf() {
    let Some(folder) = corpus("fbx") else { return };
    let scene = Output::of(&folder.join("blender_340_z_up_7400_binary.fbx")).unwrap().all::<Scene>().remove(0);
    assert_eq!(fields(&scene, "Light", "PointLight")["intensity"].as_f64().unwrap().round(), 54_351.0);
}

#[test]
fn fbx_keeps_skins_shapes_and_embedded_textures() {
    let Some(folder) = corpus("fbx") else { return };
    let open = |name: &str| Output::of(&folder.join(format!("{name}_7400_binary.fbx"))).unwrap();
    let sausage = open("blender_279_sausage");
    assert_eq!(sausage.main().facts["animations"], 3);
    assert!(sausage.main().origin.relations.contains_key("skins"));
    let clip = open("blender440_shape_weight_anim").all::<AnimationClip>().remove(0);
    let weights = clip.channels.iter().filter(|channel| matches!(channel.property, Property::Weight(_)));
    assert!(weights.flat_map(|channel| &channel.values).any(|&weight| weight > 0.1 && weight <= 1.0));
    assert!(!open("blender_293_embedded_textures").all::<Material>()[0].texture("baseColorMap").texture.is_none());
}

#[test]
fn every_obj_imports() {
    let Some(folder) = corpus("obj") else { return };
    for file in files_in(&folder, &["obj"]).into_iter().chain(files_in(&corpus("fbx").unwrap(), &["obj"])) {
        assert!(!Output::of(&file).unwrap().points().is_empty(), "{}", file.display());
    }
    let spider = Output::of(&folder.join("spider.obj")).unwrap();
    assert_eq!((spider.main().origin.diagnostics.len(), spider.all::<Texture>().len()), (0, 5));
}

#[test]
fn every_ktx2_imports_with_its_shape_and_colours() {
    let Some(folder) = corpus("ktx2") else { return };
    let open = |name: &str| Output::of(&folder.join(name).with_extension("ktx2")).unwrap().all::<Texture>().remove(0);
    for file in files_in(&folder, &["ktx2"]) {
        let texture = open(file.to_str().unwrap());
        assert_eq!(texture.levels, texture.most_levels());
    }
    let near = |a: &Texture, b: &Texture| {
        a.data.len() == b.data.len() && a.data.iter().zip(&b.data).all(|(a, b)| a.abs_diff(*b) < 12)
    };
    assert!(near(&open("cyan_rgb_reference_basis"), &open("cyan_rgb_reference_uastc")));
    assert!(near(&open("rg_reference_basis"), &open("rg_reference_uastc")));
    assert!(near(&open("astc_ldr_6x6_arraytex_7_mipmap"), &open("arraytex_7_mipmap_reference_u")));
    assert_eq!(open("arraytex_7_mipmap_reference_u").shape, TextureShape::Array(7));
    assert_eq!(open("3dtex_7_reference_u").shape, TextureShape::Volume(7));
}

#[test]
fn every_font_sound_and_film_imports_and_is_refused_when_cut_short() {
    let Some(folder) = corpus("") else { return };
    for file in files_in(&folder, &["ttf", "otf", "wav", "ogg", "mp3", "flac", "mp4", "webm", "ies"]) {
        let (output, bytes) = (Output::of(&file).unwrap(), fs::read(&file).unwrap());
        let name = file.file_name().unwrap().to_str().unwrap();
        match output.main().kind.as_str() {
            "font" => assert!(!output.load::<Font>(name).family.is_empty(), "{name}"),
            "audio" => assert!(output.load::<Audio>(name).frames > 1000, "{name}"),
            "video" => assert!((output.load::<Video>(name).duration - 5.0).abs() < 0.1, "{name}"),
            _ => assert!(output.load::<IesProfile>(name).intensities[0] > 0.0, "{name}"),
        }
        assert_eq!(output.main().origin.diagnostics, [], "{name}");
        assert_eq!(refusal(name, &bytes[..bytes.len() / 2]).code, Code::FileMalformed, "{name}");
    }
}

#[test]
fn an_ogg_that_stops_between_pages_is_refused() {
    let Some(folder) = corpus("audio") else { return };
    let bytes = fs::read(folder.join("beep3.ogg")).unwrap();
    let last_page = bytes.windows(4).rposition(|found| found == b"OggS").unwrap();
    assert_eq!(refusal("a.ogg", &bytes[..last_page]).code, Code::FileMalformed);
}

#[test]
fn every_map_imports_and_both_spellings_give_the_same_bytes() {
    let Some(folder) = corpus("tiled") else { return };
    for file in files_in(&folder, &["tmx", "tsx"]) {
        assert_eq!(Output::of(&file).unwrap().main().origin.diagnostics, []);
    }
    let project = Project::new();
    for file in files_in(&folder.join("pairs"), &["tmx", "tsx", "tx", "json", "png"]) {
        project.write(file.strip_prefix(&folder).unwrap().to_str().unwrap(), fs::read(&file).unwrap());
    }
    for xml in files_in(&project.file(""), &["tmx"]) {
        let [xml, json] = [xml.with_extension("json"), xml].map(|file| {
            fs::write(file.with_added_extension("meta.json"), r#"{ "id": "0f8fad5b-d9cb-469f-a165-70867728950e" }"#)
                .unwrap();
            Output::of(&file).unwrap()
        });
        assert_eq!(xml.all::<Tilemap>(), json.all::<Tilemap>());
        let digests =
            |output: &Output| Vec::from_iter(output.catalog.rows().map(|row| (row.origin.key.clone(), row.digest)));
        assert_eq!(digests(&xml), digests(&json));
    }
}
