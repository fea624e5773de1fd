//! The browser's decoder, which `web/src/workers/film.ts` drives.
//!
//! Invariant: a picture is closed when it is dropped, since a decoder has only a few.

use js_sys::Promise;
use oriel_assets::Video;
use oriel_core::{Result, codes};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

#[wasm_bindgen]
extern "C" {
    type Film;
    #[wasm_bindgen(js_namespace = globalThis, js_name = orielFilm)]
    fn open(codec: &str, setup: &[u8], width: u32, height: u32, packets: &[u32], data: &[u8]) -> Film;
    #[wasm_bindgen(method)]
    fn start(this: &Film, packet: u32, skipped: u32);
    #[wasm_bindgen(method)]
    fn arrival(this: &Film) -> Promise;
    #[wasm_bindgen(method)]
    fn take(this: &Film) -> Option<Decoded>;
    #[wasm_bindgen(method)]
    fn stop(this: &Film);
    #[wasm_bindgen(method, getter)]
    fn failure(this: &Film) -> Option<String>;
    #[wasm_bindgen(method, getter = isUnsupported)]
    fn is_unsupported(this: &Film) -> bool;
    #[wasm_bindgen(method, getter = isLost)]
    fn is_lost(this: &Film) -> bool;

    type Decoded;
    #[wasm_bindgen(method)]
    fn close(this: &Decoded);
}

/// A decoded picture of the video's size.
pub struct Picture(Decoded);

impl Picture {
    /// Its `VideoFrame`.
    pub fn frame(&self) -> &JsValue {
        self.0.as_ref()
    }
}

impl Drop for Picture {
    fn drop(&mut self) {
        self.0.close();
    }
}

pub(crate) struct Decoder {
    film: Film,
    name: String,
}

impl Decoder {
    pub fn new(video: &Video, name: &str) -> Self {
        let packets: &[u32] = bytemuck::cast_slice(&video.packets);
        let film = open(&video.codec, &video.setup, video.width, video.height, packets, &video.data);
        Self { film, name: name.into() }
    }

    /// Whether the browser has taken back a decoder that stood idle.
    pub fn is_lost(&self) -> bool {
        self.film.is_lost()
    }

    pub fn start(&mut self, key: usize, skipped: u32) -> Result<()> {
        self.film.start(key as u32, skipped);
        Ok(())
    }

    pub async fn next(&mut self, wait: bool) -> Result<Option<Picture>> {
        if wait {
            _ = JsFuture::from(self.film.arrival()).await;
        }
        if let Some(decoded) = self.film.take() {
            return Ok(Some(Picture(decoded)));
        }
        let Some(reason) = self.film.failure() else { return Ok(None) };
        let asset = self.name.clone();
        if self.film.is_unsupported() {
            return Err(codes::NoVideoDecoder { asset, reason }.into());
        }
        Err(codes::VideoFailed { asset, reason }.into())
    }
}

impl Drop for Decoder {
    fn drop(&mut self) {
        self.film.stop();
    }
}
