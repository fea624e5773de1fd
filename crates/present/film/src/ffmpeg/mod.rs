//! The user's `ffmpeg`, as a child that is fed through one pipe and read through another.
//!
//! Invariant: it is told what format it reads, and is given no file. It ends when its handle is dropped.

mod pictures;
mod sound;
mod stream;

use std::{
    env,
    ffi::OsString,
    io::{self, Read},
    process::{Child, ChildStdin, Command, Stdio},
    sync::mpsc::{self, Receiver, RecvTimeoutError},
    thread::{self, JoinHandle},
    time::Duration,
};

use oriel_core::{Result, codes};

pub(crate) use self::pictures::Decoder;
pub use self::{pictures::Picture, sound::Soundtrack};

/// One that gives nothing for this long has failed.
const PATIENCE: Duration = Duration::from_secs(60);
/// How many pieces it runs ahead by.
const AHEAD: usize = 3;

struct Ffmpeg {
    child: Child,
    pieces: Receiver<Vec<u8>>,
    complaints: Option<JoinHandle<String>>,
}

enum Output {
    Piece(Vec<u8>),
    Pending,
    Ended,
    Failed(String),
}

impl Ffmpeg {
    /// Starts one whose output comes in pieces of `length` bytes, but for the last.
    fn start(
        asset: &str,
        arguments: &str,
        length: usize,
        feed: impl FnOnce(ChildStdin) -> io::Result<()> + Send + 'static,
    ) -> Result<Self> {
        let program = ffmpeg_program();
        let mut command = Command::new(&program);
        command.args(["-v", "error"]).args(arguments.split_whitespace()).arg("pipe:1");
        #[cfg(windows)]
        std::os::windows::process::CommandExt::creation_flags(&mut command, /* CREATE_NO_WINDOW */ 0x0800_0000);
        let child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
        let mut child = child.map_err(|error| codes::NoVideoDecoder {
            asset: asset.into(),
            reason: format!("`{}` could not be started: {error}", program.display()),
        })?;
        let (Some(input), Some(mut output), Some(mut errors)) =
            (child.stdin.take(), child.stdout.take(), child.stderr.take())
        else {
            unreachable!("all three are piped")
        };
        // Each thread ends when its pipe closes.
        thread::spawn(move || feed(input));
        let (send, pieces) = mpsc::sync_channel(AHEAD);
        thread::spawn(move || {
            loop {
                let mut piece = Vec::with_capacity(length);
                let read = output.by_ref().take(length as u64).read_to_end(&mut piece);
                if read.is_err() || piece.is_empty() || send.send(piece).is_err() {
                    break;
                }
            }
        });
        let complaints = thread::spawn(move || {
            let mut first = Vec::new();
            _ = errors.by_ref().take(400).read_to_end(&mut first);
            _ = io::copy(&mut errors, &mut io::sink());
            String::from_utf8_lossy(&first).trim().to_owned()
        });
        Ok(Self { child, pieces, complaints: Some(complaints) })
    }

    fn next(&mut self, wait: bool) -> Output {
        match self.pieces.recv_timeout(if wait { PATIENCE } else { Duration::ZERO }) {
            Ok(piece) => Output::Piece(piece),
            Err(RecvTimeoutError::Timeout) if !wait => Output::Pending,
            Err(RecvTimeoutError::Timeout) => Output::Failed(format!("ffmpeg gave nothing for {PATIENCE:?}")),
            Err(RecvTimeoutError::Disconnected) if self.child.wait().is_ok_and(|status| status.success()) => {
                Output::Ended
            }
            Err(RecvTimeoutError::Disconnected) => {
                let said = self.complaints.take().and_then(|thread| thread.join().ok()).unwrap_or_default();
                Output::Failed(format!("ffmpeg failed: {said}"))
            }
        }
    }
}

impl Drop for Ffmpeg {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

/// The name or the path of the program that decodes.
pub fn ffmpeg_program() -> OsString {
    env::var_os("ORIEL_FFMPEG").filter(|it| !it.is_empty()).unwrap_or_else(|| "ffmpeg".into())
}
