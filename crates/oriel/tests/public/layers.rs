use std::process::Command;

use serde_json::Value;

const LAYERS: [&str; 7] = ["base", "sim", "present", "features", "host", "oriel", "tools"];

fn cargo(arguments: &str) -> String {
    let output = Command::new(env!("CARGO")).args(arguments.split(' ')).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// The folder under `crates/` that a path is in.
fn layer(path: &Value) -> Option<usize> {
    let path = path.as_str()?.replace('\\', "/");
    let folder = path.rsplit_once("/crates/")?.1.split('/').next()?;
    Some(LAYERS.iter().position(|layer| *layer == folder).expect("a known layer"))
}

#[test]
fn a_crate_uses_only_its_own_layer_and_those_before_it() {
    let metadata: Value = serde_json::from_str(&cargo("metadata --no-deps --format-version 1")).unwrap();
    let mut edges = 0;
    for package in metadata["packages"].as_array().unwrap() {
        let (name, Some(own)) = (&package["name"], layer(&package["manifest_path"])) else { continue };
        for dependency in package["dependencies"].as_array().unwrap().iter().filter(|it| it["kind"] != "dev") {
            let used = dependency["name"].as_str().unwrap();
            assert!(used != "wgpu" || name == "oriel-gpu", "{name} goes around the GPU layer");
            assert!(used != "winit" || name == "oriel-native", "{name} knows of windows");
            let Some(other) = layer(&dependency["path"]) else { continue };
            assert!(other <= own, "{name} uses {used}, of a later layer");
            let renderer = LAYERS[own] == "present" || name == "oriel-frame" || name == "oriel-assets";
            assert!(!(renderer && (LAYERS[other] == "sim" || used == "oriel-ecs")), "{name} can see the World");
            edges += 1;
        }
    }
    assert!(edges > 30, "only {edges} edges were checked");
}

#[test]
fn every_library_may_be_shipped_in_a_closed_game() {
    const FREE: &str = "MIT MIT-0 Apache-2.0 BSD-2-Clause BSD-3-Clause 0BSD ISC Zlib Unlicense CC0-1.0 Unicode-3.0 OFL-1.1 BSL-1.0 MPL-2.0";
    let is_free = |choices: &str| choices.split([' ', '/', '(', ')']).any(|it| FREE.split(' ').any(|free| free == it));
    for target in ["", " --target wasm32-unknown-unknown"] {
        let tree =
            cargo(&format!("tree --locked -p oriel -e normal,no-proc-macro --prefix none -f {{p}};{{l}}{target}"));
        let unfree =
            Vec::from_iter(tree.lines().filter(|it| !it.split_once(';').unwrap().1.split(" AND ").all(is_free)));
        assert!(unfree.is_empty() && tree.lines().count() > 100, "{unfree:#?}");
    }
}

#[test]
fn a_game_links_no_importer_and_in_a_browser_no_shader_compiler() {
    let crates = |target: &str| -> Vec<String> {
        let tree = cargo(&format!("tree --locked -p oriel -e normal --prefix none{target}"));
        tree.lines().filter_map(|line| line.split(' ').next()).map(String::from).collect()
    };
    let (native, web) = (crates(""), crates(" --target wasm32-unknown-unknown"));
    for linked in [&native, &web] {
        assert!(linked.contains(&"wgpu".into()));
        assert!(!linked.iter().any(|name| ["oriel-cook", "oriel-link", "oriel-shade", "exr"].contains(&name.as_str())));
    }
    assert!(!web.iter().any(|name| ["naga", "winit", "rquickjs"].contains(&name.as_str())));
}
