//! Pictures of a followed game.
//!
//! Invariant: a picture shows the state as it is when asked for, with all of its assets, and time does not move.

use oriel_core::{Code, Result, Value, codes, json};
use oriel_frame::Readback;

use super::{Guest, GuestOperation};
use crate::{Kind, Parameter, arguments};

arguments!(Picture {
    /// Its width and height, if not the viewport's.
    size: Option<[u32; 2]> = Parameter::option("WxH", Kind::Size(u32::MAX)),
});

pub fn operations() -> Vec<GuestOperation> {
    vec![GuestOperation::new("picture", "Draws a frame, and gives its pixels.", picture)]
}

impl Guest {
    /// Draws the present state and waits for the GPU. What a failed asset leaves out is reported, and not a failure.
    pub(super) async fn draw(&mut self, size: Option<[u32; 2]>) -> Result<()> {
        let frames = &mut self.frames;
        if !frames.launch.draw {
            let instead = "start the session without `--no-gpu`".into();
            return Err(codes::NotAvailable { feature: "picture without a GPU".into(), instead }.into());
        }
        frames.app.settle().await?;
        let viewport = frames.app.viewport();
        frames.app.resize(size.unwrap_or(viewport));
        let drawn = frames.exact_frame().await;
        frames.app.resize(viewport);
        drawn
    }
}

async fn picture(guest: &mut Guest, picture: Picture) -> Result<Value> {
    guest.draw(picture.size).await?;
    guest.frames.app.check_picture().or_else(|error| if error.code == Code::NoCamera { Err(error) } else { Ok(()) })?;
    guest.bytes = guest.frames.read_back(Readback::Picture).await?;
    Ok(json!({ "tick": guest.frames.app.tick() }))
}
