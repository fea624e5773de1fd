//! The engine worker's side: the frame loop's host, over JavaScript.

use std::rc::Rc;

use js_sys::Promise;
use oriel_app::{Host, HostEvent};
use oriel_core::{Error, Result, Value};
use oriel_ecs::SystemProbe;
use oriel_frame::FrameReceipt;
use oriel_plugin::Scope;
use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, future_to_promise};

use crate::{
    fetch::Remote,
    page::{self, News},
};

#[wasm_bindgen]
extern "C" {
    /// `EngineLink` in `web/src/workers/engine.ts`.
    pub type EngineLink;
    #[wasm_bindgen(method)]
    fn now(this: &EngineLink) -> f64;
    #[wasm_bindgen(method, js_name = requestBeat)]
    fn request_beat(this: &EngineLink);
    #[wasm_bindgen(method)]
    fn event(this: &EngineLink) -> Promise;
    #[wasm_bindgen(method)]
    fn present(this: &EngineLink, frame: &[u8]);
}

/// What the page and the render worker send, as JSON.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Message {
    Beat,
    /// An `InputEvent`, unless it is about a key that the engine has no name for.
    Input(Value),
    Resize([u32; 2]),
    Receipt(FrameReceipt),
    Failed(Error),
}

/// Runs a game, and tells the page how it ended. `cooked` is the address of its cooked folder.
pub fn run_engine(game: fn(&mut Scope) -> Result<()>, launch: String, cooked: String, link: EngineLink) -> Promise {
    page::tell_panics(SystemProbe::default());
    let game = move |scope: &mut Scope| {
        page::tell_panics(scope.world().probe());
        game(scope)
    };
    let run = async move {
        let mut host = Worker { link, spent: None };
        oriel_app::run(&page::parse_launch(&launch)?, game, Rc::new(Remote::new(cooked)), &mut host).await
    };
    future_to_promise(async move {
        run.await.as_ref().map_or_else(News::Failed, News::Outcome).tell();
        Ok(JsValue::UNDEFINED)
    })
}

struct Worker {
    link: EngineLink,
    /// The last frame's buffer. Its bytes leave wasm memory by copy, so it is free again at once.
    spent: Option<Vec<u8>>,
}

impl Host for Worker {
    fn now(&self) -> f64 {
        self.link.now()
    }

    fn request_beat(&mut self) {
        self.link.request_beat();
    }

    async fn event(&mut self) -> HostEvent {
        if let Some(buffer) = self.spent.take() {
            return HostEvent::Spent(buffer);
        }
        loop {
            let text = JsFuture::from(self.link.event()).await.ok().and_then(|event| event.as_string());
            return match serde_json::from_str(&text.unwrap_or_default()).expect("both ends are one build") {
                Message::Beat => HostEvent::Beat,
                Message::Input(input) => match serde_json::from_value(input) {
                    Ok(input) => HostEvent::Input(input),
                    Err(_) => continue,
                },
                Message::Resize(size) => HostEvent::Resize(size),
                Message::Receipt(receipt) => HostEvent::Receipt(receipt),
                Message::Failed(error) => HostEvent::Failed(error),
            };
        }
    }

    fn present(&mut self, frame: Vec<u8>) {
        self.link.present(&frame);
        self.spent = Some(frame);
    }

    fn report(&mut self, error: &Error) {
        News::Reported(error).tell();
    }
}
