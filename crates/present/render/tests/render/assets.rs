//! Assets arrive, fail, change and go.

use oriel_assets::{BuiltinMesh, Cooked, TexelFormat};
use oriel_core::{Color, Guid, Handle, codes, math::Vec3};
use oriel_frame::channels::AssetChange;

use crate::rig::*;

fn textured(texture: Guid) -> oriel_assets::Material {
    unlit(Color::WHITE).with_value("baseColorMap", Handle::new(texture))
}

#[test]
fn what_waits_for_an_asset_is_drawn_once_it_has_arrived() {
    let mut rig = Rig::new();
    let (mesh, material) = (rig.put("quad", &BuiltinMesh::Quad.mesh()), rig.put_stored("red", &unlit(RED)));
    let model = rig.model_of(mesh, material);
    rig.spawn(model, at(0.0, 0.0, 0.0));
    rig.header.exact = false;
    let receipt = rig.draw();
    assert_eq!((receipt.resident, receipt.pending, rig.shaded()), (vec![mesh], 1, 0));

    rig.shelf.0.borrow_mut().insert("red".into(), Ok(unlit(RED).encode()));
    let receipt = rig.draw();
    assert_eq!((receipt.resident, receipt.pending, rig.shaded()), (vec![material], 0, 1));
}

#[test]
fn an_asset_that_fails_is_reported_once_is_not_drawn_and_can_be_asked_for_again() {
    let (mut rig, green) = (Rig::new(), texture(1, TexelFormat::Rgba8, &[[0, 255, 0, 255]]));
    let guid = Guid::NONE.derive("green");
    rig.wall(&textured(guid), 0.0);
    let failures = [
        (Err(codes::FileNotFound { file: "green".into() }.into()), "file-not-found"),
        (Ok(b"<html>".to_vec()), "asset-corrupt"),
    ];
    for (contents, code) in failures {
        rig.shelf.0.borrow_mut().insert("green".into(), contents);
        rig.put_stored("green", &green);
        assert_eq!(codes(&rig.try_draw()), [code]);
        assert_eq!(rig.shoot().covered(), 0);
    }
    rig.shelf.0.borrow_mut().insert("green".into(), Ok(green.encode()));
    rig.put_stored("green", &green);
    assert_eq!(rig.shoot().light(0.0, 0.0), Vec3::Y);
}

#[test]
fn an_asset_that_was_never_sent_is_an_error() {
    let mut rig = Rig::new();
    let model = rig.model_of(Guid::NONE.derive("absent"), Guid::NONE);
    rig.spawn(model, at(0.0, 0.0, 0.0));
    assert_eq!(codes(&rig.try_draw()), ["asset-not-found"]);
    assert_eq!(rig.shoot().covered(), 0);
}

#[test]
fn a_texture_that_the_device_would_refuse_is_an_error_and_drawing_goes_on() {
    let mut rig = Rig::new();
    rig.wall(&unlit(RED), 0.0);
    let mut short = texture(2, TexelFormat::Rgba8, &[[0; 4]; 4]);
    short.data.pop();
    rig.put("short", &short);
    // One that is only too large is shrunk.
    rig.put("wide", &texture(8193, TexelFormat::Rgba8, &[[0; 4]; 8193]));
    let layers = oriel_assets::Texture::new(1, 1, [0; 4 * 257]).with_shape(oriel_assets::TextureShape::Array(257));
    rig.put("layers", &layers);
    let errors = rig.try_draw().errors;
    assert_eq!(
        errors.iter().map(|error| error.detail["file"].as_str().unwrap()).collect::<Vec<_>>(),
        ["short", "layers"]
    );
    assert_eq!(rig.shoot().light(0.0, 0.0), Vec3::X);
}

#[test]
fn an_old_version_and_its_dependencies_stay_until_the_new_one_is_whole() {
    let mut rig = Rig::new();
    let red = rig.texture("red", 1, TexelFormat::Rgba8, &[[255, 0, 0, 255]]).guid();
    rig.wall(&textured(red), 0.0);
    rig.draw();

    rig.put_stored("material 0", &unlit(GREEN));
    rig.changes.assets.push(AssetChange::Drop(red));
    rig.header.exact = false;
    assert_eq!((rig.draw().pending, rig.shaded()), (1, 1));

    rig.shelf.0.borrow_mut().insert("material 0".into(), Ok(unlit(GREEN).encode()));
    rig.header.exact = true;
    assert_eq!(rig.shoot().light(0.0, 0.0), Vec3::Y);

    // A broken successor leaves the last good version.
    rig.put_stored("material 0", &unlit(BLUE));
    assert_eq!(codes(&rig.try_draw()), ["asset-corrupt"]);
    assert_eq!(rig.kept().light(0.0, 0.0), Vec3::Y);
}

#[test]
fn new_versions_and_drops_free_their_memory() {
    let mut rig = Rig::new();
    rig.wall(&unlit(RED), 0.0);
    rig.draw();
    let (before, mut peaks) = (rig.gpu_bytes(), Vec::new());
    for version in 0..6 {
        let mut mesh = BuiltinMesh::Sphere.mesh();
        mesh.parts[0].positions[0].x = f32::from(version);
        rig.put("mesh", &mesh);
        rig.texture("texture", 128, TexelFormat::Rgba8, &vec![[version; 4]; 128 * 128]);
        rig.draw();
        peaks.push(rig.gpu_bytes());
    }
    assert!(peaks[0] > before + 100_000 && peaks[5] <= peaks[1], "{peaks:?}");
    rig.changes.assets.extend(["mesh", "texture"].map(|name| AssetChange::Drop(Guid::NONE.derive(name))));
    assert_eq!((rig.shoot().light(0.0, 0.0), rig.gpu_bytes()), (Vec3::X, before));
}

#[test]
fn hundreds_of_textures_of_many_shapes_each_show_their_own_texels() {
    let mut rig = Rig::new();
    // One shape has more textures than an array has layers, and there are more shapes than a draw has bindings.
    for number in 0..320_u32 {
        let (width, texel) = (number.saturating_sub(300) + 1, [number as u8, (number / 256) as u8, 0, 255]);
        let texture = rig.texture(&format!("{number}"), width, TexelFormat::Rgba8, &vec![texel; width as usize * 2]);
        let model = rig.model(BuiltinMesh::Quad, &textured(texture.guid()));
        let [x, y] = [number % 32, number / 32].map(|index| (index as f32 - 15.5) / 16.0);
        rig.spawn(model, at(x, -y, 0.0) * scaled(0.0625, 0.0625, 1.0));
        // Pools grow between frames, too.
        if number == 5 {
            rig.draw();
        }
    }
    let found: Vec<_> = rig
        .shoot()
        .pixels()
        .take(320)
        .map(|(.., light)| (light * 255.0).round().dot([1.0, 256.0, 0.0].into()) as u32)
        .collect();
    assert_eq!(found, Vec::from_iter(0..320));
}
