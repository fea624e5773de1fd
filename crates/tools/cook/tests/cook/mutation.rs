//! Seeded damage to a file of each format. It must import or be refused: no panic, hang or huge allocation.
#![allow(unsafe_code)]

use std::{
    alloc::{GlobalAlloc, Layout, System},
    collections::BTreeSet,
    sync::atomic::{AtomicUsize, Ordering},
};

use ktx2::Format;
use oriel_cook::{Schemas, cook_files};
use oriel_core::Code;

use crate::{formats, gltf::data_uri, gltf_extensions, ktx2::file, materials, scenes::scene, support::*, tiled};

/// Notes the largest single allocation of any test.
struct Watched;

static LARGEST: AtomicUsize = AtomicUsize::new(0);

#[global_allocator]
static ALLOCATOR: Watched = Watched;

// SAFETY: both calls go to the system's allocator unchanged.
unsafe impl GlobalAlloc for Watched {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        LARGEST.fetch_max(layout.size(), Ordering::Relaxed);
        // SAFETY: the caller keeps the same contract.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: likewise.
        unsafe { System.dealloc(pointer, layout) }
    }
}

pub struct Random(pub u64);

impl Random {
    pub fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 33) as usize % limit
    }
}

/// Mostly swaps numbers, since a file that still parses gets furthest.
pub fn damage(bytes: &mut Vec<u8>, random: &mut Random) {
    const NUMBERS: &[&str] =
        &["0", "1", "2", "3", "5", "-1", "0.5", "255", "65536", "4294967295", "3e38", "1e-40", "null", "[]"];
    let at = random.below(bytes.len());
    let end = (at + 1 + random.below(24)).min(bytes.len());
    let digits = bytes.iter().skip(at).position(u8::is_ascii_digit).map(|skipped| at + skipped);
    match (random.below(10), digits) {
        (0, _) => bytes.truncate(at + 1),
        (1, _) => drop(bytes.splice(at..at, bytes[at..end].to_vec())),
        (2, _) => drop(bytes.drain(at + 1..end)),
        (3 | 4, _) | (_, None) => bytes[at] = [0, 1, 0x7f, 0xff, bytes[at] ^ 1 << random.below(8)][random.below(5)],
        (_, Some(start)) => {
            let length = bytes[start..].iter().take_while(|byte| byte.is_ascii_digit()).count();
            bytes.splice(start..start + length, NUMBERS[random.below(NUMBERS.len())].bytes());
        }
    }
}

/// Damages `name`, and cooks `main`. `ORIEL_MUTATIONS` asks for a longer run.
fn survives(main: &str, name: &str, sound: impl AsRef<[u8]>) {
    let (project, mut outcomes) = (Project::new(), BTreeSet::new());
    project.write("t.png", png(2, &[[9; 4]; 2])).write("m.gltf", gltf_extensions::animated().gltf(Some("m.bin")));
    project.write("m.bin", gltf_extensions::animated().binary).write("p.bin", gltf_extensions::meshopt_packed().binary);
    materials::write_shaders(&project).write("root.material.json", materials::ROOT);
    for seed in 0..std::env::var("ORIEL_MUTATIONS").map_or(150, |count| count.parse().unwrap()) {
        let (mut bytes, mut random) = (sound.as_ref().to_vec(), Random(seed));
        (0..seed.min(1 + seed % 3)).for_each(|_| damage(&mut bytes, &mut random));
        let (file, out) = (project.write(name, bytes).file(main), project.root().join("out"));
        let error = cook_files(&[&file], &out, Schemas { game: None, ..schemas() }).err();
        assert!(seed > 0 || error.is_none(), "the sound file is refused: {error:?}");
        if let Some(error) = &error {
            assert!(
                error.code != Code::ImporterCrashed && error.detail.contains_key("file"),
                "{name}, seed {seed}: {error}"
            );
        }
        assert!(LARGEST.load(Ordering::Relaxed) < 512 << 20, "{name}, seed {seed}, or a test beside it");
        outcomes.insert(error.is_some());
    }
    assert_eq!(outcomes.len(), 2, "some of {name} should be refused");
}

#[test]
fn damaged_gltf_is_imported_or_refused() {
    let model = gltf_extensions::animated().textured(&data_uri(&png(1, &[[9; 4]])));
    survives("a.gltf", "a.gltf", model.gltf(Some("m.bin")).replace([' ', '\n'], ""));
    survives("m.gltf", "m.bin", &model.binary);
    survives("a.glb", "a.glb", Model::new().glb());
    survives("a.gltf", "a.gltf", gltf_extensions::meshopt_packed().gltf(Some("p.bin")).replace([' ', '\n'], ""));
}

#[test]
fn damaged_files_of_our_own_are_imported_or_refused() {
    let entities = r#""a": { "parent": "b", "scene": "m.gltf", "Portal": { "exit": "a" } }, "b": { "Transform": { "position": [1, 2, 3] } }"#;
    survives("a.scene.json", "a.scene.json", scene(entities));
    let material = r#"{ "baseColor": [1, 1, 1], "normalMap": { "texture": "t.png", "uvSet": 1, "scale": [2, 2] } }"#;
    survives("a.material.json", "a.material.json", material);
    survives("a.pack.json", "a.pack.json", crate::packs::FLAG);
    let sidecar = r#"{ "format": 1, "id": "0f8fad5b-d9cb-469f-a165-70867728950e", "shape": "array", "layers": 1, "compression": "gpu" }"#;
    survives("t.png", "t.png.meta.json", sidecar);
    survives("t.png", "../oriel.toml", format!("{}seconds = 5", crate::cookers::MANIFEST));
}

#[test]
fn damaged_materials_and_shaders_are_imported_or_refused() {
    survives("root.material.json", "root.material.json", materials::ROOT.replace([' ', '\n'], ""));
    survives("a.sampler.json", "a.sampler.json", r#"{ "wrap": ["clamp", "mirror"], "anisotropy": 4 }"#);
}

#[test]
fn damaged_wgsl_is_composed_or_refused() {
    let facts = Output::of(&materials::project().file("looks/root.material.json")).unwrap().row(".json").facts.clone();
    let declaration = oriel_assets::material::Declaration::from_facts(&facts).unwrap();
    let mut outcomes = BTreeSet::new();
    for seed in 0..std::env::var("ORIEL_MUTATIONS").map_or(400, |count| count.parse().unwrap()) {
        let (sound, mut random) = ([materials::BODY, materials::RIM][seed as usize % 2], Random(seed));
        let mut bytes = sound.as_bytes().to_vec();
        if seed % 4 < 2 {
            (0..1 + seed % 3).for_each(|_| damage(&mut bytes, &mut random));
        } else {
            // Whole words and signs, in one another's places.
            let mut pieces: Vec<_> = sound.split_inclusive([' ', '(', ':', '@']).collect();
            let [to, from] = [(); 2].map(|()| random.below(pieces.len()));
            pieces[to] = [pieces[from], "", "::", "struct ", "var<", "import ", "@", ",", "->", "{}"][random.below(10)];
            bytes = pieces.concat().into();
        }
        let mut read = |path: &str| {
            let text = if path == "a.wgsl" { String::from_utf8_lossy(&bytes).into() } else { materials::NOISE.into() };
            Ok(oriel_shade::File { name: path.into(), text })
        };
        let error = oriel_shade::compile(&declaration, "a.wgsl", &mut read).err();
        let is_placed =
            |error: &oriel_core::Error| error.code != Code::ImporterCrashed && error.detail.contains_key("line");
        assert!(error.as_ref().is_none_or(is_placed), "seed {seed}: {error:?}");
        outcomes.insert(error.is_some());
    }
    assert_eq!(outcomes.len(), 2);
}

#[test]
fn damaged_files_of_other_formats_are_imported_or_refused() {
    for (name, text) in [
        ("a.tmx", tiled::TMX),
        ("a.tmj", tiled::TMJ),
        ("a.ies", formats::IES),
        ("a.obj", formats::OBJ),
        ("a.fbx", formats::FBX),
    ] {
        survives(name, name, text);
    }
    for (format, length) in [
        (Format::R8G8B8A8_SRGB, 8),
        (Format::R32G32_SFLOAT, 16),
        (Format::BC6H_SFLOAT_BLOCK, 16),
        (Format::BC7_SRGB_BLOCK, 16),
    ] {
        survives("a.ktx2", "a.ktx2", file(format, [1, 2], &vec![9; length], b"KTXswizzle\0bg01\0"));
    }
    survives("a.mp3", "a.mp3", formats::mp3(true));
    survives("a.wav", "a.wav", formats::wav(4000));
    let mut jpeg = std::io::Cursor::new(Vec::new());
    image::RgbImage::new(8, 8).write_to(&mut jpeg, image::ImageFormat::Jpeg).unwrap();
    survives("a.jpg", "a.jpg", jpeg.get_ref());
}
