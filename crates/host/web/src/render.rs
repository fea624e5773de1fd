//! The render worker's side. It runs none of the game's code.

use std::{cell::Cell, rc::Rc};

use js_sys::Function;
use oriel_app::pack;
use oriel_core::json;
use oriel_ecs::SystemProbe;
use oriel_frame::FrameReceipt;
use oriel_render::{Output, RenderOptions, Renderer};
use wasm_bindgen::prelude::*;
use web_sys::OffscreenCanvas;

use crate::{clock::CLOCK, engine::Message, fetch::Remote, page};

/// A renderer on a canvas. Each call must end before the next begins.
#[wasm_bindgen]
pub struct RenderSide(Renderer, Began);

/// When the last frame came.
type Began = Rc<Cell<f64>>;

#[wasm_bindgen]
impl RenderSide {
    /// `send` takes messages for the engine. If the renderer cannot start, the engine is told and nothing is returned.
    /// On the page the canvas is an element, which has all that is used of an offscreen one.
    pub async fn start(launch: String, cooked: String, canvas: OffscreenCanvas, send: Function) -> Option<Self> {
        page::tell_panics(SystemProbe::default());
        let send = move |message: Message| {
            let text = serde_json::to_string(&message).expect("messages are plain data");
            send.call1(&JsValue::UNDEFINED, &text.into()).expect("a port takes any text");
        };
        let (receipts, began) = (send.clone(), Began::default());
        let start = async {
            let options = page::parse_launch(&launch).map(|launch| RenderOptions {
                time_passes: launch.times_passes(),
                clock: launch.followed.and(CLOCK),
            })?;
            let began = began.clone();
            let on_receipt = move |receipt| {
                receipts(Message::Receipt(FrameReceipt { cpu_seconds: page::now() - began.get(), ..receipt }))
            };
            Renderer::new(Output::Canvas(canvas), Rc::new(Remote::new(cooked)), options, on_receipt).await
        };
        let started = start.await;
        started.map(|renderer| Self(renderer, began)).map_err(|error| send(Message::Failed(error))).ok()
    }

    /// Draws a frame. Its errors travel in its receipts.
    pub async fn draw(&mut self, frame: Vec<u8>) {
        self.1.set(page::now());
        self.0.draw(&frame).await;
    }

    /// Loses the device on purpose.
    #[wasm_bindgen(js_name = loseDevice)]
    pub fn lose_device(&mut self) {
        self.0.lose_device();
    }

    /// Frees it and destroys its device. Gives what it held before and after, as JSON.
    pub fn dispose(mut self) -> String {
        let census = self.0.census().clone();
        let count = || json!({ "objects": census.counts().objects, "bytes": census.counts().bytes });
        let before = count();
        self.0.lose_device();
        drop(self);
        json!([before, count()]).to_string()
    }

    /// Reads something from the last exact frame, and gives the packet that tells the engine.
    #[wasm_bindgen(js_name = readBack)]
    pub async fn read_back(&mut self, what: String) -> Vec<u8> {
        match self.0.read_back(serde_json::from_slice(what.as_bytes()).expect("both ends are one build")).await {
            Ok(bytes) => pack(&Message::ReadBack(Ok(())), &bytes),
            Err(error) => pack(&Message::ReadBack(Err(error)), &[]),
        }
    }
}
