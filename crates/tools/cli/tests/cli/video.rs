//! Video, against what ffmpeg makes and extracts by itself.

use std::{path::Path, process::Command};

use oriel::{App, AppSettings, Offscreen, cooked_content, prelude::*};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::{Picture, answer, command, new_ts_project, oriel, write};

/// Two seconds at 30 pictures each, with a picture's number in eight stripes, lowest bit first.
const COUNTING: &str =
    "-f lavfi -i color=s=64x32:r=30:d=2,geq=lum='if(bitand(N,pow(2,floor(X/8))),235,16)':cb=128:cr=128";
const H264: &str = "-c:v libx264 -g 20 -bf 2 -b_strategy 0 -sc_threshold 0";
const VP9: &str = "-c:v libvpx-vp9 -g 20 -cpu-used 8";

fn ffmpeg(folder: &Path, arguments: &str) -> Vec<u8> {
    let mut ffmpeg = Command::new("ffmpeg");
    let output = ffmpeg.current_dir(folder).args(["-v", "error", "-y"]).args(arguments.split_whitespace()).output();
    let output = output.expect("these tests need ffmpeg");
    assert!(output.status.success(), "{arguments}: {}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}

/// Writes `FILM.scene.json`, in which a film fills the picture.
fn show(project: &Path, film: &str, mut player: Value) {
    player["video"] = film.into();
    let image = json!({ "texture": format!("{film}#picture") });
    let screen = json!({ "Ui": { "anchor": "fill" }, "Image": image, "VideoPlayer": player });
    let scene = json!({ "format": 1, "entities": { "camera": { "Camera": {} }, "screen": screen } });
    write(project, &format!("assets/{film}.scene.json"), scene.to_string());
}

/// A project with a scene for each film, which is made with these options.
fn project(films: &[(&str, &str)]) -> TempDir {
    let project = new_ts_project();
    write(project.path(), "src/game.ts", "export default () => {};");
    for (film, options) in films {
        ffmpeg(&project.path().join("assets"), &format!("{COUNTING} {options} {film}"));
        show(project.path(), film, json!({}));
    }
    project
}

fn number(pixels: &[[u8; 4]]) -> u32 {
    (0..8).map(|bit| u32::from(pixels[64 * 16 + bit * 8 + 4][1] > 128) << bit).sum()
}

fn app_of(project: &Path, film: &str) -> (App, Entity) {
    let settings = AppSettings::default().with_content(cooked_content(project).unwrap()).with_viewport([64, 32]);
    let mut app = App::with_settings(settings.with_scene(format!("{film}.scene.json")), |_| Ok(())).unwrap();
    app.step_frame().unwrap();
    let screen = app.world().unwrap().find("screen").unwrap();
    (app, screen)
}

#[test]
fn a_player_plays_pauses_loops_ends_and_says_what_is_wrong() {
    let project = project(&[("a.webm", VP9)]);
    oriel(project.path(), &["cook"]).value();
    let (mut app, screen) = app_of(project.path(), "a.webm");
    let mut renderer = Offscreen::new(&mut app).unwrap();
    let mut after = |app: &mut App, ticks: u32, change: fn(&mut VideoPlayer)| {
        change(app.world_mut().unwrap().get_mut(screen).unwrap());
        (0..ticks).for_each(|_| app.step_frame().unwrap());
        let shown = number(renderer.draw(app).unwrap().rgba.as_chunks().0);
        (shown, app.world().unwrap().get::<VideoPlayer>(screen).unwrap().playing)
    };
    assert_eq!(after(&mut app, 60, |_| ()), (30, true));
    assert_eq!(after(&mut app, 20, |player| player.playing = false), (30, false));
    assert_eq!(after(&mut app, 10, |player| (player.playing, player.speed) = (true, 2.0)), (40, true));
    assert_eq!(after(&mut app, 25, |player| player.looping = true), (5, true));
    assert_eq!(after(&mut app, 99, |player| player.looping = false), (59, false));
    assert_eq!(after(&mut app, 3, |player| player.playing = true), (3, true));
    let bus = app.world_mut().unwrap().spawn(SoundBus::default().with_paused(true)).unwrap();
    assert_eq!(after(&mut app, 9, |_| ()), (3, true), "it waits with its bus");
    app.world_mut().unwrap().despawn(bus).unwrap();
    assert_eq!(app.take_errors(), []);

    assert_eq!(after(&mut app, 5, |player| player.speed = f32::NAN).0, 0, "its texture is black again");
    let errors = app.take_errors();
    assert!(errors.len() == 1 && errors[0].expected.contains("`speed`"), "{errors:?}");
}

#[test]
fn with_no_decoder_a_picture_is_refused_by_name_and_the_hash_is_the_same() {
    let project = project(&[("a.mp4", H264)]);
    let run = |decoder: &str, flags: &[&str]| {
        let mut command = command(project.path());
        command.args("run --scene a.mp4.scene.json --ticks 41 --size 64x32".split(' ')).args(flags);
        answer(command.env("ORIEL_FFMPEG", decoder))
    };
    let (absent, drawn) = (project.path().join("absent"), ["--headless", "--shot", "end.png"]);
    let error = run(absent.to_str().unwrap(), &drawn).error("no-video-decoder");
    assert_eq!(error["detail"]["asset"], "a.mp4");
    assert_eq!(run(absent.to_str().unwrap(), &["--no-gpu"]).value()["hash"], run("", &drawn).value()["hash"]);
    assert_eq!(number(&Picture::read(&project.path().join("end.png")).pixels), 20);

    write(project.path(), "assets/a.material.json", r#"{ "format": 1, "baseColorMap": "a.mp4" }"#);
    let refusal = oriel(project.path(), &["cook"]).reply.to_string();
    assert!(refusal.contains("a.mp4#picture"), "{refusal}");
}
