//! Turns what Worlds have going into intents.
//!
//! Invariant: it only compares what should be heard with what it has asked for. So a pause, a restore, a World that is
//! replaced and a sound that goes out of earshot are all the same thing: a voice stops, and another may start later.

use std::collections::BTreeMap;

use oriel_assets::AssetRef;
use oriel_ecs::{Entity, World, WorldId};
use oriel_frame::sound::{Bus, Intent, Start, Tone};

use crate::{
    Sound,
    playing::{End, Take},
};

/// Beyond this many, the quietest wait in silence.
const MOST_VOICES: usize = 128;
/// Seconds. A voice that starts or stops in the middle of its clip would click without a fade.
const QUICK: f32 = 0.02;

/// What one host, or one log, has been told.
#[derive(Default)]
pub struct Conductor {
    /// For each World, its voices by the numbers of their takes.
    worlds: Vec<(WorldId, BTreeMap<u32, Voice>)>,
    buses: Vec<Bus>,
    next: u32,
}

struct Voice {
    number: u32,
    tone: Tone,
    /// Whether its clip had run out when it was last seen.
    finished: bool,
}

/// A take that should be heard.
struct Wanted<'a> {
    world: usize,
    number: u32,
    take: &'a Take,
    tone: Tone,
}

impl Conductor {
    /// What has changed, given each World that should be heard and how fast its time passes. `started` is told of
    /// each new voice, with its clip, World and entity.
    pub fn conduct<'a>(
        &mut self,
        worlds: impl Iterator<Item = (&'a World, f32)> + Clone,
        mut started: impl FnMut(&Start, &AssetRef, &World, Option<Entity>),
    ) -> Vec<Intent> {
        let sounds = worlds.clone().map(|(world, _)| sound_of(world));
        if self.worlds.is_empty() && sounds.clone().flatten().all(|sound| sound.takes.is_empty()) {
            return Vec::new();
        }
        let (worlds, sounds): (Vec<_>, Vec<_>) = (worlds.collect(), sounds.collect());
        let mut intents = Vec::from_iter(self.route(&sounds));
        let mut before = std::mem::take(&mut self.worlds);
        let mut own =
            |world: &World| before.iter_mut().find(|it| it.0 == world.id()).map(|it| std::mem::take(&mut it.1));
        let mut old: Vec<_> = worlds.iter().map(|(world, _)| own(world).unwrap_or_default()).collect();
        self.worlds.extend(worlds.iter().map(|(world, _)| (world.id(), BTreeMap::new())));

        let mut starts = Vec::new();
        for Wanted { world, number, take, tone } in wanted(&worlds, &sounds) {
            let voice = match old[world].remove(&number) {
                Some(voice) if voice.tone == tone => voice.number,
                Some(voice) => {
                    intents.push(Intent::Change(voice.number, tone));
                    voice.number
                }
                None => {
                    self.next = self.next.wrapping_add(1);
                    let from = take.began.unwrap_or(take.source.time);
                    let fade = take.began.map_or(0.0, |_| tone.fade).max(if from > 0.0 { QUICK } else { 0.0 });
                    let bus = sounds[world].map_or("", |sound| sound.buses.route(&take.source.bus)).into();
                    let (clip, looping, tone) = (take.clip.asset.digest, take.source.looping, Tone { fade, ..tone });
                    let start = Start { voice: self.next, clip, bus, from, looping, tone };
                    started(&start, &take.clip.asset, worlds[world].0, take.entity);
                    starts.push(Intent::Start(start));
                    self.next
                }
            };
            self.worlds[world].1.insert(number, Voice { number: voice, tone, finished: take.end.is_some() });
        }
        for (sound, voices) in sounds.iter().copied().zip(old).chain(before.into_iter().map(|it| (None, it.1))) {
            for (number, voice) in voices {
                match sound.and_then(|sound| sound.takes.get(&number)?.end) {
                    // A host is a little behind, and is left to play the last of it.
                    Some(End::Finished) => {}
                    Some(End::Stopped(fade)) => intents.push(Intent::Stop(voice.number, fade.max(QUICK))),
                    None if voice.finished => {}
                    None => intents.push(Intent::Stop(voice.number, QUICK)),
                }
            }
        }
        self.worlds.retain(|(_, voices)| !voices.is_empty());
        intents.append(&mut starts);
        intents
    }

    /// The numbers of the voices that it has started, and that have not ended.
    pub fn voices(&self) -> impl Iterator<Item = u32> {
        self.worlds.iter().flat_map(|(_, voices)| voices.values().map(|voice| voice.number))
    }

    /// Worlds share their buses by name, and the first to have a name decides how that sounds.
    fn route(&mut self, sounds: &[Option<&Sound>]) -> Option<Intent> {
        let mut buses: Vec<&Bus> = Vec::new();
        for bus in sounds.iter().flatten().flat_map(|sound| sound.buses.list.iter().rev()) {
            if !buses.iter().any(|other| other.name == bus.name) {
                buses.push(bus);
            }
        }
        buses.reverse();
        (!buses.is_empty() && !self.buses.iter().eq(buses.iter().copied())).then(|| {
            self.buses = buses.into_iter().cloned().collect();
            Intent::Buses(self.buses.clone())
        })
    }
}

/// None from a restore until the next update.
fn sound_of(world: &World) -> Option<&Sound> {
    world.resource::<Sound>().ok().filter(|sound| sound.epoch == world.epoch() && world.poison().is_none())
}

fn wanted<'a>(worlds: &[(&World, f32)], sounds: &[Option<&'a Sound>]) -> Vec<Wanted<'a>> {
    let mut wanted = Vec::new();
    for (world, (sound, &(_, speed))) in sounds.iter().zip(worlds).enumerate() {
        let Some(sound) = sound.filter(|_| speed > 0.0) else { continue };
        for (&number, take) in &sound.takes {
            let source = &take.source;
            // One may begin and finish within a long update.
            let is_going = take.end.is_none_or(|end| matches!(end, End::Finished) && take.began.is_some());
            if is_going && take.place.is_none_or(|[gain, _]| gain > 0.0) && !sound.buses.is_paused(&source.bus) {
                let pitch = (source.pitch * speed).clamp(0.0625, 16.0);
                let tone = Tone { volume: source.volume, fade: source.fade, pitch, place: take.place };
                wanted.push(Wanted { world, number, take, tone });
            }
        }
    }
    if wanted.len() > MOST_VOICES {
        let loudness = |it: &Wanted| it.tone.volume * it.tone.place.map_or(1.0, |[gain, _]| gain);
        wanted.sort_by(|a, b| loudness(b).total_cmp(&loudness(a)));
        wanted.truncate(MOST_VOICES);
    }
    wanted
}
