//! A script's realms in the lanes of an isolated page. The other half is `web/src/workers/lanes.ts`.
//!
//! Invariant: a lane's calls come to this thread, which answers them one at a time while it waits for all to end.

use oriel_core::{Map, Result, Value, codes, json};
use wasm_bindgen::prelude::*;

use super::{
    Host, Sources, Thrown,
    backend::{give, take},
    math,
};

#[wasm_bindgen]
extern "C" {
    #[derive(Clone)]
    type Lanes;
    #[wasm_bindgen(thread_local_v2, js_name = orielLanes)]
    static LANES: Option<Lanes>;
    #[wasm_bindgen(method, getter)]
    fn deadline(this: &Lanes) -> f64;
    #[wasm_bindgen(method)]
    fn open(this: &Lanes) -> u32;
    #[wasm_bindgen(method)]
    fn close(this: &Lanes, script: u32);
    #[wasm_bindgen(method)]
    fn count(this: &Lanes) -> usize;
    #[wasm_bindgen(method)]
    fn holds(this: &Lanes, script: u32) -> bool;
    #[wasm_bindgen(method)]
    fn busy(this: &Lanes) -> String;
    #[wasm_bindgen(method)]
    fn run(
        this: &Lanes,
        job: &str,
        count: usize,
        memory: JsValue,
        ask: &mut dyn FnMut(u32, u32, JsValue, JsValue, JsValue, JsValue, JsValue) -> Result<JsValue, JsValue>,
    ) -> Option<String>;
}

/// Calls a function of `Math` in a lane's own instance of this module. It comes by its place in the table, and not by
/// name, so that a game with no script links none of them.
#[wasm_bindgen(js_name = laneMath)]
pub fn lane_math(function: usize, x: f64, y: f64) -> f64 {
    // SAFETY: `load` took it from this same module, and WebAssembly checks the type of what it calls.
    unsafe { std::mem::transmute::<usize, math::Function>(function)(x, y) }
}

/// It is not kept, since a JavaScript value cannot be sent where memory is shared.
fn lanes() -> Lanes {
    LANES.with(Clone::clone).expect("`Workers::open` found them")
}

pub(crate) struct Workers {
    script: u32,
}

impl Workers {
    /// None unless the page has lanes.
    pub fn open() -> Option<Self> {
        LANES.with(Clone::clone).map(|lanes| Self { script: lanes.open() })
    }

    /// How many there are. None is, until all have started.
    pub fn count(&self) -> usize {
        lanes().count()
    }

    /// Whether they have run the script's modules.
    pub fn is_loaded(&self) -> bool {
        lanes().holds(self.script)
    }

    /// Runs the script's modules in every lane, each of which has one of these hosts.
    pub fn load(&self, sources: &Sources, hosts: &mut [impl Host]) -> Result<Vec<Option<Thrown>>> {
        let math: Map<_, _> = math::FUNCTIONS.iter().map(|&(name, it)| (name.into(), json!(it as usize))).collect();
        let source = json!({ "name": sources.name, "text": sources.script.text, "math": math });
        self.run(json!({ "script": self.script, "source": source }), hosts)
    }

    /// Calls an entry, which is given first, in as many lanes as there are hosts.
    pub fn call(&self, call: [&str; 3], hosts: &mut [impl Host]) -> Result<Vec<Option<Thrown>>> {
        self.run(json!({ "script": self.script, "call": call }), hosts)
    }

    /// When each lane began and ended its last job, in seconds on the profiler's clock.
    pub fn busy(&self) -> Vec<[f64; 2]> {
        serde_json::from_str(&lanes().busy()).unwrap_or_default()
    }

    fn run(&self, job: Value, hosts: &mut [impl Host]) -> Result<Vec<Option<Thrown>>> {
        // A lane gets only copies, so there is nothing to take back.
        let (count, exposed) = (hosts.len(), false.into());
        let mut ask = |lane: u32, function, a, b, c, d, e| -> Result<JsValue, JsValue> {
            let result = hosts[lane as usize].call(function, &mut [a, b, c, d, e].map(take));
            result.map(|result| give(result, &exposed)).map_err(|error| json!(error).to_string().into())
        };
        let thrown = lanes().run(&job.to_string(), count, wasm_bindgen::memory(), &mut ask);
        let late = || codes::DeadlineExceeded { phase: "kernel".into(), seconds: lanes().deadline() };
        Ok(serde_json::from_str(&thrown.ok_or_else(late)?).expect("both ends are one build"))
    }
}

impl Drop for Workers {
    fn drop(&mut self) {
        lanes().close(self.script);
    }
}
