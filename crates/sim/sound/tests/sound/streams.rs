use std::{fs, io::Write, path::Path};

use oriel_assets::Digest;
use oriel_audio::{Offline, RATE};
use oriel_core::Code;
use oriel_frame::sound::{Bus, Clip, Intent, OPEN, Start, Tone};
use oriel_sound::SoundSource;

use crate::{Game, assert_near, clip, tone};

fn playing(data: &[u8], streamed: bool, from: f32) -> oriel_core::Result<Offline> {
    let (mut offline, digest, none) = (Offline::default(), Digest::of(data), [0.0, 1.0]);
    let (name, feeds) = ("master".to_owned(), Vec::new());
    let tone = Tone { volume: 1.0, fade: 0.0, pitch: 1.0, place: None };
    let start = Start { voice: 1, clip: digest, bus: name.clone(), from, looping: false, tone };
    let master = Bus { name, high_pass: 0.0, low_pass: OPEN, echo: none, reverb: none, volume: 1.0, fade: 0.0, feeds };
    let clip = Clip { digest, name: "clip".into(), seconds: 1000.0, streamed, data: data.into() };
    let intents = [Intent::Clip(clip), Intent::Buses(vec![master]), Intent::Start(start)];
    intents.into_iter().try_for_each(|intent| offline.mixer.obey(intent)).map(|()| offline)
}

fn render(offline: &mut Offline, seconds: f32) -> Vec<f32> {
    let mut samples = vec![0.0; (seconds * RATE as f32) as usize * 2];
    offline.render(&mut samples);
    samples
}

#[test]
fn a_long_clip_seeks_and_loops_as_a_short_one_does() {
    let mut game = Game::new();
    let ramp = game.add("ramp", &clip(32.0, |time| time / 32.0));
    game.spawn("music", SoundSource::new(ramp).with_time(30.5).with_looping(true));
    game.step(180);
    let heard = game.mix();
    for (time, reached) in [(0.5, 31.0), (1.49, 31.99), (1.51, 0.01), (2.9, 1.4)] {
        assert_near(heard.during(time..3.0)[0][0] * 32.0, reached, 0.002);
    }
}

#[test]
fn a_stream_keeps_little_ahead_and_counts_each_time_that_it_runs_dry() {
    let mut offline = playing(&tone(4.0, 440.0).data, true, 0.0).unwrap();
    let figures = offline.mixer.figures();
    assert!((figures.voices, figures.streams) == (1, 1) && (64_000..128_000).contains(&figures.buffered_bytes));
    for underruns in [1, 2] {
        assert_eq!(render(&mut offline, 1.0).last(), Some(&0.0));
        assert_eq!((offline.mixer.figures().underruns, offline.mixer.figures().buffered_bytes), (underruns, 0));
        offline.mixer.tend().unwrap();
    }
    for _ in 0..20 {
        render(&mut offline, 0.25);
        offline.mixer.tend().unwrap();
    }
    assert_eq!((offline.mixer.figures().voices, offline.mixer.figures().underruns), (0, 2));
}

#[test]
fn a_file_that_is_no_sound_is_refused_by_name() {
    let error = playing(b"RIFF but no more", false, 0.0).err().unwrap();
    assert!(error.code == Code::SoundFailed && error.detail["asset"] == "clip");
}

#[test]
fn each_format_of_the_corpus_sounds_the_same_streamed_from_the_middle_as_decoded_whole() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../../shared/corpus/audio");
    if !folder.is_dir() {
        assert!(std::env::var("CI").as_deref() != Ok("true"), "CI needs the corpus at {}", folder.display());
        // The harness would hide what `eprintln!` says.
        return writeln!(std::io::stderr(), "skipped: no corpus at {}", folder.display()).expect("it is open");
    }
    for name in ["Mysterious acoustic guitar.ogg", "t-rex-roar.mp3", "audacity16bit_level5.flac", "lmms24bit.wav"] {
        let data = fs::read(folder.join(name)).unwrap();
        let power = |streamed| {
            let samples = render(&mut playing(&data, streamed, 0.25).unwrap(), 0.4);
            (samples.iter().map(|it| it * it).sum::<f32>() / samples.len() as f32).sqrt()
        };
        let (whole, streamed) = (power(false), power(true));
        assert!(whole > 0.001 && (streamed / whole - 1.0).abs() < 0.1, "{name}: {whole} {streamed}");
    }
}
