//! The game's page.

use oriel_core::Value;
use oriel_shell::Page;

use crate::functions;

functions! { page:
    /// What the page started the game with, or null.
    fn data(cx) -> Value {
        Ok(cx.world()?.resource::<Page>()?.data().clone())
    }

    /// Takes the oldest message that the page has sent.
    fn receive(cx) -> Option<Value> {
        Ok(cx.world_mut()?.resource_mut::<Page>()?.receive())
    }

    /// Sends the page a message. Every one arrives, in order.
    fn post(cx, message: Value) -> () {
        cx.world_mut()?.resource_mut::<Page>().map(|page| page.post(message))
    }

    /// Sets a value that the page shows. It may be set in every tick: the page hears only of changes.
    fn show(cx, key: String, value: Value) -> () {
        cx.world_mut()?.resource_mut::<Page>().map(|page| page.show(&key, value))
    }

    /// All that `show` has set.
    fn shown(cx) -> Value as "Record<string, unknown>" {
        Ok(cx.world()?.resource::<Page>()?.shown().clone().into())
    }
}
