//! The textures and atlases that the renderer holds for one World.
//!
//! Invariant: an atlas is held with all of its textures, so no frame of a clip is late.

use std::sync::Arc;

use oriel_assets::{Atlas, Cooked};
use oriel_core::{Error, Guid, Handle, Result, SortedMap, codes};
use oriel_ecs::{Time, World};
use oriel_frame::sprites::{FrameRow, MOST_SLOTS, TileFrame};
use oriel_scene::HeldTextures;

use super::Out;
use crate::Atlases;

/// How many frames an unused source is kept, so that a bullet fired now and then is not loaded each time.
const GRACE: u32 = 600;

/// By GUID, and whether that is named as an atlas.
#[derive(Default)]
pub struct Library(SortedMap<Key, Source>);

pub type Key = (Guid, bool);

/// A texture or an atlas.
#[derive(Default)]
pub struct Source {
    users: u32,
    idle_frames: u32,
    /// Each with whether the renderer could be given it, once that was tried.
    textures: Vec<(Guid, Option<bool>)>,
    pub atlas: Option<Arc<Atlas>>,
    /// The place of the atlas's first frame, and how many it has room for.
    pub frames: [u32; 2],
    /// The most texels that a frame reaches from a cell's corner.
    pub reach: f32,
    /// Each frame that has a clip, with the frame that is shown for it.
    animated: Vec<[u32; 2]>,
}

impl Library {
    /// Counts one more user, and brings the source up to date.
    pub fn acquire(&mut self, key: Key, atlases: &Atlases, out: &mut Out) -> &Source {
        let source = self.0.entry(key).or_default();
        (source.users, source.idle_frames) = (source.users + 1, 0);
        if !key.1 && source.textures.is_empty() {
            source.textures.push((key.0, None));
        }
        if let Some(atlas) = atlases.get(Handle::new(key.0)).filter(|_| key.1)
            && source.atlas.as_ref().is_none_or(|old| !Arc::ptr_eq(old, atlas))
        {
            source.take_on(atlas, out);
        }
        source
    }

    pub fn release(&mut self, key: Key) {
        self.0.get_mut(&key).into_iter().for_each(|source| source.users -= 1);
    }

    /// Ends a frame: holds what is new, lets go of what has long been unused, and moves animated tiles on.
    pub fn settle(&mut self, world: &World, held: &mut HeldTextures, out: &mut Out) -> Result<Vec<Error>> {
        let (seconds, mut errors) = (world.resource::<Time>()?.elapsed, Vec::new());
        self.0.retain(|_, source| {
            source.idle_frames += u32::from(source.users == 0);
            for (texture, state) in &mut source.textures {
                if source.idle_frames > GRACE {
                    state.filter(|&is_held| is_held).into_iter().for_each(|_| held.let_go(*texture));
                } else if *state != Some(true) && source.users > 0 {
                    // One that is missing may come with an edit.
                    let failure = held.hold(world, *texture).err();
                    let is_news = state.replace(failure.is_none()).is_none();
                    errors.extend(failure.filter(|_| is_news));
                }
            }
            source.animate(seconds, out);
            source.idle_frames <= GRACE
        });
        if out.frames.iter().any(|row| row.0 >= MOST_SLOTS) {
            out.frames.retain(|row| row.0 < MOST_SLOTS);
            let (what, found, limit) = ("frames of all atlases".into(), out.frame_count.into(), MOST_SLOTS.into());
            errors.push(codes::LimitExceeded { what, found, limit }.into());
        }
        Ok(errors)
    }
}

impl Source {
    /// Textures of an earlier version stay for as long as the source does.
    fn take_on(&mut self, atlas: &Arc<Atlas>, out: &mut Out) {
        let count = atlas.frames.len() as u32;
        if count > self.frames[1] {
            (self.frames, out.frame_count) = ([out.frame_count, count], out.frame_count.saturating_add(count));
        }
        let is_new = |texture: &Guid| self.textures.iter().all(|known| known.0 != *texture);
        let new = Vec::from_iter(atlas.dependencies().into_iter().filter(is_new));
        self.textures.extend(new.into_iter().map(|texture| (texture, None)));
        (0..count).for_each(|frame| self.show(atlas, [frame; 2], out));
        let reaches = atlas.frames.iter().map(|it| it.region.z.max(it.region.w) + it.offset.abs().max_element());
        self.reach = reaches.fold(0.0, f32::max);
        self.animated = (0..).zip(&atlas.frames).filter(|it| it.1.clip.is_some()).map(|it| [it.0; 2]).collect();
        self.atlas = Some(atlas.clone());
    }

    fn animate(&mut self, seconds: f64, out: &mut Out) {
        let Some(atlas) = self.atlas.as_ref().filter(|_| self.users > 0) else { return };
        for at in 0..self.animated.len() {
            let [frame, shown] = self.animated[at];
            let now = atlas.frames[frame as usize].clip.map_or(frame, |it| atlas.clips[it as usize].frame_at(seconds));
            if now != shown {
                self.animated[at][1] = now;
                self.show(atlas, [frame, now], out);
            }
        }
    }

    /// Has one frame drawn for another.
    fn show(&self, atlas: &Atlas, [frame, shown]: [u32; 2], out: &mut Out) {
        let shown = &atlas.frames[shown as usize];
        let image = out.image(shown.texture.guid());
        let row = TileFrame { region: shown.region, offset: shown.offset, image, unused: 0 };
        out.frames
            .push(FrameRow(self.frames[0].saturating_add(frame), if image == 0 { TileFrame::default() } else { row }));
    }
}
