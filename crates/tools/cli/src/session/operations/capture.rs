//! `capture`, and `graph`, which is a capture with no contents.
//!
//! Invariant: a chunk reaches the file only if it matches its digest. A draft stays for as long as the game may still
//! hold the rest of it.

use std::path::{Path, PathBuf};

use oriel_assets::Digest;
use oriel_core::{Code, Result, Value, codes, json};
use oriel_inspect::{Kind, Operation, Parameter, Reply, arguments};
use oriel_tape::{Draft, Head};

use super::pictures::SECONDS;
use crate::{
    project::LARGEST_SIDE,
    session::{Session, chart::chart, misuse},
    table,
};

/// How often a chunk is asked for before it is given up on.
const TRIES: usize = 3;

arguments!(Capture {
    /// Where to save it; by default `.oriel/tapes/frame.tape`.
    out: Option<PathBuf> = Parameter::option("TAPE", Kind::Path),
    /// Records a frame as play draws it, and not as `shot` does.
    live: bool = Parameter::flag(),
    /// Its size in pixels, if not the viewport's.
    size: Option<[u32; 2]> = Parameter::option("WxH", Kind::Size(LARGEST_SIDE)),
    /// Leaves out the contents of each buffer or texture that is larger.
    limit: Option<u64> = Parameter::option("BYTES", Kind::Whole(0, u64::MAX)),
    /// Stops after so many chunks.
    chunks: Option<u64> = Parameter::option("N", Kind::Whole(0, u32::MAX.into())),
    /// Goes on with a tape that is not complete.
    resume: bool = Parameter::flag(),
    /// Gives up such a tape.
    cancel: bool = Parameter::flag(),
    /// The most seconds to wait for the frame, as for `shot`.
    timeout: Option<f64> = Parameter::option("SECONDS", SECONDS),
});

arguments!(Graph {
    /// Also draws it.
    out: Option<PathBuf> = Parameter::option("PNG", Kind::Path),
    /// The `next` of the page before.
    cursor: usize = Parameter::option("CURSOR", Kind::Whole(0, u32::MAX.into())),
});

pub fn operations() -> Vec<Operation<Session>> {
    vec![
        Operation::new("capture", "Records one frame of the GPU's work as a tape.", capture)
            .with_description(
                "Time does not move. The reply has the `tape`'s path, whether it is `complete`, its count of `works`, and \
                 what was `leftOut`.",
            )
            .with_example("oriel capture --out frame.tape"),
        Operation::new("graph", "Lists the passes that draw a frame.", graph)
            .with_description("Each has what it `reads` and `writes`. With `--out` the reply has the `picture`'s path.")
            .with_example("oriel graph --out graph.png"),
    ]
}

impl Session {
    /// Has the game record a frame, and hold its contents.
    fn record(&self, live: bool, size: Option<[u32; 2]>, limit: Option<u64>) -> Result<Head> {
        let (reply, bytes) =
            self.exchange("capture-frame", json!({ "live": live, "size": size, "limit": limit }), &[])?;
        Ok(Head {
            engine: env!("CARGO_PKG_VERSION").into(),
            host: self.host().into(),
            tick: reply["tick"].as_u64().unwrap_or_default(),
            live,
            id: reply["id"].as_str().unwrap_or_default().into(),
            frame: serde_json::from_slice(&bytes).map_err(|error| codes::CaptureLost { reason: error.to_string() })?,
        })
    }

    fn fetch_chunk(&self, draft: &mut Draft) -> Result<()> {
        let (chunk, length) = (draft.received, draft.head.chunk_bytes(draft.received));
        for _ in 0..TRIES {
            let (_, bytes) = self.exchange("capture-chunk", json!({ "id": draft.head.id, "chunk": chunk }), &[])?;
            let (digest, bytes) = bytes.split_at(bytes.len().saturating_sub(length));
            if Digest::of(bytes).to_string().as_bytes() == digest {
                return draft.push(bytes);
            }
        }
        Err(codes::CaptureLost { reason: format!("chunk {chunk} never matched its digest") }.into())
    }

    /// Frees what the game holds and removes the draft. Says whether there was either.
    fn cancel_capture(&self, path: &Path) -> Result<bool> {
        let was_begun = Draft::discard(path)?;
        Ok(self.ask("capture-end", Value::Null)? == true || was_begun)
    }
}

fn capture(session: &Session, asked: Capture) -> Result<Reply> {
    let path = session.project.root.join(asked.out.unwrap_or_else(|| ".oriel/tapes/frame.tape".into()));
    if path.is_dir() {
        return Err(codes::FileAccess { file: path.display().to_string(), reason: "it is a folder".into() }.into());
    }
    let is_new = asked.live || asked.size.is_some() || asked.limit.is_some();
    if [asked.resume, asked.cancel, is_new].into_iter().filter(|is| *is).count() > 1 {
        return Err(misuse(
            "`--resume` and `--cancel` act on a frame that was recorded",
            "give one of them, with `--out`",
        ));
    } else if asked.cancel {
        return Ok(Reply::of(json!({ "cancelled": session.cancel_capture(&path)? })));
    }
    let record = || session.record(asked.live, asked.size, asked.limit);
    let mut draft = match asked.resume {
        true => Draft::resume(&path)?,
        false => Draft::create(&path, session.framed(asked.size, asked.timeout, record)?)
            .inspect_err(|_| drop(session.cancel_capture(&path)))?,
    };
    let (chunks, head) = (draft.head.chunks(), &draft.head);
    let mut reply =
        json!({ "tape": path.to_string_lossy(), "chunks": chunks, "tick": head.tick, "works": head.works() });
    head.tell_left_out(&mut reply);

    let end = chunks.min(draft.received + asked.chunks.unwrap_or(chunks));
    if let Err(error) = (draft.received..end).try_for_each(|_| session.fetch_chunk(&mut draft)) {
        drop(draft);
        if error.code == Code::FileAccess {
            return Err(error.with_hint("make room, and go on with `--resume`"));
        }
        return Draft::discard(&path).and(Err(error));
    }
    (reply["received"], reply["complete"]) = (end.into(), draft.finish()?.into());
    if end == chunks {
        session.ask("capture-end", Value::Null)?;
    }
    session.with_errors(reply)
}

fn graph(session: &Session, Graph { out, cursor }: Graph) -> Result<Reply> {
    // An exact frame waits for the assets, which a live one would go without.
    session.picture(Value::Null)?;
    let items = session.record(true, None, Some(0))?.graph_items();
    session.ask("capture-end", Value::Null)?;
    let mut reply = json!({ "passes": items.len() });
    if out.is_some() {
        let title = |item: &Value| format!("{} ({})", item["name"].as_str().unwrap_or_default(), item["works"]);
        reply["picture"] = session.save_picture(out, "graph", &chart(&items, title, |_| Value::Null))?;
    }
    Ok(Reply::of(table::paged(reply, items, cursor)))
}
