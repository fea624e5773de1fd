//! The clock that the profiler reads. Each worker counts from its own start, so that is added.

use oriel_core::{lean::TOOLED, spans::Clock};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    type Performance;
    #[wasm_bindgen(thread_local_v2, js_name = performance)]
    static PERFORMANCE: Performance;
    #[wasm_bindgen(method)]
    fn now(this: &Performance) -> f64;
    #[wasm_bindgen(method, getter, js_name = timeOrigin)]
    fn time_origin(this: &Performance) -> f64;
}

/// None in a shipped game.
pub const CLOCK: Option<Clock> = if TOOLED { Some(seconds) } else { None };

fn seconds() -> f64 {
    PERFORMANCE.with(|it| it.time_origin() + it.now()) / 1000.0
}
