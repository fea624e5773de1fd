//! Keys, mouse, touch, text and gamepads. Each function asks about the first player, unless it is given another.

use oriel_core::{Result, Value, json, math::Vec2};
use oriel_input::{Input, Key, PlayerInput, Rumble};

use crate::{Context, Json, functions};

fn of<'a>(cx: &'a Context, player: Option<u32>) -> Result<&'a PlayerInput> {
    Ok(cx.world()?.resource::<Input>()?.player(player.unwrap_or(0)))
}

functions! { input:
    /// Whether a key, or an action such as `'jump'`, is down. An unknown action is reported, and is up.
    fn held(cx, key: String as "Key | Uncapitalize<string>", player: Option<u32>) -> bool {
        of(cx, player).and_then(|input| Ok(input.held(input.button(&key)?)))
    }

    /// Every key that is down.
    fn held_keys(cx, player: Option<u32>) -> Value as "Key[]" {
        Ok(of(cx, player)?.held_keys().map(Key::name).collect())
    }

    /// Whether a key or an action went down since this schedule last ran.
    fn pressed(cx, key: String as "Key | Uncapitalize<string>", player: Option<u32>) -> bool {
        of(cx, player).and_then(|input| Ok(input.pressed(input.button(&key)?)))
    }

    /// How many times it did, which is more than once only in a slow frame.
    fn presses(cx, key: String as "Key | Uncapitalize<string>", player: Option<u32>) -> u32 {
        of(cx, player).and_then(|input| Ok(input.presses(input.button(&key)?)))
    }

    /// Whether a key or an action came up since this schedule last ran.
    fn released(cx, key: String as "Key | Uncapitalize<string>", player: Option<u32>) -> bool {
        of(cx, player).and_then(|input| Ok(input.released(input.button(&key)?)))
    }

    /// -1 while only `negative` is down, 1 while only `positive` is, else 0.
    fn axis(
        cx, negative: String as "Key | Uncapitalize<string>", positive: String as "Key | Uncapitalize<string>",
        player: Option<u32>
    ) -> f32 {
        of(cx, player).and_then(|input| Ok(input.axis(input.button(&negative)?, input.button(&positive)?)))
    }

    /// An axis from `[axes]` in `oriel.toml`, with +Y up or forward. It is a rate, even from the mouse, so multiply it
    /// by this schedule's delta. An unknown axis is reported, and is zero.
    fn vector(cx, axis: String, player: Option<u32>) -> Vec2 {
        Ok(of(cx, player)?.vector(&axis))
    }

    /// The same, for an axis that has one direction.
    fn value(cx, axis: String, player: Option<u32>) -> f32 {
        Ok(of(cx, player)?.value(&axis))
    }

    /// Whether the project has an axis of this name.
    fn has_axis(cx, axis: String) -> bool {
        Ok(of(cx, None)?.has_axis(&axis))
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

    /// What was typed since this schedule last ran, in the player's own layout.
    fn text(cx, player: Option<u32>) -> String {
        Ok(of(cx, player)?.text().into())
    }

    /// The fingers that were lifted since this schedule last ran, and then those that are down.
    fn touches(cx, player: Option<u32>) -> crate::WithVectors as
        "{ finger: number; start: Vec2; position: Vec2; pressed: boolean; released: boolean }[]"
    {
        Ok(crate::WithVectors(of(cx, player)?.touches().map(|touch| json!(touch)).collect()))
    }

    /// Whether the player has a gamepad.
    fn has_pad(cx, player: Option<u32>) -> bool {
        Ok(of(cx, player)?.has_pad())
    }

    /// The left stick, at most 1 long, with +Y up.
    fn left_stick(cx, player: Option<u32>) -> Vec2 {
        Ok(of(cx, player)?.left_stick())
    }

    /// The right stick, likewise.
    fn right_stick(cx, player: Option<u32>) -> Vec2 {
        Ok(of(cx, player)?.right_stick())
    }

    /// How far the left and the right trigger are pulled, from 0 to 1.
    fn triggers(cx, player: Option<u32>) -> Vec2 {
        Ok(of(cx, player)?.triggers())
    }

    /// What the player last used, and so which prompts to show.
    fn device(cx, player: Option<u32>) -> Value as "'keyboard' | 'pad' | 'touch'" {
        Ok(json!(of(cx, player)?.device()))
    }

    /// Asks to shake a gamepad: its motors from 0 to 1, for at most 5 seconds. The result, with the id that this gives,
    /// is in a later update's `rumbles`.
    fn rumble(
        cx, rumble: Json<Rumble> as "{ strong?: number; weak?: number; seconds?: number }", player: Option<u32>
    ) -> u32 {
        cx.world_mut()?.resource_mut::<Input>()?.rumble(player.unwrap_or(0), rumble.0)
    }

    /// The answers to `rumble` that came since this schedule last ran.
    fn rumbles(cx, player: Option<u32>) -> Value as "{ id: number; outcome: 'played' | 'unsupported' | 'noPad' }[]" {
        Ok(json!(of(cx, player)?.rumbles()))
    }

    /// The picture's width and height in pixels, which the pointer is measured against.
    fn viewport(cx) -> Vec2 {
        Ok(cx.world()?.resource::<Input>()?.viewport().as_vec2())
    }
}
