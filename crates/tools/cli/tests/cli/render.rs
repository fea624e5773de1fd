use std::{fs, path::Path};

use serde_json::json;

use crate::support::{Picture, answer, command, folder, oriel, triangle, write};

const SPHERE: &str = r#"{ "format": 1, "entities": { "ball": { "MeshRenderer": { "mesh": "builtin:sphere" } } } }"#;

fn render(folder: &Path, file: &str, flags: &[&str]) -> Picture {
    oriel(folder, &[&["render", file, "--out", "out/a.png", "--size", "96x64"], flags].concat()).value();
    Picture::read(&folder.join("out/a.png"))
}

/// The first and last column, then row, with anything opaque in it.
fn outline(picture: &Picture) -> [u32; 4] {
    let [width, height] = picture.size;
    let opaque = (0..width * height).map(|at| [at % width, at / width]).filter(|&[x, y]| picture.at(x, y)[3] > 127);
    opaque.fold([width, 0, height, 0], |[left, right, top, bottom], [x, y]| {
        [left.min(x), right.max(x), top.min(y), bottom.max(y)]
    })
}

#[test]
fn a_flat_subject_is_framed_and_lit_whatever_its_size_and_offset() {
    let here = folder();
    for (scale, offset) in [(1.0, 0.0), (1e-4, 0.0), (1e5, 0.0), (2.0, 3000.0)] {
        let node = json!({ "scale": [scale, scale, scale], "translation": [offset, -offset, offset] });
        write(here.path(), "a.gltf", triangle(node));
        let picture = render(here.path(), "a.gltf", &["--background", "transparent"]);
        let [left, right, top, bottom] = outline(&picture);
        assert_eq!(picture.size, [96, 64]);
        assert!((2..8).contains(&top) && (56..62).contains(&bottom), "{scale}: rows {top} to {bottom}");
        assert!(left.abs_diff(95 - right) < 8, "{scale}: columns {left} to {right}");
        assert!(picture.at(left + 6, 40)[0] > 80, "{scale}: it is dark");
    }
    assert_eq!(fs::read_dir(here.path()).unwrap().count(), 2, "only the model and the picture's folder are there");
}

#[test]
fn a_surface_that_faces_away_is_drawn_from_the_opposite_side() {
    let here = folder();
    write(here.path(), "a.gltf", triangle(json!({ "rotation": [0, 1, 0, 0] })));
    let reply = oriel(here.path(), &["render", "a.gltf", "--out", "a.png", "--size", "32x32"]).value();
    assert!(reply["eye"][2].as_f64().unwrap() < 0.0, "{reply}");
    assert!(Picture::read(&here.path().join("a.png")).pixels.iter().any(|pixel| pixel[0] > 120));
}

#[test]
fn a_placed_camera_sees_what_geometry_says() {
    let here = folder();
    write(here.path(), "a.gltf", triangle(json!({})));
    // At 90 degrees and two metres, a metre is a quarter of the height.
    let flags = ["--eye=-1,0,2", "--look-at", "-1,0,0", "--fov", "90", "--background", "transparent"];
    let found = outline(&render(here.path(), "a.gltf", &flags));
    assert!(found.iter().zip([64, 79, 16, 31]).all(|(found, wanted)| found.abs_diff(wanted) <= 1), "{found:?}");
}

#[test]
fn an_environment_is_radiance_at_exposure_one_through_aces_and_the_only_light() {
    let here = folder();
    write(here.path(), "a.scene.json", SPHERE);
    let uniform =
        |texel: [u8; 4]| [&b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 2 +X 4\n"[..], &texel.repeat(8)].concat();
    write(here.path(), "half.hdr", uniform([128, 128, 128, 128]));
    write(here.path(), "black.hdr", uniform([0; 4]));
    // 0.5 / 0.6 through the curve is 0.558, which sRGB writes as 197.
    let sky = render(here.path(), "a.scene.json", &["--env", "half.hdr", "--background", "sky"]).at(0, 0);
    assert!(sky[0].abs_diff(197) <= 2, "{sky:?}");
    assert_eq!(render(here.path(), "a.scene.json", &["--env", "black.hdr"]).at(48, 32), [0, 0, 0, 255]);
}

#[test]
fn what_cannot_be_drawn_is_an_error_and_leaves_no_picture() {
    let here = folder();
    write(here.path(), "a.gltf", triangle(json!({})));
    write(here.path(), "cut.gltf", &triangle(json!({}))[..90]);
    write(here.path(), "point.gltf", triangle(json!({ "scale": [0, 0, 0] })));
    write(here.path(), "empty.scene.json", r#"{ "format": 1, "entities": {} }"#);
    write(here.path(), "hidden.scene.json", SPHERE.replace("\"Mesh", r#""Visibility": { "state": "hidden" }, "Mesh"#));
    write(here.path(), "typo.scene.json", SPHERE.replace("MeshRenderer", "MeshRendrer"));
    for (line, code) in [
        ("absent.glb", "file-not-found"),
        ("cut.gltf", "file-malformed"),
        ("point.gltf", "nothing-to-draw"),
        ("empty.scene.json", "nothing-to-draw"),
        ("hidden.scene.json", "nothing-to-draw"),
        ("typo.scene.json", "unknown-component"),
        ("a.gltf --env absent.hdr", "file-not-found"),
        ("a.gltf --env point.gltf", "asset-wrong-kind"),
        ("a.gltf --eye=0,0,3 --look-at=0,0,6", "subject-not-seen"),
        ("a.gltf --clip Walk", "asset-not-found"),
        ("a.gltf --out a.gltf", "usage"),
        ("a.gltf --out a.gltf/a.png", "file-access"),
    ] {
        let words: Vec<_> = ["render", "--out", "a.png", "--size", "8x8"].into_iter().chain(line.split(' ')).collect();
        oriel(here.path(), &words).error(code);
        assert!(!here.path().join("a.png").exists(), "{line}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn with_no_adapter_the_error_names_what_to_install() {
    let here = folder();
    write(here.path(), "a.scene.json", SPHERE);
    for line in [&["render", "a.scene.json", "--out", "a.png"][..], &["doctor"]] {
        let no_drivers = ["VK_DRIVER_FILES", "VK_ICD_FILENAMES"].map(|name| (name, here.path().join("absent.json")));
        let error = answer(command(here.path()).args(line).envs(no_drivers)).error("no-gpu-adapter");
        assert!(error["hint"].as_str().unwrap().contains("mesa-vulkan-drivers"), "{error}");
    }
}
