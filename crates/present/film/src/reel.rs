//! Keeps a decoder at the picture that a time asks for.
//!
//! Invariant: a decoder only runs forwards. It starts again when it is sought, or when that is less work than catching up.

use std::sync::Arc;

use oriel_assets::Video;
use oriel_core::Result;

use crate::{Decoder, Picture};

/// Starting a decoder costs about as much as this many pictures.
const NEAR: u32 = 16;

/// One playing of a video.
pub struct Reel {
    video: Arc<Video>,
    decoder: Decoder,
    /// The picture that the decoder gives next, once it has been started.
    next: Option<u32>,
    /// The picture that was last asked for, and the last that was given.
    asked: u32,
    given: Option<u32>,
    is_sought: bool,
    /// Whether the decoder has given nothing since it was started.
    is_starting: bool,
}

impl Reel {
    /// `name` is for errors.
    pub fn new(video: Video, name: &str) -> Self {
        let video = Arc::new(video);
        let decoder = Decoder::new(&video, name);
        Self { video, decoder, next: None, asked: 0, given: None, is_sought: false, is_starting: false }
    }

    /// The picture of a time, unless that was the last given. Without `wait`, it is the nearest that is ready, if any.
    pub async fn turn_to(&mut self, seconds: f64, wait: bool) -> Result<Option<Picture>> {
        let (wanted, count) = (self.video.picture_at(seconds), self.video.times.len() as u32);
        let from = |picture: u32| (wanted + count - picture) % count;
        self.is_sought |= from(std::mem::replace(&mut self.asked, wanted)) > NEAR;
        if self.given == Some(wanted) {
            return Ok(None);
        }
        let key = self.video.key_of(wanted);
        let skipped = wanted - self.video.packets[key].picture;
        let most = if self.is_sought { NEAR } else { NEAR + skipped };
        let mut next = match self.next.filter(|_| !self.decoder.is_lost()) {
            Some(next) if from(next) <= most => {
                self.is_sought = false;
                next
            }
            // One that was started again in every frame would never give anything.
            Some(next) if self.is_starting && !wait => next,
            _ => {
                self.decoder.start(key, skipped)?;
                (self.is_sought, self.is_starting) = (false, true);
                wanted
            }
        };
        let mut newest = None;
        while self.given != Some(wanted) {
            let Some(picture) = self.decoder.next(wait).await? else { break };
            (newest, self.given, self.is_starting) = (Some(picture), Some(next), false);
            next = (next + 1) % count;
        }
        self.next = Some(next);
        Ok(newest)
    }
}
