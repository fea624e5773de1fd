//! Packs, when they are cooked and when a game generates them.

use std::collections::BTreeMap;

use oriel_assets::{AnimationClip, Audio, Catalog, Material, Mesh, Registry, Scene, Skeleton, TexelFormat, Texture};
use oriel_cook::{move_source, prepare_pack};
use oriel_core::{Code, Guid, Value, json, math::Vec3};
use oriel_pack::Packs;

use crate::{
    mutation::{Random, damage},
    scenes::scene,
    support::*,
};

const TOWER: &str = "import { box, pack, sound, texture } from 'oriel/pack';
import { STOREY } from './sizes.ts';
export default pack({ floors: 2, paint: '#ff0000' }, ({ floors, paint }) => ({
  meshes: { walls: box(1, floors * STOREY, 1 + Math.random()).withMaterial('#material/paint') },
  materials: { paint: { baseColor: paint, baseColorMap: '#texture/bricks' } },
  textures: { bricks: texture(2, 2, (u) => [Math.floor(u * 2), 0, 0]), glow: { width: 1, height: 1, texels: Float32Array.of(9, 0, 0, 1) } },
  sounds: { bell: sound(0.01, (time) => Math.sin(time * 2000)) },
  clips: { rise: { channels: [{ entity: 'walls', property: 'position', times: [0, 2], values: [[0, 0, 0], [0, 1, 0]] }] } },
  scenes: { tower: { entities: { walls: { parent: 'base', MeshRenderer: { mesh: '#mesh/walls' } }, base: { Transform: { position: [1, 2, 3] } } } } },
}));";

pub const FLAG: &str = r##"{ "format": 1, "parameters": { "color": "#0000ff", "top": 1 }, // A flag.
  "meshes": { "cloth": { "positions": [0, 0, 0, 1, 0, 0, 0, { "$parameter": "top" }, 0], "uv0": [[0, 0], [1, 0], [0, 1]], "material": "#material/dark" } },
  "materials": { "dark": { "parent": "#material/cloth", "roughness": 1 }, "cloth": { "baseColorMap": "#texture/dye" } },
  "textures": { "dye": { "width": 2, "height": 1, "texels": [{ "$parameter": "color" }, "#ffffff80"] } },
  "sounds": { "flap": { "samples": [0, 1], "channels": 2, "sampleRate": 8000 } },
  "scenes": { "main": { "entities": { "a": { "MeshRenderer": { "mesh": "#mesh/cloth" } } } } },
  "clips": { "wave": { "channels": [{ "entity": "a", "property": "scale", "times": [0], "values": [1, 1, 2] }] } }, }"##;

fn towers() -> Project {
    let project = Project::new();
    project.write("sizes.ts", "export const STOREY: number = 3;").write("tower.pack.ts", TOWER);
    project
}

fn size(output: &Output, mesh: &str) -> Vec3 {
    output.load::<Mesh>(mesh).bounds().map(|(min, max)| max - min).unwrap()
}

fn guids(output: &Output) -> Vec<Guid> {
    output.catalog.rows().map(|row| row.guid).collect()
}

pub fn packs(registry: &mut Registry) -> Packs<'_> {
    let schemas = schemas().builtin.into_iter().map(|schema| (schema.name.clone(), schema));
    Packs::new(registry, BTreeMap::from_iter(schemas), oriel_script::run_pack)
}

#[test]
fn a_script_yields_every_kind_and_keeps_its_guids_through_edits() {
    let project = towers();
    let output = project.cooked();
    assert_eq!((output.main().kind.as_str(), &output.main().facts["triangles"]), ("scene", &json!(12)));
    assert_eq!(output.load::<Scene>("tower.pack.ts"), output.load("#scene/tower"));
    assert_eq!(output.main().facts["bounds"]["min"].as_array().unwrap()[..2], [0.5, -1.0]);
    assert_eq!(output.row("#mesh/walls").dependencies, [output.row("#material/paint").guid]);
    assert_eq!(output.load::<Material>("#material/paint").numbers("baseColor"), [1.0, 0.0, 0.0, 1.0]);
    assert_eq!(output.load::<Texture>("#texture/bricks").data[..8], [0, 0, 0, 255, 255, 0, 0, 255]);
    assert_eq!(output.load::<Texture>("#texture/glow").format, TexelFormat::Rgba16Float);
    let bell: Audio = output.load("#sound/bell");
    assert_eq!((bell.frames, &cook_one("bell.wav", &bell.data).unwrap().load("bell.wav")), (480, &bell));
    let (clip, skeleton) = (output.load::<AnimationClip>("#clip/rise"), output.load::<Skeleton>("#skeleton/tower"));
    assert_eq!((clip.duration, skeleton.joints[clip.channels[0].joint as usize].name.as_str()), (2.0, "walls"));
    assert_eq!(skeleton.joints[0].position, Vec3::new(1.0, 2.0, 3.0));

    assert_eq!((size(&output, "#mesh/walls").y, project.counts()), (6.0, (0, 1)));
    let edited = project.write("sizes.ts", "export const STOREY = 4;").cooked();
    assert_eq!((size(&edited, "#mesh/walls").y, guids(&edited)), (8.0, guids(&output)));
}

#[test]
fn an_instance_changes_parameters_and_follows_its_pack() {
    let project = towers();
    project.write("a/tall.pack.json", r#"{ "format": 1, "pack": "tower.pack.ts", "parameters": { "floors": 5 } }"#);
    project.write("a/blue.pack.json", r##"{ "pack": "a/tall.pack.json", "parameters": { "paint": "#0000ff" } }"##);
    project
        .write("flag.pack.json", FLAG)
        .write("big.pack.json", r#"{ "pack": "flag.pack.json", "parameters": { "top": 7 } }"#);
    let output = project
        .write("a.scene.json", scene(r#""a": { "MeshRenderer": { "mesh": "big.pack.json#mesh/cloth" } }"#))
        .cooked();
    let depth = size(&output, "tower.pack.ts#mesh/walls").z;
    assert_eq!(size(&output, "blue.pack.json#mesh/walls"), Vec3::new(1.0, 15.0, depth), "`Math.random` is the same");
    assert_eq!(output.load::<Material>("blue.pack.json#material/paint").numbers("baseColor"), [0.0, 0.0, 1.0, 1.0]);
    assert_eq!(size(&output, "big.pack.json#mesh/cloth").y, 7.0);
    assert_eq!(project.write("sizes.ts", "export const STOREY = 1;").counts(), (3, 3));
    assert_eq!(size(&project.output(), "blue.pack.json#mesh/walls").y, 5.0);

    let by_guid =
        format!(r#""a": {{ "MeshRenderer": {{ "mesh": "{}" }} }}"#, output.row("flag.pack.json#mesh/cloth").guid);
    assert_eq!(project.write("a.scene.json", scene(&by_guid)).counts(), (1, 5));
    let mv = |from, to| move_source(&project.root(), from, to, schemas());
    assert_eq!(mv("flag.pack.json", "b/").unwrap(), ["big.pack.json"]);
    assert_eq!(mv("tower.pack.ts", "b/").unwrap_err().code, Code::MoveRefused, "it would lose `./sizes.ts`");
    let ring = project.write("a/tall.pack.json", r#"{ "pack": "a/blue.pack.json" }"#).cook().problems;
    assert!(!ring.is_empty() && ring.iter().all(|problem| problem.code == Code::AssetCycle), "{ring:?}");
}

#[test]
fn a_mesh_names_its_levels_of_detail() {
    let part = r#"{ "positions": [0, 0, 0, 1, 0, 0, 0, 1, 0] }"#;
    let lods = r##"[{ "mesh": "#mesh/far", "coverage": 0.2 }]"##;
    let pack = format!(r#"{{ "meshes": {{ "far": {part}, "near": {{ "parts": [{part}], "lods": {lods} }} }} }}"#);
    let output = cook_one("a.pack.json", pack.clone()).unwrap();
    let near = output.load::<Mesh>("#mesh/near");
    assert_eq!(
        (near.lods[0].mesh.guid(), near.lods[0].coverage, near.hysteresis),
        (output.row("#mesh/far").guid, 0.2, 0.1)
    );
    assert_eq!(refusal("a.pack.json", pack.replace("0.2", "0")).code, Code::InvalidValue);
    assert_eq!(refusal("a.pack.json", pack.replace("#mesh/far", "#mesh/fur")).code, Code::AssetNotFound);
}

#[test]
fn a_mistake_in_data_has_a_code_and_a_line() {
    for (old, new, code, line) in [
        ("\"top\" }", "\"tip\" }", Code::UnknownField, 2),
        ("0, 1, 0, 0, 0,", "0, 1, 0, 0,", Code::InvalidValue, 2),
        ("\"uv0\"", "\"indices\": [0, 1, 3], \"uv0\"", Code::InvalidValue, 2),
        ("#material/dark", "#material/drak", Code::AssetNotFound, 2),
        ("#material/cloth", "#material/dark", Code::InvalidValue, 3),
        ("baseColorMap", "normalMap", Code::InvalidValue, 3),
        ("#texture/dye", "#mesh/cloth", Code::AssetWrongKind, 3),
        ("\"width\": 2", "\"width\": 3", Code::InvalidValue, 4),
        ("[0, 1], \"channels", "[0], \"channels", Code::InvalidValue, 5),
        ("MeshRenderer", "MeshRender", Code::UnknownComponent, 6),
        ("\"entity\": \"a\"", "\"entity\": \"b\"", Code::UnknownSceneKey, 7),
    ] {
        let error = refusal("a.pack.json", FLAG.replace(old, new));
        assert_eq!((&error.code, &error.detail["line"]), (&code, &json!(line)), "{error}");
    }
    for (changes, code) in [(r#"{ "flors": 1 }"#, Code::UnknownField), (r#"{ "floors": "2" }"#, Code::InvalidValue)] {
        let instance = format!(r#"{{ "pack": "tower.pack.ts", "parameters": {changes} }}"#);
        assert_eq!(towers().write("a.pack.json", instance).problem().code, code);
    }
}

#[test]
fn a_pack_reaches_nothing_outside_and_a_broken_one_keeps_its_last_good_version() {
    let project = towers();
    let before = guids(&project.cooked());
    let with = |code: &str| TOWER.replace("floors * STOREY", code);
    for (code, expected) in [
        ("fetch('x')", Code::ScriptThrew),
        ("require('fs')", Code::ScriptThrew),
        ("NaN", Code::InvalidValue),
        ("new Uint8Array(1e9).length", Code::ScriptOutOfMemory),
    ] {
        let error = project.write("tower.pack.ts", with(code)).problem();
        assert_eq!((&error.code, &error.detail["file"]), (&expected, &json!("assets/tower.pack.ts")), "{error}");
    }
    assert_eq!(
        project.write("tower.pack.ts", format!("import 'node:fs';{TOWER}")).problem().code,
        Code::ModuleNotFound
    );
    assert!(project.write("tower.pack.ts", "export default {};").problem().to_string().contains("pack(…)"));
    assert_eq!(guids(&project.output()), before);
}

#[test]
fn a_script_cooks_a_games_own_kind_under_its_limits() {
    let project = Project::new();
    let cooker =
        |body: &str| format!("import {{ cooker }} from 'oriel/pack';\nexport default cooker((source) => {body});");
    let manifest = "[kinds.words]\nendings = ['.txt']\nscript = 'tools/words.ts'\n";
    project.write("../oriel.toml", manifest).write("a.txt", "\u{feff}é 字");
    let cooked = |body| project.write("../tools/words.ts", cooker(body)).cooked();
    let output = cooked("[source.path, ...source.text().split(' ')]");
    assert_eq!((output.bytes(output.main()), project.counts()), (r#"["a.txt","é","字"]"#.into(), (0, 1)));
    let output = cooked("source.bytes.subarray(0, 2)");
    assert_eq!(output.bytes(output.main()), [0xef, 0xbb]);
    let error = project.write("../tools/words.ts", cooker("{ throw new Error('no'); }")).problem();
    assert_eq!(
        (&error.code, &error.detail["file"], &error.detail["line"]),
        (&Code::ScriptThrew, &json!("tools/words.ts"), &json!(2))
    );
    project
        .write("../tools/words.ts", cooker("{ for (;;); }"))
        .write("../oriel.toml", format!("{manifest}seconds = 0.05"));
    assert_eq!(
        (project.problem().code.clone(), project.output().main().digest),
        (Code::ScriptTimeout, output.main().digest)
    );
}

#[test]
fn a_game_generates_the_bytes_that_cooking_does() {
    let project = towers();
    let output =
        project.write("tall.pack.json", r#"{ "pack": "tower.pack.ts", "parameters": { "floors": 5 } }"#).cooked();
    let (mut registry, text) =
        (Registry::new(output.catalog.clone()), prepare_pack(&project.file("tower.pack.ts"), &project.root()).unwrap());
    assert_eq!(
        packs(&mut registry).generate("tower.pack.ts", "a", Value::Null).unwrap_err().code,
        Code::AssetNotLoaded
    );
    assert_eq!(packs(&mut registry).admit("tower", &text).unwrap().parameters["floors"], 2);
    let instance = packs(&mut registry).generate("tower", "tall", json!({ "floors": 5 })).unwrap();
    assert_eq!(registry.find::<Scene>("tall").unwrap().guid(), instance.guid);
    let row = |path: &str| registry.catalog().find(path).unwrap();
    for key in ["texture/bricks", "sound/bell", "skeleton/tower"] {
        assert_eq!(row(&format!("tall#{key}")).digest, row(&format!("tall.pack.json#{key}")).digest, "{key}");
    }
    let mesh: Mesh = oriel_assets::Cooked::decode(registry.packed(instance.assets["mesh/walls"]).unwrap(), "").unwrap();
    assert_eq!(mesh.parts[0].positions, output.load::<Mesh>("tall.pack.json#mesh/walls").parts[0].positions);
}

#[test]
fn preparing_checks_a_pack_and_runs_none_of_it() {
    let project = towers();
    let prepare =
        |code: &str| prepare_pack(&project.write("tower.pack.ts", code).file("tower.pack.ts"), &project.root());
    assert_eq!(prepare("const a: = 1;").unwrap_err().code, Code::InvalidScript);
    assert_eq!(prepare("export const a = 1;").unwrap_err().code, Code::FileMalformed);
    let text = prepare(&format!("{TOWER}\nthrow new Error('ran' as string);")).unwrap();
    assert!(!text.contains("as string"));
    let error = packs(&mut Registry::default()).admit("tower", &text).unwrap_err();
    assert_eq!((&error.detail["file"], &error.detail["line"]), (&json!("assets/tower.pack.ts"), &json!(11)));
    assert!(packs(&mut Registry::default()).admit("tower", TOWER).unwrap_err().hint.contains("prepare"));
}

/// Two flags, and a scene that shows the first.
fn flags(registry: &mut Registry) {
    let mut packs = packs(registry);
    packs.admit("flag", FLAG).unwrap();
    packs
        .admit("pole", &format!(r#"{{ "scenes": {{ "a": {} }} }}"#, r#"{ "entities": { "a": { "scene": "red" } } }"#))
        .unwrap();
    for (pack, name, changes) in
        [("flag", "red", json!({ "color": "#ff0000" })), ("flag", "blue", json!({})), ("pole", "hill", json!({}))]
    {
        packs.generate(pack, name, changes).unwrap();
    }
}

#[test]
fn instances_join_the_catalog_and_leave_it_whole_or_not_at_all() {
    let mut registry = Registry::new(Project::new().write("t.png", png(1, &[[0; 4]])).cooked().catalog);
    flags(&mut registry);
    let before = registry.catalog().clone();
    let mut packs = packs(&mut registry);
    let refusals = [
        (packs.withdraw("red").unwrap_err(), Code::PackInUse),
        (packs.withdraw("t.png").unwrap_err(), Code::PackNotFound),
        (packs.generate("flga", "a", Value::Null).unwrap_err(), Code::PackNotFound),
        (packs.generate("flag", "red", json!({ "color": "red" })).unwrap_err(), Code::InvalidValue),
        (packs.generate("flag", "t.png", Value::Null).unwrap_err(), Code::InvalidValue),
        (packs.generate("flag", "pole", Value::Null).unwrap_err(), Code::InvalidValue),
    ];
    refusals.iter().for_each(|(error, code)| assert_eq!(&error.code, code, "{error}"));
    assert_eq!(registry.catalog(), &before);
    for name in ["hill", "red", "blue", "flag", "pole"] {
        self::packs(&mut registry).withdraw(name).unwrap();
    }
    assert_eq!(registry.catalog().rows().count(), 1);
}

#[test]
fn a_snapshot_brings_all_that_it_needs_and_a_damaged_one_changes_nothing() {
    let (mut first, mut second) = (Registry::default(), Registry::default());
    flags(&mut first);
    let (all, hill) = (packs(&mut first).export(&[]).unwrap(), packs(&mut first).export(&["hill".into()]).unwrap());
    let mut refused = 0;
    for seed in 0..200 {
        let (mut bytes, mut registry) = (hill.clone(), Registry::default());
        damage(&mut bytes, &mut Random(seed));
        if packs(&mut registry).restore(&bytes).is_err() {
            assert_eq!(registry.catalog(), &Catalog::default(), "{seed}");
            refused += 1;
        }
    }
    assert!(refused > 100, "{refused}");
    let restored = packs(&mut second).restore(&hill).unwrap();
    assert_eq!(Vec::from_iter(restored.iter().map(|entry| entry.name.as_str())), ["hill", "red"]);
    packs(&mut second).restore(&all).unwrap();
    assert_eq!((second.catalog().clone(), packs(&mut second).export(&[]).unwrap()), (first.catalog().clone(), all));
}
