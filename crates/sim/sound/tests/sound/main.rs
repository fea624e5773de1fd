//! Sound from components to samples: an App's log is mixed to a WAV file, which is then read back.

mod buses;
mod hosts;
mod sources;
mod streams;

use std::{collections::BTreeMap, f32::consts::TAU, io::Cursor, ops::Range, rc::Rc};

use hound::{SampleFormat, WavReader, WavSpec, WavWriter};
use oriel_app::App;
use oriel_assets::Audio;
use oriel_audio::{Mix, RATE};
use oriel_core::{Code, Handle, math::sin};
use oriel_ecs::{Bundle, Entity, World};
use oriel_scene::{Assets, Name};
use oriel_sound::{Played, Sound, SoundCue, SoundSource};

/// The root mean square of a clip from [`tone`].
const LEVEL: f32 = 0.5 / std::f32::consts::SQRT_2;

fn clip(seconds: f32, sample: impl Fn(f32) -> f32) -> Audio {
    let (mut audio, mut file) = (Audio::default(), Cursor::new(Vec::new()));
    (audio.sample_rate, audio.channels, audio.frames) = (16_000, 1, (seconds * 16_000.0) as u64);
    let spec = WavSpec { channels: 1, sample_rate: 16_000, bits_per_sample: 32, sample_format: SampleFormat::Float };
    let mut writer = WavWriter::new(&mut file, spec).unwrap();
    (0..audio.frames).for_each(|frame| writer.write_sample(sample(frame as f32 / 16_000.0)).unwrap());
    writer.finalize().unwrap();
    audio.data = file.into_inner();
    audio
}

fn tone(seconds: f32, hertz: f32) -> Audio {
    clip(seconds, |time| 0.5 * sin(TAU * (hertz * time).fract()))
}

struct Game(App);

impl Game {
    fn new() -> Self {
        let mut app = App::new(|_| Ok(())).unwrap();
        app.start().unwrap();
        Self(app)
    }

    fn world(&mut self) -> &mut World {
        self.0.world_mut().unwrap()
    }

    fn add(&mut self, name: &str, audio: &Audio) -> Handle<Audio> {
        self.world().resource_mut::<Assets>().unwrap().add(name, audio).unwrap()
    }

    /// A second of 440 Hz that loops.
    fn hum(&mut self) -> SoundSource {
        SoundSource::new(self.add("hum", &tone(1.0, 440.0))).with_looping(true)
    }

    fn spawn(&mut self, name: &str, bundle: impl Bundle) -> Entity {
        let entity = self.world().spawn(bundle).unwrap();
        self.world().insert(entity, Name::new(name)).map(|()| entity).unwrap()
    }

    fn source(&mut self, entity: Entity) -> &mut SoundSource {
        self.world().get_mut(entity).unwrap()
    }

    fn play(&mut self, cue: impl Into<SoundCue>) {
        self.world().resource_mut::<Sound>().unwrap().play(cue);
    }

    fn step(&mut self, ticks: u32) {
        (0..ticks).for_each(|_| self.0.step_frame().unwrap());
    }

    fn played(&self) -> &[Played] {
        self.0.sound_log().unwrap().played()
    }

    /// The code of each new error, and the entity or whatever else it blames.
    fn errors(&mut self) -> Vec<(Code, String)> {
        let blamed = |error: oriel_core::Error| {
            let name = ["entity", "user", "asset", "field", "what"].iter().find_map(|key| error.detail.get(*key));
            (error.code.clone(), name.unwrap().as_str().unwrap().to_owned())
        };
        self.0.take_errors().into_iter().map(blamed).collect()
    }

    fn mix(&self) -> Heard {
        let (mut file, source) = (Cursor::new(Vec::new()), Rc::new(BTreeMap::<String, Vec<u8>>::new()));
        Mix::write(self.0.sound_log().unwrap().score(), source, &mut file, "mix.wav").unwrap();
        let mut reader = WavReader::new(Cursor::new(file.into_inner())).unwrap();
        assert_eq!((reader.spec().channels, reader.spec().sample_rate), (2, RATE));
        let samples: Vec<_> = reader.samples::<i16>().map(|sample| f32::from(sample.unwrap()) / 32767.0).collect();
        Heard(samples.as_chunks().0.to_vec())
    }
}

#[derive(PartialEq)]
struct Heard(Vec<[f32; 2]>);

impl Heard {
    fn during(&self, seconds: Range<f32>) -> &[[f32; 2]] {
        &self.0[(seconds.start * RATE as f32) as usize..(seconds.end * RATE as f32) as usize]
    }

    /// The root mean square of the left and of the right.
    fn sides(&self, seconds: Range<f32>) -> [f32; 2] {
        let frames = self.during(seconds);
        [0, 1].map(|side| (frames.iter().map(|it| it[side] * it[side]).sum::<f32>() / frames.len() as f32).sqrt())
    }

    /// That of the left, as a share of a whole [`tone`]'s.
    fn level(&self, seconds: Range<f32>) -> f32 {
        self.sides(seconds)[0] / LEVEL
    }

    fn hertz(&self, seconds: Range<f32>) -> f32 {
        let rises = self.during(seconds.clone()).windows(2).filter(|it| it[0][0] <= 0.0 && it[1][0] > 0.0).count();
        rises as f32 / (seconds.end - seconds.start)
    }
}

#[track_caller]
fn assert_near(found: f32, wanted: f32, within: f32) {
    assert!((found - wanted).abs() <= within, "wanted {wanted}, but found {found}");
}
