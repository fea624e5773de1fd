//! Keyboard and mouse. Each function asks about the first player, unless it is given another.

use oriel_core::{Result, Value, math::Vec2};
use oriel_input::{Input, Key, PlayerInput};

use crate::{Context, functions};

fn of<'a>(cx: &'a Context, player: Option<u32>) -> Result<&'a PlayerInput> {
    Ok(cx.world()?.resource::<Input>()?.player(player.unwrap_or(0)))
}

functions! { input:
    /// Whether a key is down.
    fn held(cx, key: Key, player: Option<u32>) -> bool {
        Ok(of(cx, player)?.held(key))
    }

    /// Every key that is down.
    fn held_keys(cx, player: Option<u32>) -> Value as "Key[]" {
        Ok(of(cx, player)?.held_keys().map(Key::name).collect())
    }

    /// Whether a key went down since this schedule last ran.
    fn pressed(cx, key: Key, player: Option<u32>) -> bool {
        Ok(of(cx, player)?.pressed(key))
    }

    /// Whether a key came up since this schedule last ran.
    fn released(cx, key: Key, player: Option<u32>) -> bool {
        Ok(of(cx, player)?.released(key))
    }

    /// -1 while only `negative` is down, 1 while only `positive` is, else 0.
    fn axis(cx, negative: Key, positive: Key, player: Option<u32>) -> f64 {
        Ok(of(cx, player)?.axis(negative, positive).into())
    }

    /// Where the pointer is, in pixels from the picture's top left.
    fn pointer(cx, player: Option<u32>) -> Vec2 {
        Ok(of(cx, player)?.pointer())
    }

    /// How far the mouse moved since this schedule last ran.
    fn motion(cx, player: Option<u32>) -> Vec2 {
        Ok(of(cx, player)?.motion())
    }

    /// How many notches the wheel turned since this schedule last ran; positive is right and down.
    fn wheel(cx, player: Option<u32>) -> Vec2 {
        Ok(of(cx, player)?.wheel())
    }

    /// The picture's width and height in pixels, which the pointer is measured against.
    fn viewport(cx) -> Vec2 {
        Ok(cx.world()?.resource::<Input>()?.viewport().as_vec2())
    }
}
