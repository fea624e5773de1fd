//! A player's saves and settings.

use oriel_core::{Value, json};
use oriel_shell::Storage;

use crate::functions;

functions! { storage:
    /// Asks for a key's value.
    fn read(cx, key: String) -> () {
        cx.world_mut()?.resource_mut::<Storage>()?.read(&key)
    }

    /// Replaces a key's value, such as with `world.save()`.
    fn write(cx, key: String, value: Value) -> () {
        cx.world_mut()?.resource_mut::<Storage>()?.write(&key, &value)
    }

    /// Removes a key's value.
    fn remove(cx, key: String) -> () {
        cx.world_mut()?.resource_mut::<Storage>()?.remove(&key)
    }

    /// Takes the oldest answer. Each request is answered in a later update, in the order asked.
    fn receive(cx) -> Option<Value> as "{ key: string; action: 'read' | 'write' | 'remove'; value: unknown; error: { code: string; expected: string; hint: string } | null }" {
        Ok(cx.world_mut()?.resource_mut::<Storage>()?.receive().map(|stored| json!(stored)))
    }
}
