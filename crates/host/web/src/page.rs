//! What a worker is given by its page, and what it tells it.

use std::panic;

use oriel_app::{Launch, News, pack};
use oriel_core::{Error, Place, Result, codes};
use oriel_ecs::SystemProbe;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(raw_module = "../workers/worker.js")]
extern "C" {
    #[wasm_bindgen(js_name = tellPacket)]
    fn tell_packet(packet: &[u8]);
}

pub fn tell(news: &News, bytes: &[u8]) {
    tell_packet(&pack(news, bytes));
}

pub fn parse_launch(text: &str) -> Result<Launch> {
    serde_json::from_str(text)
        .map_err(|error| codes::FileMalformed { format: "launch".into(), reason: error.to_string() }.into())
}

/// Tells the page of any panic from now on, naming the system that `probe` says is running.
///
/// A panic aborts the instance, so the hook is the last chance to say what happened.
pub fn tell_panics(probe: SystemProbe) {
    panic::set_hook(Box::new(move |panic| {
        let mut error = Error::from(codes::Panicked { message: panic.payload_as_str().unwrap_or("no message").into() });
        if let Some(at) = panic.location() {
            error = error.at(&Place { file: at.file().into(), line: at.line(), column: at.column() });
        }
        if let Some(system) = probe.running() {
            error = Error::from(system).with_cause(error);
        }
        tell(&News::Failed(error), &[]);
    }));
}
