//! Sounds that need no entity.

use oriel_core::{Handle, math::Vec3};
use oriel_scene::Assets;
use oriel_script::{Json, functions};
use oriel_sound::{Sound, SoundCue};
use serde::{Deserialize, Deserializer};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Options {
    #[serde(deserialize_with = "number")]
    volume: Option<f32>,
    #[serde(deserialize_with = "number")]
    pitch: Option<f32>,
    #[serde(deserialize_with = "number")]
    near: Option<f32>,
    #[serde(deserialize_with = "number")]
    far: Option<f32>,
    bus: Option<String>,
    position: Option<[Option<f32>; 3]>,
}

/// JSON has null for NaN, which should be reported as any bad cue is, and not thrown.
fn number<'de, D: Deserializer<'de>>(given: D) -> Result<Option<f32>, D::Error> {
    Option::deserialize(given).map(|number| number.or(Some(f32::NAN)))
}

impl Options {
    fn apply(self, mut cue: SoundCue) -> SoundCue {
        let position = self.position.map(|parts| Vec3::from(parts.map(|part| part.unwrap_or(f32::NAN))));
        cue = self.volume.into_iter().fold(cue, SoundCue::with_volume);
        cue = self.pitch.into_iter().fold(cue, SoundCue::with_pitch);
        cue = self.near.into_iter().fold(cue, SoundCue::with_near);
        cue = self.far.into_iter().fold(cue, SoundCue::with_far);
        cue = self.bus.into_iter().fold(cue, SoundCue::with_bus);
        position.into_iter().fold(cue, SoundCue::with_position)
    }
}

functions! { sound:
    /// Plays a clip once, with no entity. With a `position` it comes from there; the other options are as for a
    /// `SoundSource`. A clip that is null or does not exist, or a cue that makes no sense, is reported and left out.
    fn play(
        cx, clip: Option<String> as "Handle",
        options: Option<Json<Options>> as "{ volume?: number; pitch?: number; bus?: string; position?: Vec3 | readonly [number, number, number]; near?: number; far?: number }"
    ) -> () {
        let world = cx.world_mut()?;
        let assets = world.resource::<Assets>()?;
        let clip = clip.map_or(Ok(Handle::NONE), |clip| assets.resolve(&clip).map(Handle::new));
        let (sound, options) = (world.resource_mut::<Sound>()?, options.map(|it| it.0).unwrap_or_default());
        match clip {
            Ok(clip) => sound.play(options.apply(SoundCue::new(clip))),
            Err(error) => sound.refuse(error),
        }
        Ok(())
    }
}
