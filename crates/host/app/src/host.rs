//! What the frame loop needs from a platform, and what it says to the tool that runs it.

use std::task::{Context, Poll};

use oriel_core::{Error, LogLine, Result, Value, spans::Clock};
use oriel_frame::{FrameReceipt, Readback, sound::Intent};
use oriel_input::InputEvent;
use oriel_shell::{Errand, WindowMode};
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::Outcome;

/// A window, a server or a browser's worker.
pub trait Host {
    /// Seconds on a clock that never goes back.
    fn now(&self) -> f64;

    /// The clock that it lends to the profiler, and to its renderer, if it has one that every thread can read.
    fn clock(&self) -> Option<Clock> {
        None
    }

    /// Asks for one [`HostEvent::Beat`]. If one has been asked for and has not come, this only changes its pace.
    fn request_beat(&mut self, pace: Pace);

    /// The next event. A host with a thread of its own may block until there is one.
    fn poll_event(&mut self, context: &mut Context) -> Poll<HostEvent>;

    /// Sends a frame to the renderer.
    fn present(&mut self, frame: Vec<u8>);

    /// Asks the renderer for one [`HostEvent::ReadBack`].
    fn read_back(&mut self, what: Readback);

    /// Ends the renderer and starts another, which gets all frames from now on.
    fn renew(&mut self, renewal: Renewal);

    /// Has the renderer lose its device.
    fn lose_device(&mut self);

    /// Plays sound, if it can.
    fn play(&mut self, _intents: Vec<Intent>) {}

    /// The snapshot that the game should resume from, if there is one.
    fn take_checkpoint(&mut self) -> Option<Vec<u8>>;

    /// Passes on news, with the bytes that go with it. It answers each request to storage with a
    /// [`HostEvent::Stored`], in order.
    fn tell(&mut self, news: &News, bytes: &[u8]);
}

/// How soon a beat should come. The later is the sooner.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Pace {
    /// Often enough to play on, though nothing will be drawn.
    Idle,
    /// When the display wants a frame.
    Display,
}

/// How much of a renderer to replace.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Renewal {
    /// Its device.
    Device,
    /// Its worker and its canvas too.
    Surface,
}

/// Something that happened outside the simulation.
pub enum HostEvent {
    /// It is time for a frame.
    Beat,
    /// The local player did something.
    Input(InputEvent),
    /// This player's gamepad did.
    Pad(u32, InputEvent),
    /// The renderer has news of a frame.
    Receipt(FrameReceipt),
    /// The renderer is done with a frame's buffer.
    Spent(Vec<u8>),
    /// The renderer has read what it was asked to.
    ReadBack(Result<Vec<u8>>),
    /// The tool has sent a [packet](pack).
    Request(Vec<u8>),
    /// Storage has done the oldest request: the text that it read, or why it could not.
    Stored(Result<Option<String>, String>),
    /// The page or the window wants something.
    Order(Order),
    /// Something went wrong that the run goes on after.
    Warning(Error),
    /// The renderer could not start.
    Failed(Error),
}

/// What a page or a window tells its game. `Order` in `web/src/messages.ts` is the same.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Order {
    /// The picture has a new size.
    Resize([u32; 2]),
    /// The window has a new mode.
    Window(WindowMode),
    /// A message for the game.
    Message(Value),
    /// Whether the rumble with this ticket has begun.
    Rumbled(u32, bool),
    /// The page has taken the last change of its state.
    Shown,
    /// The frames that were submitted need not be waited for, since this browser tells of their completion late.
    Credit,
    /// The renderer's worker has died.
    RendererGone(Error),
    /// To lose the device on purpose.
    LoseDevice,
    /// To give up the surface, or to draw again.
    Surface(bool),
    /// Whether to send [`News::Frame`].
    WatchFrames(bool),
    /// Members of the execution report that the host gives.
    About(Value),
    /// To send [`News::Report`].
    Report,
    /// To send [`News::Picture`].
    Picture,
    /// To send [`News::Checkpoint`].
    Checkpoint,
    /// The player wants to leave.
    Close,
}

/// What a running game says. `News` in `web/src/messages.ts` is the part that a page reads or writes.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum News {
    /// Its page is there, however busy the workers are.
    Alive,
    /// Start-up has come this far.
    Stage(String),
    /// Its first frame is complete, and it takes requests.
    Ready,
    /// A frame has been submitted to the GPU.
    Frame(Value),
    /// The execution report.
    Report(Value),
    /// The bytes are a picture, unless this says why not.
    Picture(Option<Error>),
    /// The bytes are the main World's snapshot, at this tick.
    Checkpoint(u64),
    /// Something that the game asks of its page, window or storage.
    Errand(Errand),
    /// Intents for the page's mixer. If there is a clip, it is alone and the bytes are its file.
    Sound(Value),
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
