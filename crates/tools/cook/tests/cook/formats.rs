//! OBJ, FBX, IES and WAV files that the tests make.

use oriel_assets::{Audio, IesProfile, Material, Mesh, Texture, Topology};
use oriel_core::{
    Code, json,
    math::{Vec3, vec2},
};

use crate::support::*;

pub const OBJ: &str = "mtllib my looks.mtl\no Tile\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\nvt 1 0.25\n\
    usemtl Glass\nf 1/1 2/2 3/2 4/1\nusemtl Wood\nf -4/1 -3/1 -2/1\nl 1 2\n";

#[test]
fn a_reference_finds_its_file_however_its_accents_are_composed() {
    let project = Project::new();
    project.write("caf\u{e9}.png", png(1, &[[9; 4]])).write("m.obj", OBJ);
    let report = project.write("my looks.mtl", "newmtl Glass\nnewmtl Wood\nmap_Kd CAFE\u{301}.png\n").cook();
    assert_eq!((report.problems, report.warnings), (vec![], vec![]));
}

#[test]
fn an_obj_has_a_part_for_each_material_and_topology() {
    let project = Project::new();
    project.write(
        "my looks.mtl",
        "\u{feff}newmtl Glass\r\nKd 1 0 0\r\nd 0.5\r\nnewmtl Wood\r\nmap_Kd C:\\maps\\wood grain.png\r\n",
    );
    let output = project
        .write("wood grain.png", png(1, &[[9; 4]]))
        .write("m.OBJ", format!("\u{feff}{}", OBJ.replace('\n', "\r\n")))
        .cooked();
    let parts = output.load::<Mesh>("#mesh/Tile").parts;
    let summary = Vec::from_iter(parts.iter().map(|part| (part.slot.as_str(), part.topology, part.indices.len())));
    assert_eq!(
        summary,
        [("Glass", Topology::Triangles, 6), ("Wood", Topology::Triangles, 3), ("Wood", Topology::Lines, 2)]
    );
    assert!(parts[0].uv0.contains(&vec2(1.0, 0.75)) && parts[0].normals[0] == Vec3::Z);
    let glass: Material = output.load("#material/Glass");
    assert_eq!(glass.numbers("baseColor"), [1.0, 0.0, 0.0, 0.5]);
    assert_eq!(output.row("#material/Glass").facts["passes"][0]["blend"], "blend");
    assert_eq!(output.row("#material/Wood").dependencies, [output.row("#texture/wood grain.png").guid]);
}

#[test]
fn a_map_with_options_and_spaces_is_found_in_files_with_bare_carriage_returns() {
    let project = Project::new();
    project
        .write("my looks.mtl", "newmtl Wood\rmap_Bump -bm 1.5 my bump.png\r")
        .write("my bump.png", png(1, &[[9; 4]]));
    let output = project.write("m.obj", OBJ.replace('\n', "\r")).cooked();
    assert_eq!(
        (output.row("#material/Wood").dependencies.len(), &output.row("m.obj").facts["triangles"]),
        (1, &json!(3))
    );
}

#[test]
fn a_missing_material_library_is_a_warning_and_a_bad_obj_an_error() {
    assert_eq!(cook_one("m.obj", OBJ).unwrap().main().origin.diagnostics[0].detail["reference"], "my looks.mtl");
    for text in ["", "<!doctype html>", "v 0 0 0\nf 1 2 9\n", "v 0,5 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"] {
        assert_eq!(refusal("m.obj", text).code, Code::FileMalformed, "{text}");
    }
}

#[test]
fn an_obj_with_a_decimal_comma_is_refused_at_its_line() {
    assert_eq!(refusal("m.obj", OBJ.replace("v 1 1 0", "v 1,5 1 0")).detail["line"], 5);
}

#[test]
fn separate_maps_for_metal_and_roughness_are_packed_and_no_opacity_is_opaque() {
    let project = Project::new();
    project.write("r.png", png(2, &[[10; 4], [20; 4]])).write("m.png", png(1, &[[30; 4]]));
    let output =
        project.write("my looks.mtl", "newmtl Glass\nd 0\nmap_Pr r.png\nmap_Pm m.png\n").write("m.obj", OBJ).cooked();
    assert_eq!(output.load::<Texture>("#texture/r.png@linear").data[..8], [255, 10, 30, 255, 255, 20, 30, 255]);
    let glass: Material = output.load("#material/Glass");
    assert_eq!([glass.numbers("metallic"), glass.numbers("roughness")], [[1.0]; 2]);
    assert_eq!(output.row("#material/Glass").facts["passes"][0]["blend"], "opaque");
    assert_eq!(output.row("m.obj").origin.diagnostics[0].code, Code::FeatureUnsupported);
}

/// Centimetres with Z up, and a LOD group of two triangles that switches at a fifth of the screen.
pub const FBX: &str = r#"; FBX 7.4.0 project file
FBXHeaderExtension: { FBXVersion: 7400 }
GlobalSettings: { Properties70: {
  P: "UpAxis", "int", "Integer", "",2
  P: "FrontAxis", "int", "Integer", "",1
  P: "FrontAxisSign", "int", "Integer", "",-1
  P: "CoordAxis", "int", "Integer", "",0
  P: "UnitScaleFactor", "double", "Number", "",1
} }
Objects: {
  NodeAttribute: 1, "NodeAttribute::", "LodGroup" { Properties70: {
    P: "ThresholdsUsedAsPercentage", "bool", "", "",1
    P: "Thresholds|Level0", "Number", "", "",20
  } }
  Model: 2, "Model::Group", "LodGroup" { }
  Model: 3, "Model::Near", "Mesh" { }
  Model: 4, "Model::Far", "Mesh" { }
  Geometry: 5, "Geometry::", "Mesh" { Vertices: *9 { a: 0,0,0,100,0,0,0,0,200 } PolygonVertexIndex: *3 { a: 0,1,-3 } }
  Geometry: 6, "Geometry::", "Mesh" { Vertices: *9 { a: 0,0,0,900,0,0,0,0,900 } PolygonVertexIndex: *3 { a: 0,1,-3 } }
}
Connections: {
  C: "OO",2,0
  C: "OO",1,2
  C: "OO",3,2
  C: "OO",4,2
  C: "OO",5,3
  C: "OO",6,4
}
"#;

#[test]
fn an_fbx_comes_out_in_metres_with_y_up_and_its_lod_group_joined() {
    let output = cook_one("m.fbx", FBX).unwrap();
    let points = output.points();
    assert!(
        points.len() == 3
            && [Vec3::X, Vec3::Y * 2.0].iter().all(|&corner| points.iter().any(|it| it.distance(corner) < 1e-5)),
        "{points:?}"
    );
    let lod = output.load::<Mesh>("#mesh/Near").lods[0];
    assert_eq!(
        (lod.mesh.guid(), lod.coverage, &output.main().facts["triangles"]),
        (output.row("#mesh/Far").guid, 0.2, &json!(1))
    );
    assert_eq!(refusal("m.fbx", &FBX[..FBX.len() * 2 / 3]).code, Code::FileMalformed);
}

pub const IES: &str = "IESNA:LM-63-2002\n[MANUFAC] Test\nTILT=INCLUDE\n1\n2\n0 90\n1 1\n1 -1 2 2 2 1 2 0 0 0\n1 1 9\n0 90\n0 90\n1 2\n3 4\n";

#[test]
fn an_ies_profile_is_scaled_and_unfolded_however_it_is_spaced() {
    let untidy = [b"\xb0".as_slice(), IES.replace('\n', "\r\n").replace(' ', ", ").as_bytes(), b"\x1a"].concat();
    for bytes in [IES.as_bytes(), &untidy] {
        let profile: IesProfile = cook_one("l.IES", bytes).unwrap().load("l.IES");
        assert_eq!(profile.horizontal_degrees, [0.0, 90.0, 180.0, 270.0]);
        assert_eq!(profile.intensities, [2.0, 4.0, 6.0, 8.0, 2.0, 4.0, 6.0, 8.0]);
    }
    for (old, new, line) in
        [("3 4", "3", 13), ("3 4", "3,5 4", 13), ("1 2\n3", "1 x\n3", 12), ("2 2 2 1", "2 2e9 2 1", 13)]
    {
        let error = refusal("l.ies", IES.replace(old, new));
        assert_eq!((&error.code, &error.detail["line"]), (&Code::FileMalformed, &json!(line)), "{new}");
    }
}

/// 1000 frames of 16-bit stereo, whose header says that it has `length` bytes of them.
pub fn wav(length: u32) -> Vec<u8> {
    let words = |words: &[u32]| bytemuck::cast_slice(words).to_vec();
    let format = words(&[16, 2 << 16 | 1, 8000, 32000, 16 << 16 | 4]);
    [&b"RIFF"[..], &words(&[length.saturating_add(36)]), b"WAVEfmt ", &format, b"data", &words(&[length]), &[7; 4000]]
        .concat()
}

#[test]
fn a_wav_is_read_to_its_end() {
    let audio: Audio = cook_one("s.wav", wav(4000)).unwrap().load("s.wav");
    assert_eq!((audio.sample_rate, audio.channels, audio.frames), (8000, 2, 1000));
    assert_eq!(cook_one("s.wav", wav(u32::MAX)).unwrap().load::<Audio>("s.wav").frames, 1000, "one that was streamed");
    assert_eq!(refusal("s.wav", wav(80_000)).code, Code::FileMalformed);
    for name in ["s.ogg", "s.mp4", "f.ttf"] {
        assert_eq!(refusal(name, "<!doctype html>").code, Code::FileMalformed);
    }
}

/// 40 frames of silence, after one that counts them if `counted`.
pub fn mp3(counted: bool) -> Vec<u8> {
    let mut bytes = [&[0xff, 0xfb, 0x14, 0xc0][..], &[0; 92]].concat().repeat(40 + usize::from(counted));
    if counted {
        bytes[21..33].copy_from_slice(b"Xing\0\0\0\x01\0\0\0\x28");
    }
    bytes
}

#[test]
fn an_mp3_that_is_cut_short_is_never_taken_in_silence() {
    for counted in [true, false] {
        let whole = cook_one("s.mp3", [&mp3(counted), &b"TAG"[..], &[b' '; 125]].concat()).unwrap();
        assert_eq!((whole.load::<Audio>("s.mp3").frames, whole.main().origin.diagnostics.len()), (40 * 1152, 0));
    }
    for kept in [41 * 96 - 1, 39 * 96, 1000] {
        assert_eq!(refusal("s.mp3", &mp3(true)[..kept]).code, Code::FileMalformed, "{kept}");
    }
    assert_eq!(cook_one("s.mp3", &mp3(false)[..1000]).unwrap().main().origin.diagnostics[0].code, Code::FileMalformed);
}

#[test]
fn a_spot_light_keeps_its_cone() {
    let light = r#"NodeAttribute: 7, "NodeAttribute::", "Light" { Properties70: {
        P: "LightType", "enum", "", "",2
        P: "InnerAngle", "Number", "", "A",30
        P: "OuterAngle", "Number", "", "A",90
      } }
      Model: 8, "Model::Lamp", "Light" { }
      Model: 2"#;
    let fbx = FBX.replace("Model: 2", light).replace("  C: \"OO\",2,0", "C: \"OO\",8,0\nC: \"OO\",7,8\nC: \"OO\",2,0");
    let mut model = Model::new();
    model.json["nodes"][0] = json!({ "name": "Lamp", "extensions": { "KHR_lights_punctual": { "light": 0 } } });
    let spot = json!({ "type": "spot", "spot": { "innerConeAngle": 15f32.to_radians() } });
    model.json["extensions"] = json!({ "KHR_lights_punctual": { "lights": [spot] } });
    for output in [cook_one("m.fbx", fbx).unwrap(), model.cook()] {
        let spot = fields(&output.all().remove(0), "Lamp", "oriel.SpotLight");
        let degrees = ["innerAngle", "outerAngle"].map(|key| spot[key].as_f64().unwrap().to_degrees().round());
        assert_eq!((degrees, output.main().origin.diagnostics.len()), ([15.0, 45.0], 0));
    }
}

#[test]
fn a_librarys_paths_start_from_its_own_folder_or_else_from_the_model() {
    let project = Project::new();
    project.write("m.obj", OBJ.replace("my looks", "my kit\\looks"));
    project.write("my kit/looks.mtl", "newmtl Wood\nmap_Kd -s 2 2 1 maps/d 1%.png\n");
    let texels = || project.cooked().load::<Texture>("#texture/d 1%.png").data;
    project.write("maps/d 1%.png", png(1, &[[1; 4]]));
    assert_eq!(texels(), [1; 4]);
    project.write("my kit/maps/d 1%.png", png(1, &[[2; 4]]));
    assert_eq!(texels(), [2; 4]);
}

#[test]
fn a_git_lfs_pointer_is_called_one() {
    let pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12345\n";
    for name in ["m.glb", "m.obj", "t.png"] {
        assert!(refusal(name, pointer).hint.contains("git lfs pull"), "{name}");
    }
}
