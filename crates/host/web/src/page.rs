//! What a worker is given by its page, and what it tells it.

use std::{cell::RefCell, panic};

use oriel_app::{Launch, News, pack};
use oriel_core::{Error, Map, Place, Result, Value, codes};
use oriel_ecs::SystemProbe;
use wasm_bindgen::prelude::*;

thread_local! {
    /// The way to the page. It is here because a panic hook can hold no JavaScript value.
    static TELL: RefCell<Option<Tell>> = const { RefCell::new(None) };
}

#[wasm_bindgen]
extern "C" {
    /// A function that takes a packet.
    pub type Tell;
    #[wasm_bindgen(method, js_name = call)]
    fn tell(this: &Tell, receiver: &JsValue, packet: &[u8]);

    #[wasm_bindgen(js_namespace = performance, js_name = now)]
    fn milliseconds() -> f64;
}

/// Seconds on this worker's clock.
pub fn now() -> f64 {
    milliseconds() / 1000.0
}

/// Gives this instance its way to the page.
#[wasm_bindgen]
pub fn connect(tell: Tell) {
    TELL.set(Some(tell));
}

pub fn tell(news: &News, bytes: &[u8]) {
    TELL.with_borrow(|tell| tell.iter().for_each(|tell| tell.tell(&JsValue::UNDEFINED, &pack(news, bytes))));
}

/// Reads a list of objects, of which the later replace parts of the earlier.
pub fn parse_launch(text: &str) -> Result<Launch> {
    let merge = |parts: Vec<Map<String, Value>>| Value::Object(parts.into_iter().flatten().collect());
    serde_json::from_slice(text.as_bytes())
        .and_then(|parts| serde_json::from_value(merge(parts)))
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
        #[cfg(target_feature = "atomics")]
        let _ = crate::threads::PANIC.set(error.clone());
        tell(&News::Failed(error), &[]);
    }));
}
