//! Video, against what ffmpeg makes and extracts by itself.

use std::{
    fs,
    path::Path,
    pin::pin,
    process::Command,
    task::{Context, Poll, Waker},
    thread,
    time::Duration,
};

use oriel::{App, AppSettings, Offscreen, cooked_content, prelude::*};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::{Picture, Session, answer, command, corpus, new_ts_project, oriel, write};

/// Two seconds at 30 pictures each, with a picture's number in eight stripes, lowest bit first.
const COUNTING: &str =
    "-f lavfi -i color=s=64x32:r=30:d=2,geq=lum='if(bitand(N,pow(2,floor(X/8))),235,16)':cb=128:cr=128";
/// A tone in the second of those, and silence in the first.
const TONE: &str = "-f lavfi -i aevalsrc='gte(t,1)*0.5*sin(2765*t)':d=2:s=48000";
const H264: &str = "-c:v libx264 -g 20 -bf 2 -b_strategy 0 -sc_threshold 0";
const VP9: &str = "-c:v libvpx-vp9 -g 20 -cpu-used 8";

fn ffmpeg(folder: &Path, arguments: &str) -> Vec<u8> {
    let mut ffmpeg = Command::new("ffmpeg");
    let output = ffmpeg.current_dir(folder).args(["-v", "error", "-y"]).args(arguments.split_whitespace()).output();
    let output = output.expect("these tests need ffmpeg");
    assert!(output.status.success(), "{arguments}: {}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}

/// Writes `FILM.scene.json`, in which a film fills the picture, and makes that the main scene.
fn show(project: &Path, film: &str, mut player: Value) {
    player["video"] = film.into();
    let image = json!({ "texture": format!("{film}#picture") });
    let screen = json!({ "Ui": { "anchor": "fill" }, "Image": image, "VideoPlayer": player });
    let scene = json!({ "format": 1, "entities": { "camera": { "Camera": {} }, "screen": screen } });
    for name in [film, "main"] {
        write(project, &format!("assets/{name}.scene.json"), scene.to_string());
    }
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

fn shot(session: &Session) -> Picture {
    Picture::read(session.run(&["shot"]).value()["picture"].as_str().unwrap().as_ref())
}

fn app_of(project: &Path, film: &str) -> (App, Entity) {
    let settings = AppSettings::default().with_content(cooked_content(project).unwrap()).with_viewport([64, 32]);
    let mut app = App::with_settings(settings.with_scene(format!("{film}.scene.json")), |_| Ok(())).unwrap();
    app.step_frame().unwrap();
    let screen = app.world().unwrap().find("screen").unwrap();
    (app, screen)
}

#[test]
fn every_codec_and_container_shows_the_picture_of_its_time_after_any_seek() {
    let films: [(&str, &str); 7] = [
        ("reordered.mp4", H264),
        ("fragments.mp4", &*format!("{H264} -movflags frag_keyframe+empty_moov")),
        // Pictures 10 to 29 are left out, so 9 lasts longer.
        ("uneven.mp4", &*format!("-vf select='not(between(n,10,29))' -vsync vfr {H264}")),
        ("hevc.mp4", "-c:v libx265 -x265-params log-level=none:keyint=20:pools=none"),
        ("vp8.webm", "-c:v libvpx -g 20"),
        ("vp9.mp4", VP9),
        ("av1.webm", "-c:v libaom-av1 -g 20 -cpu-used 8"),
    ];
    let project = project(&films);
    // A cut that is not encoded again starts before its first picture.
    ffmpeg(&project.path().join("assets"), "-ss 0.2 -i reordered.mp4 -c copy cut.mp4");
    show(project.path(), "cut.mp4", json!({}));
    oriel(project.path(), &["cook"]).value();
    let mut renderer = None;
    for film in films.map(|film| film.0).into_iter().chain(["cut.mp4"]) {
        let (mut app, screen) = app_of(project.path(), film);
        let renderer = renderer.get_or_insert_with(|| Offscreen::new(&mut app).unwrap());
        for picture in [0u32, 1, 9, 23, 45, 44, 200, 2] {
            app.world_mut().unwrap().get_mut::<VideoPlayer>(screen).unwrap().time = f64::from(picture) / 30.0;
            let shown = renderer.draw(&mut app).unwrap_or_else(|error| panic!("{film}: {error}"));
            let wanted = match (film, picture) {
                ("uneven.mp4", 10..30) => 9,
                ("cut.mp4", _) => picture + 6,
                _ => picture,
            };
            assert_eq!(number(shown.rgba.as_chunks().0), wanted.min(59), "{film}");
        }
        assert_eq!(app.take_errors(), [], "{film}");
    }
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
fn in_play_nothing_waits_and_each_picture_comes_in_its_turn_round_a_loop() {
    let project = project(&[("a.mp4", H264)]);
    oriel(project.path(), &["cook"]).value();
    let (mut app, screen) = app_of(project.path(), "a.mp4");
    let handle = app.world().unwrap().get::<VideoPlayer>(screen).unwrap().video;
    app.world_mut().unwrap().resource_mut::<Assets>().unwrap().load(handle);
    app.step_frame().unwrap();
    let video = app.world().unwrap().resource::<Assets>().unwrap().get(handle).unwrap().unwrap();
    let mut reel = oriel_film::Reel::new(Video::clone(&video), "a.mp4");
    for picture in (50..60).chain(0..5).chain([33, 34, 8]) {
        let given = loop {
            let turning = pin!(reel.turn_to(f64::from(picture) / 30.0, false));
            let Poll::Ready(given) = turning.poll(&mut Context::from_waker(Waker::noop())) else { panic!("it waits") };
            match given.unwrap() {
                Some(given) => break given,
                None => thread::sleep(Duration::from_millis(2)),
            }
        };
        assert_eq!(number(given.0.as_chunks().0), picture);
    }
}

#[test]
fn its_sound_follows_a_pause_a_seek_and_a_loop_through_its_bus() {
    let (mp4, webm) = (format!("{TONE} {H264} -c:a aac"), format!("{TONE} {VP9} -c:a libopus"));
    let project = project(&[("a.mp4", &*mp4), ("a.webm", &*webm)]);
    for film in ["a.mp4", "a.webm"] {
        show(project.path(), film, json!({ "looping": true }));
        let session = Session::start(project.path(), &[]);
        // Half a second each: two of silence and the tone, a pause, the tone, the loop's silence, a seek, a lower volume.
        let changes = [
            ("SoundSource.volume", "1", "90"),
            ("VideoPlayer.playing", "false", "30"),
            ("VideoPlayer.playing", "true", "60"),
            ("VideoPlayer.time", "1", "30"),
            ("SoundSource.volume", "0.5", "27"),
        ];
        for (field, value, ticks) in changes {
            session.run(&["set", "screen", field, value]).value();
            assert_eq!(session.run(&["step", ticks]).value()["errors"], json!([]));
        }
        let wav = fs::read(session.run(&["sound", "mix"]).value()["file"].as_str().unwrap()).unwrap();
        let frames = wav[44..].as_chunks::<4>().0;
        let peaks = frames.chunks(24_000).map(|half| {
            let peak = half[4000..20_000].iter().map(|it| i16::from_le_bytes([it[0], it[1]]).unsigned_abs()).max();
            (f32::from(peak.unwrap()) / 8192.0).round() as u32
        });
        assert_eq!(Vec::from_iter(peaks), [0, 0, 2, 0, 2, 0, 2, 1], "{film}");
    }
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

#[test]
fn a_webm_that_is_cut_short_says_so() {
    let project = project(&[("a.webm", VP9)]);
    let whole = fs::read(project.path().join("assets/a.webm")).unwrap();
    write(project.path(), "assets/a.webm", &whole[..whole.len() / 2]);
    let refusal = oriel(project.path(), &["cook"]).reply.to_string();
    assert!(refusal.contains("file-malformed") && refusal.contains("may be cut short"), "{refusal}");
}

/// Seeks about in the corpus's films, and loses the device once.
fn corpus_films_match_ffmpeg(flags: &[&str]) {
    let Some(folder) = corpus("video") else { return };
    let project = project(&[]);
    let films = ["flower.mp4", "flower.webm"];
    for film in films {
        write(project.path(), &format!("assets/{film}"), fs::read(folder.join(film)).unwrap());
        show(project.path(), film, json!({}));
    }
    let session = Session::start(project.path(), &[&["--size", "480x270"], flags].concat());
    for film in films {
        session.run(&["set", "screen", "VideoPlayer.video", &json!(film).to_string()]).value();
        session.run(&["set", "screen", "Image.texture", &json!(format!("{film}#picture")).to_string()]).value();
        session.run(&["step", "1"]).value();
        for time in [3.35, 0.52, 0.62] {
            session.run(&["set", "screen", "VideoPlayer.time", &time.to_string()]).value();
            if time == 0.52 && film == films[0] {
                session.run(&["lose-device"]).value();
            }
            // The picture of this time, between the one before it and the one after.
            let (from, to) = (time - 2.0 * 1.001 / 30.0, time + 1.001 / 30.0);
            let filter = format!("select='between(t,{from},{to})',format=rgba,scale=480:270:flags=area");
            let extracted = ffmpeg(&folder, &format!("-i {film} -vf {filter} -vsync 0 -frames:v 3 -f rawvideo -"));
            let shown = shot(&session).pixels.concat();
            let off = Vec::from_iter(extracted.chunks(shown.len()).map(|picture| {
                let squares = picture.iter().zip(&shown).map(|(a, b)| f64::from(a.abs_diff(*b)).powi(2));
                (squares.sum::<f64>() / shown.len() as f64).sqrt()
            }));
            eprintln!("{film} at {time}: {off:.2?}");
            assert!(off[1] < 4.0 && off[1] < off[0].min(off[2]), "{film} at {time}: {off:?}");
        }
    }
    assert_eq!(session.run(&["dev", "status"]).value()["errors"], json!([]));
}

#[test]
fn the_corpus_shows_the_pictures_that_ffmpeg_extracts() {
    corpus_films_match_ffmpeg(&[]);
}

#[cfg(unix)]
#[test]
fn chromium_shows_those_pictures_too() {
    corpus_films_match_ffmpeg(&["--web"]);
}

#[cfg(unix)]
#[test]
fn chromium_shows_the_same_picture_wherever_its_renderer_is() {
    let project = project(&[("a.mp4", H264), ("b.webm", VP9)]);
    for (film, workers) in [("a.mp4", "engine=false,render=false"), ("b.webm", "render=false")] {
        show(project.path(), film, json!({ "looping": true, "speed": 4 }));
        let run = |flags: &str| {
            let line = format!("run --scene {film}.scene.json --ticks 43 --size 64x32 {flags}");
            oriel(project.path(), &Vec::from_iter(line.split(' '))).value()["hash"].clone()
        };
        assert_eq!(run(&format!("--web --headless --shot end.png --workers {workers}")), run("--no-gpu"));
        assert_eq!(number(&Picture::read(&project.path().join("end.png")).pixels), 26, "{film}");
    }
}

#[cfg(unix)]
#[test]
fn colours_are_those_that_were_encoded_natively_and_in_chromium() {
    const TAGGED: &str = "-vf scale=out_color_matrix=bt709,format=yuv420p -colorspace bt709 -color_primaries bt709";
    let films = [
        ("vp8.webm", "-c:v libvpx".into()),
        ("untagged.webm", VP9.into()),
        ("full.webm", format!("-vf scale=out_range=pc -color_range pc {VP9}")),
        ("tagged.webm", format!("{TAGGED} {VP9}")),
        ("tagged.mp4", format!("{TAGGED} -color_trc bt709 {H264}")),
    ];
    let lens = json!({ "projection": "orthographic", "height": 1, "tonemap": "linear" });
    let mut entities = json!({ "camera": { "Transform": { "position": [2, 0, 5] }, "Camera": lens } });
    let project = project(&[]);
    for ((film, options), nth) in films.iter().zip(0..) {
        let green = "-f lavfi -i color=0x20c040:s=32x32:r=5:d=1,format=rgb24 -pix_fmt yuv420p";
        ffmpeg(&project.path().join("assets"), &format!("{green} {options} {film}"));
        let sprite = json!({ "texture": format!("{film}#picture"), "size": [1, 1] });
        entities[film] =
            json!({ "Transform": { "position": [nth, 0, 0] }, "Sprite": sprite, "VideoPlayer": { "video": film } });
    }
    write(project.path(), "assets/main.scene.json", json!({ "entities": entities }).to_string());
    for host in [&[][..], &["--web"]] {
        let flags = ["run", "--headless", "--ticks", "1", "--size", "80x16", "--shot", "end.png"];
        oriel(project.path(), &[&flags, host].concat()).value();
        let picture = Picture::read(&project.path().join("end.png"));
        for ((film, _), nth) in films.iter().zip(0..) {
            let found = picture.at(nth * 16 + 8, 8);
            let is_near = found.iter().zip([0x20, 0xc0, 0x40]).all(|(found, wanted)| found.abs_diff(wanted) <= 5);
            assert!(is_near, "{film} {host:?}: {found:?}");
        }
    }
}
