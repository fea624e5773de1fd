//! Sound through the command: the log, the mix, and a machine with no device.

use std::{fs, path::Path};

use serde_json::json;
use tempfile::TempDir;

use crate::support::{Session, new_ts_project, oriel, write};

const PACK: &str = "import { pack, sound } from 'oriel/pack';
export default pack({}, () => ({ sounds: { beep: sound(0.25, (time) => Math.sin(time * 2765) / 2) } }));";

const GAME: &str = "import { FixedUpdate, type Scope } from 'oriel';
export default function game(scope: Scope): void {
  scope.system(FixedUpdate, 'beep', ({ input, sound }) => {
    if (input.pressed('Space')) sound.play('beep.pack.ts#sound/beep', { pitch: 2, position: [-4, 0, 0] });
    if (input.pressed('KeyX')) sound.play('boop.wav');
  });
}";

/// A hum on the right, and a beep on the left for Space.
fn project() -> TempDir {
    let project = new_ts_project();
    let source = json!({ "clip": "beep.pack.ts#sound/beep", "looping": true, "spatial": true });
    let hum = json!({ "Transform": { "position": [4, 0, 0] }, "SoundSource": source });
    let scene = json!({ "format": 1, "entities": { "camera": { "Camera": {} }, "hum": hum } });
    write(project.path(), "assets/main.scene.json", scene.to_string());
    write(project.path(), "assets/beep.pack.ts", PACK);
    write(project.path(), "src/game.ts", GAME);
    project
}

/// The sums of the left's and the right's magnitudes.
fn sides(wav: &Path) -> [u64; 2] {
    let bytes = fs::read(wav).unwrap();
    assert!(bytes.starts_with(b"RIFF") && &bytes[36..40] == b"data");
    let frames = bytes[44..].as_chunks::<4>().0;
    [0, 2].map(|at| frames.iter().map(|it| u64::from(i16::from_le_bytes([it[at], it[at + 1]]).unsigned_abs())).sum())
}

#[test]
fn a_headless_run_is_mixed_to_a_wav_that_is_louder_on_the_side_of_its_source() {
    let project = project();
    let run = oriel(project.path(), &["run", "--no-gpu", "--ticks", "60", "--wav", "out/heard.wav"]).value();
    let [left, right] = sides(&project.path().join("out/heard.wav"));
    assert!(right > left * 5 && left > 0, "{left} {right}");
    assert_eq!((&run["errors"], &run["sounds"]), (&json!([]), &json!({ "beep.pack.ts#sound/beep": 1 })));
    assert!(run["wav"]["seconds"] == 1.0 && run["wav"]["rms"]["right"].as_f64().unwrap() > 0.3, "{run}");
    oriel(project.path(), &["run", "--no-gpu", "--wav", "heard.wav"]).error("usage");
}

#[test]
fn a_session_lists_and_mixes_what_a_script_has_played_and_survives_a_missing_clip() {
    let project = project();
    let session = Session::start(project.path(), &[]);
    session.run(&["step", "10"]).value();
    session.run(&["despawn", "hum"]).value();
    let stepped = session.run(&["step", "50", "--hold", "Space,KeyX"]).value();
    assert!(stepped["tick"] == 60 && stepped["errors"][0]["code"] == "asset-not-found", "{stepped}");

    let items = session.run(&["sound", "log"]).value()["items"].take();
    assert_eq!(json!([items[0]["entity"], items[0]["tick"], items[0]["ended"]]), json!(["hum", 1, 11]));
    assert!(items[1]["pitch"] == 2.0 && items[1]["pan"].as_f64().unwrap() < -0.8, "{items}");
    assert_eq!(session.run(&["sound", "log", "--playing"]).value()["items"], json!([]));
    let mix = session.run(&["sound", "mix"]).value();
    assert!(sides(Path::new(mix["file"].as_str().unwrap())).iter().all(|&side| side > 1_000_000), "{mix}");
}
