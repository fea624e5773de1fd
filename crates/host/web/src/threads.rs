//! Lanes for Rust's kernels, in a build whose memory is shared. The other half is `web/src/workers/threads.ts`.
//!
//! Invariant: a panic ends only its own thread, and the engine's is busy meanwhile, so it is the engine that tells the
//! page, as it waits for that lane.
#![allow(unsafe_code)]

use std::sync::OnceLock;

use oriel_app::News;
use oriel_core::{Error, codes};
use oriel_ecs::{Crew, Lane, World};
use wasm_bindgen::prelude::*;

use crate::page;

/// It is here because a panic hook has no other way to another thread.
pub static PANIC: OnceLock<Error> = OnceLock::new();

#[wasm_bindgen(js_namespace = orielThreads)]
extern "C" {
    fn count() -> usize;
    fn deadline() -> f64;
    fn start(lane: *mut Lane);
}

/// Lets a World work on the lanes, with at most `most` threads.
pub fn lend(world: &mut World, most: Option<usize>) {
    let crew = Crew { start: |lane| start(Box::into_raw(Box::new(lane))), wait };
    world.set_crew(most.unwrap_or(usize::MAX).min(count() + 1), crew);
}

fn wait(is_over: &dyn Fn() -> bool) {
    let (began, seconds) = (js_sys::Date::now(), deadline());
    while !is_over() {
        let late = || codes::DeadlineExceeded { phase: "kernel".into(), seconds }.into();
        if let Some(error) = PANIC.get().cloned().or_else(|| (js_sys::Date::now() - began > seconds * 1e3).then(late)) {
            page::tell(&News::Failed(error), &[]);
            std::process::abort();
        }
    }
}

/// This instance's memory, for the lanes' own instances.
#[wasm_bindgen(js_name = sharedMemory)]
pub fn shared_memory() -> JsValue {
    wasm_bindgen::memory()
}

/// Works as a lane until its World is dropped.
///
/// # Safety
/// `lane` is one that `start` was given, and is used once.
#[wasm_bindgen(js_name = serveLane)]
pub unsafe fn serve_lane(lane: *mut Lane) {
    // SAFETY: as the caller says, it came from `Box::into_raw`.
    unsafe { Box::from_raw(lane) }.serve();
}
