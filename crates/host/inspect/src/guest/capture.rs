//! Records a frame, and hands it over a chunk at a time.
//!
//! Invariant: a game holds one capture at most, on its GPU. Any chunk can be asked for again while it does, and after
//! that the answer is `capture-lost`, so whoever asks is never left waiting.

use oriel_core::{Code, Result, Value, codes, json, lean::Tooled};
use oriel_frame::{Readback, tools::Ask};

use super::{Guest, GuestOperation};
use crate::{Kind, Parameter, arguments};

arguments!(Record {
    /// Whether the frame is drawn as in play.
    live: bool = Parameter::flag(),
    /// Its width and height, if not the viewport's.
    size: Option<[u32; 2]> = Parameter::option("WxH", Kind::Size(u32::MAX)),
    /// The most bytes that are kept of one buffer or texture.
    limit: Option<u64> = Parameter::option("BYTES", Kind::Whole(0, u64::MAX)),
});

arguments!(Chunk {
    /// The `id` that recording gave.
    id: String = Parameter::option("ID", Kind::Text),
    /// Its number, from 0.
    chunk: u64 = Parameter::option("N", Kind::Whole(0, u64::MAX)),
});

arguments!(Nothing {});

/// The capture that the renderer holds.
pub(super) struct Pending {
    id: String,
    owner: u64,
}

pub fn operations() -> Vec<GuestOperation> {
    vec![
        GuestOperation::new("capture-frame", "Records a frame, and gives all of it but its contents.", record),
        GuestOperation::new("capture-chunk", "Gives a digest, and one chunk of those.", chunk),
        GuestOperation::new("capture-end", "Frees the capture.", async |guest: &mut Guest, _: Nothing| {
            let owner = guest.capture.as_ref().map(|pending| pending.owner);
            guest.release_capture(owner.unwrap_or_default()).await.map(|()| json!(owner.is_some()))
        }),
    ]
}

impl Guest {
    pub(super) async fn ask_renderer(&mut self, ask: Ask) -> Result<Vec<u8>> {
        self.frames.read_back(Readback::Tool(Tooled::new(|| ask))).await
    }

    /// Frees the capture, if it is this owner's.
    pub(super) async fn release_capture(&mut self, owner: u64) -> Result<()> {
        if self.capture.take_if(|pending| pending.owner == owner).is_none() {
            return Ok(());
        }
        match self.ask_renderer(Ask::Release).await {
            Err(error) if error.code != Code::NoPicture => Err(error),
            _ => Ok(()),
        }
    }
}

async fn record(guest: &mut Guest, Record { live, size, limit }: Record) -> Result<Value> {
    if !guest.frames.launch.draw {
        let instead = "start the session without `--no-gpu`".into();
        return Err(codes::NotAvailable { feature: "frame without a GPU".into(), instead }.into());
    }
    guest.capture = None;
    guest.frames.app.settle().await?;
    guest.ask_renderer(Ask::Record(limit.unwrap_or(u64::MAX))).await?;

    let frames = &mut guest.frames;
    let viewport = frames.app.viewport();
    frames.app.resize(size.unwrap_or(viewport));
    frames.app.survey(&[], &guest.seen, Vec::new());
    let drawn = if live { frames.live_frame().map(drop) } else { frames.exact_frame().await };
    frames.app.resize(viewport);
    drawn?;

    guest.bytes = guest.ask_renderer(Ask::Recorded).await?;
    // No two runs share the first, nor two frames of a run the second.
    let id =
        format!("{}-{}", guest.frames.launch.followed.unwrap_or(0), guest.frames.describe()["frames"]["submitted"]);
    guest.capture = Some(Pending { id: id.clone(), owner: guest.owner });
    Ok(json!({ "id": id, "tick": guest.frames.app.tick() }))
}

async fn chunk(guest: &mut Guest, Chunk { id, chunk }: Chunk) -> Result<Value> {
    if guest.capture.as_ref().is_none_or(|pending| pending.id != id) {
        return Err(codes::CaptureLost { reason: "it was cancelled or replaced, or is of another run".into() }.into());
    }
    guest.bytes = guest.ask_renderer(Ask::Chunk(chunk)).await.map_err(|error| match error.code == Code::NoPicture {
        true => codes::CaptureLost { reason: "its renderer is gone".into() }.into(),
        false => error,
    })?;
    Ok(Value::Null)
}
