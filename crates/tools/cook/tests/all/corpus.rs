//! Files that other people made.

use std::fs;

use oriel_assets::{Equirect, Material, Mesh, Scene, Texture};
use oriel_core::{Code, Value};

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
    models_have_their_counts("gltf", &["-Draco", "-Meshopt", "-Basisu"]);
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
    for file in [folder, corpus("environments").unwrap()].iter().flat_map(|folder| files_in(folder, &["hdr"])) {
        assert!(Output::of(&file).unwrap().all::<Equirect>()[0].texels.iter().any(|texel| texel[0] > 0));
    }
}
