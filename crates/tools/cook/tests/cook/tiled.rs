//! Tiled maps that the tests make.

use std::io::Write;

use oriel_assets::{LayerContent, ObjectShape, Texture, Tilemap, Tileset};
use oriel_core::{Code, json, math::vec2};

use crate::support::*;

pub const TMX: &str = r##"<?xml version="1.0"?>
<map orientation="orthogonal" width="2" height="1" tilewidth="1" tileheight="1">
 <tileset firstgid="1" name="Ground" tilewidth="1" tileheight="1"><image source="t.png" trans="ff00ff" width="2" height="1"/><wangsets><wangset name="Shore" type="corner"><wangcolor name="Sand" probability="0.5"/><wangtile tileid="1" wangid="0,1,0,0,0,1,0,0"/></wangset></wangsets></tileset>
 <group name="7" opacity="0.5">
  <layer name="Floor" width="2" height="1"><data encoding="csv">1,2147483650</data></layer>
 </group>
 <objectgroup visible="0">
  <object id="1" type="Wall" x="0.333333"><properties><property name="hp" type="int" value="3"/></properties><polygon points="0,0 1,2"/></object>
  <object id="2"><text bold="1">Hi</text></object>
 </objectgroup>
</map>"##;

pub const TMJ: &str = r##"{ "type": "map", "tiledversion": "1.11", "orientation": "orthogonal", "width": 2, "height": 1, "tilewidth": 1, "tileheight": 1,
 "tilesets": [{ "firstgid": 1, "name": "Ground", "tilewidth": 1, "tileheight": 1, "image": "t.png", "transparentcolor": "#ff00ff", "columns": 2, "tilecount": 2,
  "wangsets": [{ "name": "Shore", "type": "corner", "colors": [{ "name": "Sand", "probability": 0.5 }], "wangtiles": [{ "tileid": 1, "wangid": [0, 1, 0, 0, 0, 1, 0, 0] }] }] }],
 "layers": [
  { "type": "group", "name": "7", "opacity": 0.5, "layers": [{ "type": "tilelayer", "name": "Floor", "width": 2, "height": 1, "data": [1, 2147483650] }] },
  { "type": "objectgroup", "visible": false, "objects": [
   { "id": 1, "type": "Wall", "x": 0.333333333333, "properties": [{ "name": "hp", "type": "int", "value": 3 }], "polygon": [{ "x": 0, "y": 0 }, { "x": 1, "y": 2 }] },
   { "id": 2, "text": { "text": "Hi", "bold": true } }] }] }"##;

fn cooked(name: &str, text: &str) -> Output {
    let project = Project::new();
    project.write(&format!("{name}.meta.json"), r#"{ "id": "0f8fad5b-d9cb-469f-a165-70867728950e" }"#);
    Output::of(&project.write("t.png", png(2, &[[255, 0, 255, 255], [255; 4]])).write(name, text).file(name)).unwrap()
}

#[test]
fn a_map_is_the_same_in_xml_and_json() {
    let (xml, json) = (cooked("m.tmx", TMX), cooked("m.json", TMJ));
    let map: Tilemap = xml.load("#map");
    assert_eq!(map, json.load("#map"));
    assert_eq!(xml.load::<Tileset>("#tileset/Ground"), json.load("#tileset/Ground"));
    assert_eq!(xml.load::<Texture>("#texture/t.png").data[..8], [255, 0, 255, 0, 255, 255, 255, 255]);
    let shore = xml.load::<Tileset>("#tileset/Ground").wang_sets.remove(0);
    assert_eq!(
        (shore.matches, shore.terrains[0].1, shore.tiles[0]),
        ([false, true], 0.5, (1, [0, 1, 0, 0, 0, 1, 0, 0]))
    );
    let [group, floor, things] = &map.layers[..] else { panic!("{map:?}") };
    assert_eq!((group.tags.name.as_str(), group.tint.a, floor.group, things.visible), ("7", 0.5, Some(0), false));
    let (LayerContent::Tiles(chunks), LayerContent::Objects(objects)) = (&floor.content, &things.content) else {
        panic!()
    };
    assert_eq!(map.tile(chunks[0].cells[1]), Some((map.tilesets[0].1, 1)));
    assert_eq!((objects[0].tags.class.as_str(), &objects[0].tags.properties["hp"]), ("Wall", &json!(3)));
    assert_eq!(objects[0].shape, ObjectShape::Polygon(vec![vec2(0.0, 0.0), vec2(1.0, 2.0)]));
}

#[test]
fn a_template_brings_its_tileset_from_its_own_folder() {
    let project = Project::new();
    project.write("t.png", png(1, &[[0; 4]])).write("kit/crate.png", png(1, &[[0; 4]]));
    project.write("kit/props.tsx", r#"<tileset name="Props" tilewidth="1" tileheight="1"><tile id="4"><image source="crate.png"/></tile></tileset>"#);
    project.write(
        "kit/crate.tx",
        r#"<template><tileset firstgid="1" source="props.tsx"/><object name="Crate" gid="5" width="3"/></template>"#,
    );
    let report = project
        .write(
            "m.tmx",
            TMX.replace(r#"<object id="2"><text bold="1">Hi</text>"#, r#"<object template="kit/crate.tx" height="2">"#),
        )
        .cook();
    assert_eq!((report.problems, report.warnings), (vec![], vec![]));
    let map: Tilemap = project.output().load("#map");
    let LayerContent::Objects(objects) = &map.layers[2].content else { panic!() };
    let ObjectShape::Tile(cell) = objects[1].shape else { panic!() };
    assert_eq!((map.tile(cell), objects[1].size), (Some((map.tilesets[1].1, 4)), vec2(3.0, 2.0)));
}

#[test]
fn a_bad_map_is_refused_at_its_line() {
    let mut bomb = flate2::write::ZlibEncoder::new(Vec::new(), Default::default());
    bomb.write_all(&vec![0; 1 << 20]).unwrap();
    let bomb = format!(r#""base64" compression="zlib">{}"#, data_encoding::BASE64.encode(&bomb.finish().unwrap()));
    let cases = [
        ("1,2147483650", "1", Code::FileMalformed, 5),
        (r#""csv">1,2147483650"#, bomb.as_str(), Code::FileMalformed, 5),
        (r#""Floor" width="2""#, r#""Floor" width="2000000000""#, Code::LimitExceeded, 5),
        (r#"name="Ground""#, r#"source="gone.tsx""#, Code::ReferenceMissing, 3),
        ("</group>", "</grope>", Code::FileMalformed, 6),
    ];
    for (old, new, code, line) in cases {
        let error = refusal("m.tmx", TMX.replace(old, new));
        assert_eq!((&error.code, &error.detail["line"]), (&code, &json!(line)), "{error}");
    }
    for level in ["<group>", r#"<group name="/>">"#, "<group><!-- </ -->"] {
        assert_eq!(refusal("m.tmx", level.repeat(100_000)).code, Code::LimitExceeded, "{level}");
    }
}
