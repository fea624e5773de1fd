//! The manual's samples: code is compiled, files are cooked, and commands are parsed.
//!
//! `../given` has what the samples take for granted. After its language, a fence may name its sample's file.

use std::{fs, path::Path};

use serde_json::{Value, json};
use walkdir::WalkDir;

use crate::{
    command_line::shell_words,
    support::{command, folder, new_project, new_ts_project, oriel, repository, triangle, write},
};

struct Sample {
    /// Its page and line, as an identifier.
    name: String,
    language: String,
    file: String,
    text: String,
}

fn samples(languages: &[&str]) -> Vec<Sample> {
    let pages = fs::read_dir(repository().join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let mut found = Vec::new();
    for page in pages.chain([repository().join("README.md")]).filter(|path| path.is_file()) {
        let (stem, text) = (page.file_stem().unwrap().to_str().unwrap(), fs::read_to_string(&page).unwrap());
        let mut lines = text.lines().zip(1..);
        while let Some((fence, number)) = lines.find_map(|(line, number)| Some((line.strip_prefix("```")?, number))) {
            let (language, file) = fence.split_once(' ').unwrap_or((fence, ""));
            let text = lines.by_ref().take_while(|(line, _)| *line != "```").map(|(line, _)| format!("{line}\n"));
            let name = format!("{}_{number}", stem.replace('-', "_").to_lowercase());
            found.push(Sample { name, language: language.into(), file: file.into(), text: text.collect() });
        }
    }
    let known = ["rust", "ts", "json", "toml", "wgsl", "sh", "html", "diff", "text", ""];
    assert!(found.iter().all(|it| known.contains(&&*it.language)), "a language has no check");
    found.retain(|it| languages.contains(&&*it.language));
    assert!(found.len() > 10);
    found
}

fn given() -> std::path::PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/given")
}

#[test]
fn rust_compiles() {
    let (project, opening) = (new_project(), fs::read_to_string(given().join("samples.rs")).unwrap());
    let wrap = |it: Sample| format!("fn {}({{ARGUMENTS}}) -> Result<()> {{\n{}Ok(())\n}}\n", it.name, it.text);
    let arguments = opening.split_once("fn given(").unwrap().1.split_once(") {}").unwrap().0;
    let all: String = samples(&["rust"]).into_iter().map(wrap).collect();
    write(project.path(), "src/samples.rs", format!("{opening}{}", all.replace("{ARGUMENTS}", arguments)));
    let main = fs::read_to_string(project.path().join("src/main.rs")).unwrap();
    write(project.path(), "src/main.rs", format!("{main}\nmod samples;\n"));
    oriel(project.path(), &["check"]).value();
}

/// Takes out what names a file, since a scene's samples name many that are not shown.
fn without_files(value: &mut Value) {
    let Some(members) = value.as_object_mut() else { return };
    let is_file = |text: &str| text.rsplit_once('.').is_some_and(|(_, end)| end.starts_with(char::is_lowercase));
    members.retain(|key, value| key == "mesh" || key != "overrides" && !value.as_str().is_some_and(is_file));
    members.get_mut("mesh").into_iter().for_each(|mesh| *mesh = "floor.pack.json#mesh/floor".into());
    members.values_mut().for_each(without_files);
}

/// The path and text of a sample of JSON.
fn json_file(Sample { name, file, text, .. }: Sample) -> (String, String) {
    let whole = if text.starts_with('"') { format!("{{{text}}}") } else { text.replace('…', "") };
    let mut value: Value = serde_json::from_str(&whole).unwrap_or_else(|error| panic!("{name}: {error}"));
    match &*file {
        "" => {
            let mut entities = value.get_mut("entities").map_or(whole.parse().unwrap(), Value::take);
            without_files(&mut entities);
            for other in ["player", "enemy"] {
                entities.as_object_mut().unwrap().entry(other).or_insert(json!({}));
            }
            (format!("assets/{name}.scene.json"), json!({ "format": 1, "entities": entities }).to_string())
        }
        "reply" | "request" | "input.json" | "page/tsconfig.json" => (file, text),
        _ => (format!("assets/{file}"), text),
    }
}

fn script_file(Sample { name, text, .. }: Sample) -> (String, String) {
    let imports = fs::read_to_string(given().join("imports.txt")).unwrap();
    let text = if text.contains("import {") { text } else { imports + &text };
    let path = match &text {
        _ if text.contains("cooker(") => "tools/talk.ts".into(),
        _ if text.starts_with("// assets/") => text.lines().next().unwrap()[3..].into(),
        _ if text.contains("oriel/page") || text.contains("app.mixer") => format!("page/{name}.ts"),
        _ => format!("src/{name}.ts"),
    };
    (path, text)
}

#[cfg(unix)]
#[test]
fn typescript_has_the_right_types_and_files_cook() {
    let project = new_ts_project();
    let root = project.path();
    for file in WalkDir::new(given()).min_depth(2).into_iter().flatten().filter(|it| it.path().is_file()) {
        write(root, file.path().strip_prefix(given()).unwrap().to_str().unwrap(), fs::read(file.path()).unwrap());
    }
    for picture in ["maps/mirror", "maps/bricks-normal", "maps/noise", "hero", "tiles"] {
        write(root, &format!("assets/{picture}.png"), "");
        image::RgbImage::new(128, 128).save(root.join(format!("assets/{picture}.png"))).unwrap();
    }
    fs::copy(repository().join("examples/gallery/assets/films/waves.webm"), root.join("assets/intro.webm")).unwrap();
    write(root, "assets/hero.glb", hero());

    for sample in samples(&["ts", "json", "toml", "wgsl"]) {
        let (path, text) = match &*sample.language {
            "ts" => script_file(sample),
            "json" => json_file(sample),
            "toml" => ("oriel.toml".into(), fs::read_to_string(root.join("oriel.toml")).unwrap() + &sample.text),
            _ => (format!("assets/{}", sample.file), sample.text),
        };
        write(root, &path, text);
    }
    crate::templates::check_types(root);
    oriel(root, &["run", "--no-gpu", "--ticks", "50", "--input", "input.json"]).value();
}

/// A model with the clips that the sample of a graph names.
fn hero() -> String {
    let mut model: Value = triangle(json!({ "name": "Spine" })).parse().unwrap();
    let times = json!({ "bufferView": 0, "componentType": 5126, "count": 1, "type": "SCALAR", "min": [0], "max": [0] });
    let place = json!({ "bufferView": 0, "componentType": 5126, "count": 1, "type": "VEC3" });
    model["accessors"].as_array_mut().unwrap().extend([times, place]);
    let channels = json!([{ "sampler": 0, "target": { "node": 0, "path": "translation" } }]);
    let clip = |name| json!({ "name": name, "channels": channels, "samplers": [{ "input": 1, "output": 2 }] });
    model["animations"] = ["Idle", "Run", "Jump", "Wave"].map(clip).to_vec().into();
    model.to_string()
}

#[test]
fn commands_parse() {
    for Sample { name, text, .. } in samples(&["sh"]) {
        let lines = text.lines().flat_map(|line| line.split(" # ").next().unwrap().split("&&")).map(str::trim);
        for line in lines.filter_map(|line| line.strip_prefix("oriel ")) {
            // With no project, nothing starts. Two levels down, `new ../fox` stays in the folder too.
            let here = folder();
            write(here.path(), "below/empty", "");
            let output = command(&here.path().join("below")).args(shell_words(line)).output().unwrap();
            assert_ne!(output.status.code(), Some(2), "{name}: {line}: {}", String::from_utf8_lossy(&output.stderr));
        }
    }
}
