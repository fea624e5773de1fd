//! The gallery: a scene for each feature of the renderer, drawn with the feature and without it.
//!
//! `gallery.json` has a row for each. `off` lists the keys whose removal, from the scene and from the materials that are
//! named after it, switches the feature off. With `same`, that must not change the picture.

use std::{collections::BTreeMap, env, fs, path::Path};

use oriel::{App, AppSettings, Offscreen, cooked_content};
use serde::Deserialize;
use serde_json::Value;
use tempfile::TempDir;

use crate::support::{Picture, folder, oriel, repository, write};

const TINY: [u32; 2] = [96, 54];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Row {
    caption: String,
    off: Vec<String>,
    #[serde(default)]
    same: bool,
    /// Whether Chromium must agree.
    #[serde(default)]
    web: bool,
    /// How long it is played for, if longer than one tick.
    ticks: Option<u64>,
}

/// A cooked copy of the project, and one renderer for all of its scenes.
struct Gallery {
    project: TempDir,
    renderer: Option<Offscreen>,
}

/// The rows, in the order written. `ORIEL_GALLERY` keeps those whose names hold one of its words.
fn rows() -> Vec<(String, Row)> {
    let text = fs::read_to_string(repository().join("examples/gallery/gallery.json")).unwrap();
    let mut rows = Vec::from_iter(serde_json::from_str::<BTreeMap<String, Row>>(&text).unwrap());
    let wanted = env::var("ORIEL_GALLERY").unwrap_or_default();
    rows.retain(|(name, _)| wanted.split(',').any(|word| name.contains(word)));
    rows.sort_by_key(|(name, _)| text.find(&format!("\"{name}\":")));
    rows
}

fn remove(value: &mut Value, keys: &[String]) {
    if let Value::Object(members) = value {
        members.retain(|key, _| !keys.contains(key));
        members.values_mut().for_each(|member| remove(member, keys));
    }
}

/// Writes `off-NAME.scene.json`, and the materials that go with it.
fn write_without(assets: &Path, name: &str, keys: &[String]) {
    let materials =
        fs::read_dir(assets.join("materials")).unwrap().map(|it| it.unwrap().file_name().into_string().unwrap());
    let own: Vec<_> = materials.filter(|it| it.starts_with(name) && it.ends_with(".material.json")).collect();
    let files = own.iter().map(|file| ("materials/", file.clone())).chain([("", format!("{name}.scene.json"))]);
    for (folder, file) in files {
        let text = fs::read_to_string(assets.join(folder).join(&file)).unwrap();
        let renamed =
            |text: String, it: &String| text.replace(&format!("materials/{it}"), &format!("materials/off-{name}-{it}"));
        let mut value = serde_json::from_str(&own.iter().fold(text, renamed)).unwrap();
        remove(&mut value, keys);
        let path = if folder.is_empty() { format!("off-{file}") } else { format!("{folder}off-{name}-{file}") };
        write(assets, &path, value.to_string());
    }
}

/// A copy of the project, with no cache.
pub fn copy() -> TempDir {
    let (project, source) = (folder(), repository().join("examples/gallery"));
    for entry in walkdir::WalkDir::new(&source).into_iter().filter_entry(|it| it.file_name() != ".oriel") {
        let path = entry.unwrap().into_path();
        if path.is_file() {
            write(project.path(), path.strip_prefix(&source).unwrap().to_str().unwrap(), fs::read(&path).unwrap());
        }
    }
    project
}

impl Gallery {
    fn new(rows: &[(String, Row)]) -> Self {
        let project = copy();
        rows.iter().for_each(|(name, row)| write_without(&project.path().join("assets"), name, &row.off));
        oriel(project.path(), &["cook"]).value();
        Self { project, renderer: None }
    }

    fn draw(&mut self, name: &str, row: &Row, size: [u32; 2]) -> Picture {
        let settings = AppSettings::default().with_content(cooked_content(self.project.path()).unwrap());
        let settings = settings.with_scene(format!("{name}.scene.json")).with_viewport(size);
        let mut app = App::with_settings(settings, |_| Ok(())).unwrap();
        let renderer = self.renderer.get_or_insert_with(|| Offscreen::new(&mut app).unwrap());
        let mut draw_after = |ticks: u64| {
            (0..ticks).for_each(|_| app.step_frame().unwrap());
            renderer.draw(&mut app).unwrap_or_else(|error| panic!("{name}: {error}"))
        };
        let first = draw_after(1);
        let last = row.ticks.map_or(first, |ticks| draw_after(ticks - 1));
        assert_eq!(app.take_errors(), [], "{name}");
        Picture { size, pixels: last.rgba.as_chunks().0.to_vec() }
    }
}

/// The share of pixels that differ by more than eight steps.
fn unlike(one: &Picture, other: &Picture) -> f64 {
    let differs = |(a, b): &(&[u8; 4], &[u8; 4])| a.iter().zip(*b).any(|(a, b)| a.abs_diff(*b) > 8);
    one.pixels.iter().zip(&other.pixels).filter(differs).count() as f64 / one.pixels.len() as f64
}

#[test]
fn each_picture_changes_when_its_feature_is_switched_off() {
    let rows = rows();
    let mut gallery = Gallery::new(&rows);
    let wrong = rows.iter().filter_map(|(name, row)| {
        let share = unlike(&gallery.draw(name, row, TINY), &gallery.draw(&format!("off-{name}"), row, TINY));
        ((share < 0.004) != row.same).then(|| format!("{name}: {share} of its pixels differ"))
    });
    assert_eq!(wrong.collect::<Vec<_>>(), [""; 0]);
}

#[cfg(unix)]
#[test]
fn chromium_draws_what_native_does() {
    let rows = Vec::from_iter(rows().into_iter().filter(|(_, row)| row.web));
    let mut gallery = Gallery::new(&rows);
    for (name, row) in &rows {
        let (ticks, [width, height]) = (row.ticks.unwrap_or(1), TINY);
        let line = format!(
            "run --web --headless --shot web.png --scene {name}.scene.json --size {width}x{height} --ticks {ticks}"
        );
        oriel(gallery.project.path(), &Vec::from_iter(line.split(' '))).value();
        let web = Picture::read(&gallery.project.path().join("web.png"));
        let [with, without] = [name, &format!("off-{name}")].map(|name| unlike(&web, &gallery.draw(name, row, TINY)));
        assert!(with < 0.03 && (row.same || with < without / 2.0), "{name}: {with} differ, and {without} with it off");
    }
}

#[test]
fn the_page_shows_every_scene() {
    let (rows, docs) = (rows(), repository().join("docs"));
    if env::var_os("ORIEL_WRITE_GALLERY").is_some() {
        let mut gallery = Gallery::new(&[]);
        fs::create_dir_all(docs.join("images/gallery")).unwrap();
        for (name, row) in &rows {
            // Drawn at twice its size, as a fine display would show it.
            let Picture { size: [width, height], pixels } = gallery.draw(name, row, [768, 432]);
            let whole = image::DynamicImage::from(image::RgbaImage::from_raw(width, height, pixels.concat()).unwrap());
            let small = whole.resize(width / 2, height / 2, image::imageops::FilterType::Triangle).into_rgb8();
            let file = fs::File::create(docs.join(format!("images/gallery/{name}.jpg"))).unwrap();
            small.write_with_encoder(image::codecs::jpeg::JpegEncoder::new_with_quality(file, 85)).unwrap();
        }
    }
    if env::var_os("ORIEL_GALLERY").is_none() {
        let cell = |(name, Row { caption, .. }): &(String, Row)| {
            let scene = format!("../examples/gallery/assets/{name}.scene.json");
            format!("| ![](images/gallery/{name}.jpg)<br>[`{name}`]({scene}): {caption} ")
        };
        let lines = rows.chunks(2).map(|pair| String::from_iter(pair.iter().map(cell)) + "|\n");
        crate::docs::check("gallery.md", &format!("\n| | |\n|---|---|\n{}", String::from_iter(lines)));
        for (name, _) in &rows {
            assert!(
                docs.join(format!("images/gallery/{name}.jpg")).exists(),
                "{name} has no picture: run `./x gallery`"
            );
        }
    }
}
