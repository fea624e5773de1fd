//! What the frame loop needs from a platform, and what it says to the tool that runs it.

use std::task::{Context, Poll};

use oriel_core::{Error, LogLine, Result, Value};
use oriel_frame::{FrameReceipt, Readback};
use oriel_input::InputEvent;
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::Outcome;

/// A window, a server or a browser's worker.
pub trait Host {
    /// Seconds on a clock that never goes back.
    fn now(&self) -> f64;

    /// Asks for one [`HostEvent::Beat`], when the display wants a frame.
    fn request_beat(&mut self);

    /// The next event. A host with a thread of its own may block until there is one.
    fn poll_event(&mut self, context: &mut Context) -> Poll<HostEvent>;

    /// Sends a frame to the renderer.
    fn present(&mut self, frame: Vec<u8>);

    /// Asks the renderer for one [`HostEvent::ReadBack`].
    fn read_back(&mut self, what: Readback);

    /// Passes on news, with the bytes that go with it.
    fn tell(&mut self, news: &News, bytes: &[u8]);
}

/// Something that happened outside the simulation.
pub enum HostEvent {
    /// It is time for a frame.
    Beat,
    /// The local player did something.
    Input(InputEvent),
    /// The picture has a new size.
    Resize([u32; 2]),
    /// The renderer has news of a frame.
    Receipt(FrameReceipt),
    /// The renderer is done with a frame's buffer.
    Spent(Vec<u8>),
    /// The renderer has read what it was asked to.
    ReadBack(Result<Vec<u8>>),
    /// The tool has sent a [packet](pack).
    Request(Vec<u8>),
    /// The renderer could not start, or has died.
    Failed(Error),
    /// The player wants to leave.
    Close,
}

/// What a running game says. `News` in `web/src/messages.ts` is the part that a page reads or writes.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum News {
    /// Its page is there, however busy the workers are.
    Alive,
    /// It has started, and takes requests.
    Ready,
    /// An error that it goes on after, and the tick.
    Reported(Error, u64),
    /// Something that it printed, and the tick.
    Logged(LogLine, u64),
    /// The answer to the last request.
    Reply(Result<Value>),
    /// It has ended. The bytes are its last picture, if that was asked for.
    Ended(Box<Outcome>),
    /// It has failed.
    Failed(Error),
}

/// A packet: one line of JSON, then any bytes.
pub fn pack(head: &impl Serialize, bytes: &[u8]) -> Vec<u8> {
    let mut packet = serde_json::to_vec(head).expect("a head is plain data");
    packet.push(b'\n');
    packet.extend_from_slice(bytes);
    packet
}

/// The two parts of a [packet](pack).
pub fn unpack<T: DeserializeOwned>(packet: &[u8]) -> serde_json::Result<(T, &[u8])> {
    let mut parts = packet.splitn(2, |&byte| byte == b'\n');
    Ok((serde_json::from_slice(parts.next().unwrap_or_default())?, parts.next().unwrap_or_default()))
}
