//! Runs a game in a browser. This is the half in WebAssembly; the page and its workers are in `web/`.
//!
//! Internal to Oriel: games use the `oriel` crate. Empty on other targets.
//!
//! One module is instantiated twice, in the engine worker and in the render worker. The two share only messages.
#![cfg(target_arch = "wasm32")]

mod clock;
mod engine;
mod fetch;
mod page;
mod render;
mod socket;
#[cfg(target_feature = "atomics")]
mod threads;

pub use engine::{EngineLink, run_engine};
pub use js_sys::Promise;
pub use wasm_bindgen;

/// Exports a game to the engine worker. The export itself names the game, so no global holds it.
#[macro_export]
macro_rules! entry {
    ($game:expr) => {
        #[doc(hidden)]
        #[$crate::wasm_bindgen::prelude::wasm_bindgen(wasm_bindgen = $crate::wasm_bindgen, js_name = runEngine)]
        pub fn __oriel_run_engine(
            launch: ::std::string::String,
            cooked: ::std::string::String,
            link: $crate::EngineLink,
        ) -> $crate::Promise {
            $crate::run_engine($game, launch, cooked, link)
        }
    };
}
