//! What a game has of the place that it runs in: its page, its window, its storage and its render targets.
//!
//! Internal to Oriel: games use the `oriel` crate. Invariant: a system only queues [`Errand`]s and reads what came as
//! [`Mail`] before its update, so a recording of the mail repeats the run. None of it is in a hash or a snapshot.

mod feedback;
mod page;
mod storage;
mod targets;
mod window;

use std::collections::VecDeque;

use oriel_core::{Map, Result, Value};
use oriel_ecs::World;
use oriel_plugin::Scope;
use serde::{Deserialize, Serialize};

pub use self::{
    feedback::{FeatureFeedback, RenderFeedback},
    page::Page,
    storage::{Storage, StorageAction, StorageRequest, Stored},
    targets::{TargetNews, TargetPixels, TargetState, Targets},
    window::{Window, WindowMode},
};

/// A game that takes none of its messages, or of its results, keeps the last this many.
const MOST_WAITING: usize = 1024;

/// Something that reaches a World from its host.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Mail {
    /// A message from the page.
    Message(Value),
    /// How a request to storage went.
    Stored(Stored),
    /// How the window is now.
    Window(WindowMode),
    /// What the renderer says of targets.
    Targets(TargetNews),
    /// What a render feature says of a frame: its entity, its tick, the frame, and the bits of its numbers.
    Feedback(Vec<u64>),
}

/// Something that a World asks of its host.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Errand {
    /// A message for the page.
    Post(Value),
    /// The values of the page's state that have changed.
    State(Map<String, Value>),
    /// A request to storage.
    Store(StorageRequest),
    /// To lock the pointer, or to let it go.
    LockPointer(bool),
    /// To fill the screen, or to stop.
    Fullscreen(bool),
    /// To offer an input method or a keyboard on the screen, or to stop.
    Typing(bool),
    /// With this ticket, to shake the gamepad of this number: its strong and weak motors, for so many seconds.
    Rumble(u32, u32, [f64; 3]),
}

/// Adds its resources. `data` is what the game was started with.
pub fn plugin(scope: &mut Scope, data: Value) -> Result<()> {
    scope.resource(Page::new(data))?;
    scope.resource(Storage::default())?;
    if Targets::MAY_MEET {
        scope.resource(Targets::default())?;
    }
    if RenderFeedback::MAY_MEET {
        scope.resource(RenderFeedback::default())?;
    }
    scope.resource(Window::default())
}

/// Hands a World its mail, before an update.
pub fn deliver(world: &mut World, mail: &Mail) -> Result<()> {
    match mail {
        Mail::Message(message) => keep(&mut world.resource_mut::<Page>()?.inbox, message.clone()),
        Mail::Stored(stored) => {
            stored.error.iter().for_each(|error| world.report(error.clone()));
            keep(&mut world.resource_mut::<Storage>()?.inbox, stored.clone());
        }
        Mail::Window(mode) => world.resource_mut::<Window>()?.mode = *mode,
        Mail::Targets(news) if Targets::MAY_MEET => world.resource_mut::<Targets>()?.hear(news.clone()),
        Mail::Feedback(words) if RenderFeedback::MAY_MEET => world.resource_mut::<RenderFeedback>()?.hear(words),
        Mail::Targets(_) | Mail::Feedback(_) => {}
    }
    Ok(())
}

/// Takes what a World has asked for since the last call.
pub fn take_errands(world: &mut World, into: &mut Vec<Errand>) -> Result<()> {
    let page = world.resource_mut::<Page>()?;
    into.extend(page.outbox.drain(..).map(Errand::Post));
    if !page.changed.is_empty() {
        into.push(Errand::State(std::mem::take(&mut page.changed)));
    }
    into.extend(world.resource_mut::<Storage>()?.outbox.drain(..).map(Errand::Store));
    into.append(&mut world.resource_mut::<Window>()?.outbox);
    Ok(())
}

fn keep<T>(queue: &mut VecDeque<T>, item: T) {
    queue.drain(..(queue.len() + 1).saturating_sub(MOST_WAITING));
    queue.push_back(item);
}
