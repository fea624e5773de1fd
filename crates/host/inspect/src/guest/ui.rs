//! `ui tree`, and the game's half of `ui click`.

use oriel_core::{Result, Value, json, math::UVec2};
use oriel_input::InputEvent;
use oriel_ui::inspect;

use super::{Guest, GuestOperation};
use crate::{Kind, Parameter, arguments, reply::fill};

arguments!(Tree {
    /// Lists only this entity's part of the UI.
    name: Option<String> = Parameter::positional("NAME", Kind::Text),
    /// Lays it out for a picture of this size, in place of the viewport.
    size: Option<[u32; 2]> = Parameter::option("WxH", Kind::Size(8192)),
    /// The `next` of the page before.
    cursor: usize = Parameter::option("CURSOR", Kind::Whole(0, u32::MAX.into())),
});

arguments!(Aim {
    /// The control.
    name: String = Parameter::positional("NAME", Kind::Text).required(),
    /// How far across it.
    at: Option<f32> = Parameter::option("SHARE", Kind::Number(0.0, 1.0)),
});

pub fn operations() -> Vec<GuestOperation> {
    vec![
        GuestOperation::new("ui tree", "Lists the elements of the UI that are shown, from back to front.", tree).offered(
            "Each has its `name`, `kind` and `box`, which is `[x, y, width, height]` in pixels. Where they apply it has \
             its `text` and `lines`, `value`, `scroll`, `modal`, `focused`, `hovered`, `pressed` and `disabled`. One \
             that is cut off has `clippedBy` and the `visible` box, one whose content does not fit has `overflows`, and \
             one that is drawn over others `overlaps`.",
            "oriel ui tree pause --size 390x844",
        ),
        GuestOperation::new("ui aim", "Gives the input that would click a control.", aim),
    ]
}

async fn tree(guest: &mut Guest, Tree { name, size, cursor }: Tree) -> Result<Value> {
    guest.frames.app.settle().await?;
    let under = name.map(|name| guest.names()?.find(&name)).transpose()?;
    let size = UVec2::from(size.unwrap_or(guest.frames.app.viewport()));
    let (items, next) = inspect::tree(guest.world()?, size, (under, cursor), |items| fill(items, usize::MAX))?;
    Ok(json!({ "size": size.to_array(), "items": items, "next": next }))
}

/// In the form of an input file.
async fn aim(guest: &mut Guest, Aim { name, at }: Aim) -> Result<Value> {
    guest.frames.app.settle().await?;
    let (entity, size) = (guest.names()?.find(&name)?, guest.frames.app.viewport());
    let written =
        inspect::click(guest.world()?, size.into(), entity, at)?.into_iter().filter_map(|event| match event {
            InputEvent::Pointer(pixel) => Some(json!({ "tick": 0, "pointer": pixel.to_array() })),
            InputEvent::Wheel(notches) => Some(json!({ "tick": 0, "wheel": notches.to_array() })),
            InputEvent::Press(key) => Some(json!({ "tick": 0, "press": key })),
            InputEvent::Release(key) => Some(json!({ "tick": 0, "release": key })),
            _ => None,
        });
    Ok(written.collect())
}
