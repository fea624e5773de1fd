//! The engine worker's side: the frame loop's host, over JavaScript.

use std::{
    pin::Pin,
    rc::Rc,
    task::{Context, Poll, ready},
};

use js_sys::{Promise, Uint8Array};
use oriel_app::{FrameLoop, Host, HostEvent, News, Order, Outcome, Pace, Renewal, unpack};
use oriel_core::{Error, Result, Value, codes, json, spans::Clock};
use oriel_ecs::SystemProbe;
use oriel_frame::{
    FrameReceipt, Readback,
    sound::{HAS_SOUND, Intent},
};
use oriel_plugin::Scope;
use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, future_to_promise};

use crate::{clock::CLOCK, fetch::Remote, page};

#[wasm_bindgen]
extern "C" {
    /// `EngineLink` in `web/src/workers/engine.ts`.
    pub type EngineLink;
    #[wasm_bindgen(method)]
    fn now(this: &EngineLink) -> f64;
    #[wasm_bindgen(method, js_name = requestBeat)]
    fn request_beat(this: &EngineLink, with_display: bool);
    #[wasm_bindgen(method)]
    fn event(this: &EngineLink) -> Promise;
    #[wasm_bindgen(method)]
    fn present(this: &EngineLink, frame: &[u8]);
    #[wasm_bindgen(method, js_name = readBack)]
    fn read_back(this: &EngineLink, what: &str);
    #[wasm_bindgen(method)]
    fn renew(this: &EngineLink, with_surface: bool);
    #[wasm_bindgen(method, js_name = loseDevice)]
    fn lose_device(this: &EngineLink);
    #[wasm_bindgen(method, js_name = takeCheckpoint)]
    fn take_checkpoint(this: &EngineLink) -> Option<Vec<u8>>;
}

/// What the page and the render worker send: as JSON text, or as the head of a packet if bytes follow.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Message {
    Beat,
    /// An `InputEvent`, unless it is about a key that the engine has no name for.
    Input(Value),
    /// The same, from this player's gamepad.
    Pad(u32, Value),
    Order(Order),
    Stored(Result<Option<String>, String>),
    Receipt(FrameReceipt),
    ReadBack(Result<()>),
    Request,
    Failed(Error),
}

/// Runs a game, and tells the page how it ended. `cooked` is the address of its cooked folder.
pub fn run_engine(game: fn(&mut Scope) -> Result<()>, launch: String, cooked: String, link: EngineLink) -> Promise {
    page::tell_panics(SystemProbe::default());
    let run = async move {
        let launch = page::parse_launch(&launch)?;
        let main = move |scope: &mut Scope| {
            page::tell_panics(scope.world().probe());
            #[cfg(target_feature = "atomics")]
            crate::threads::lend(scope.world(), launch.threads);
            game(scope)
        };
        let (host, source) = (Box::new(Worker { link, next: None, spent: None }), Rc::new(Remote::new(cooked)));
        let mut frames = FrameLoop::new(launch, main, source, host).await?;
        if oriel_app::ROOMS {
            frames.allow_rooms(game, crate::socket::dial);
        }
        steer(frames).await
    };
    future_to_promise(async move {
        match run.await {
            Ok(mut outcome) => {
                let picture = std::mem::take(&mut outcome.picture);
                page::tell(&News::Ended(Box::new(outcome)), &picture);
            }
            Err(error) => page::tell(&News::Failed(error), &[]),
        }
        Ok(JsValue::UNDEFINED)
    })
}

/// A shipped game plays by itself, and holds nothing that would answer a tool.
async fn steer(frames: FrameLoop) -> Result<Outcome> {
    #[cfg(feature = "session")]
    return oriel_inspect::guest::run(frames).await;
    #[cfg(not(feature = "session"))]
    frames.play().await
}

struct Worker {
    link: EngineLink,
    next: Option<JsFuture>,
    /// The last frame's buffer. Its bytes leave wasm memory by copy, so it is free again at once.
    spent: Option<Vec<u8>>,
}

impl Host for Worker {
    fn now(&self) -> f64 {
        self.link.now()
    }

    fn clock(&self) -> Option<Clock> {
        CLOCK
    }

    fn request_beat(&mut self, pace: Pace) {
        self.link.request_beat(pace == Pace::Display);
    }

    fn poll_event(&mut self, context: &mut Context) -> Poll<HostEvent> {
        if let Some(buffer) = self.spent.take() {
            return Poll::Ready(HostEvent::Spent(buffer));
        }
        loop {
            let next = self.next.get_or_insert_with(|| self.link.event().into());
            let event = ready!(Pin::new(next).poll(context)).expect("a mailbox never fails");
            self.next = None;
            let packet = event.as_string().map_or_else(|| event.unchecked_into::<Uint8Array>().to_vec(), Vec::from);
            let (message, bytes) = match unpack(&packet) {
                Ok(parts) => parts,
                // A page's message may nest too deeply, or hold half of a character.
                Err(error) => {
                    let malformed = codes::FileMalformed { format: "JSON".into(), reason: error.to_string() };
                    page::tell(&News::Reported(malformed.into(), 0), &[]);
                    continue;
                }
            };
            return Poll::Ready(match message {
                Message::Beat => HostEvent::Beat,
                Message::Input(input) => match serde_json::from_value(input) {
                    Ok(input) => HostEvent::Input(input),
                    Err(_) => continue,
                },
                Message::Pad(player, input) => match serde_json::from_value(input) {
                    Ok(input) => HostEvent::Pad(player, input),
                    Err(_) => continue,
                },
                Message::Order(order) => HostEvent::Order(order),
                Message::Stored(done) => HostEvent::Stored(done),
                Message::Receipt(receipt) => HostEvent::Receipt(receipt),
                Message::ReadBack(read) => HostEvent::ReadBack(read.map(|()| bytes.into())),
                Message::Request => HostEvent::Request(bytes.into()),
                Message::Failed(error) => HostEvent::Failed(error),
            });
        }
    }

    fn present(&mut self, frame: Vec<u8>) {
        self.link.present(&frame);
        self.spent = Some(frame);
    }

    fn read_back(&mut self, what: Readback) {
        self.link.read_back(&json!(what).to_string());
    }

    fn renew(&mut self, renewal: Renewal) {
        self.link.renew(renewal == Renewal::Surface);
    }

    fn lose_device(&mut self) {
        self.link.lose_device();
    }

    fn play(&mut self, intents: Vec<Intent>) {
        let is_clip = |intent: &Intent| matches!(intent, Intent::Clip(_));
        if HAS_SOUND {
            for run in intents.chunk_by(|one, next| !is_clip(one) && !is_clip(next)) {
                page::tell(&News::Sound(json!(run)), if let [Intent::Clip(clip)] = run { &clip.data } else { &[] });
            }
        }
    }

    fn take_checkpoint(&mut self) -> Option<Vec<u8>> {
        self.link.take_checkpoint()
    }

    fn tell(&mut self, news: &News, bytes: &[u8]) {
        page::tell(news, bytes);
    }
}
