//! Pipelines that have been asked for and not yet made.
//!
//! A browser compiles pipelines one by one, unless it is asked in a way that wgpu does not offer. So each is rehearsed
//! in that way, all at once, and wgpu's own call then finds it in the browser's cache.
//!
//! Invariant: none is still pending when a submission is encoded.

use std::{
    cell::{OnceCell, RefCell},
    rc::Rc,
};

use crate::Gpu;

/// A pipeline, and how to make it.
pub(crate) struct Later<P> {
    made: OnceCell<P>,
    make: Box<dyn Fn() -> P>,
}

trait Makes {
    #[cfg(target_arch = "wasm32")]
    fn rehearse(&self);
    fn finish(&self);
}

#[derive(Default)]
pub(crate) struct Pending(RefCell<Vec<Rc<dyn Makes>>>);

impl<P> Later<P> {
    pub fn get(&self) -> &P {
        self.made.get_or_init(&self.make)
    }
}

impl<P> Makes for Later<P> {
    #[cfg(target_arch = "wasm32")]
    fn rehearse(&self) {
        (self.make)();
    }

    fn finish(&self) {
        self.get();
    }
}

impl Pending {
    pub fn add<P: 'static>(&self, make: impl Fn() -> P + 'static) -> Rc<Later<P>> {
        let later = Rc::new(Later { made: OnceCell::new(), make: Box::new(make) });
        self.0.borrow_mut().push(later.clone());
        later
    }

    pub fn finish(&self) {
        self.0.take().iter().for_each(|later| later.finish());
    }
}

#[cfg(target_arch = "wasm32")]
#[wasm_bindgen::prelude::wasm_bindgen]
extern "C" {
    /// In `web/src/workers/render.ts`.
    #[wasm_bindgen(js_namespace = globalThis, js_name = orielRehearse)]
    fn rehearse(device: &wasm_bindgen::JsValue, calls: &dyn Fn()) -> web_sys::js_sys::Promise;
}

impl Gpu {
    /// Makes the pipelines that have been asked for, side by side in a browser. A submission would make them in turn.
    pub async fn compile(&self) {
        let pending = &self.pipelines.pending;
        // The browser caches a pipeline only while something holds it.
        #[cfg(target_arch = "wasm32")]
        let _held = match self.device.as_webgpu() {
            Some(device) if !pending.0.borrow().is_empty() => {
                let all = rehearse(device, &|| pending.0.borrow().iter().for_each(|later| later.rehearse()));
                wasm_bindgen_futures::JsFuture::from(all).await.ok()
            }
            _ => None,
        };
        pending.finish();
    }
}
