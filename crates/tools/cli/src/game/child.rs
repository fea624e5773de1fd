//! Child processes.
//!
//! Invariant: what a child writes to standard error is passed on as it comes, and its end is kept for errors. A child
//! ends with its [`Child`].

use std::{
    io::{self, BufRead, BufReader, Read, Write},
    process::{self, ChildStdout, Command, ExitStatus, Stdio},
    sync::Arc,
    thread::{self, JoinHandle},
};

use oriel_core::{LogLevel, LogLine, Result, codes, json};
use oriel_native::Request;
use serde::de::DeserializeOwned;
use tempfile::TempDir;

use crate::files;

/// How many bytes of a child's standard error are kept.
const KEPT: usize = 3000;
/// A longer line is taken as several.
const LONGEST_LINE: u64 = 4096;

type Listener = Arc<dyn Fn(LogLine) + Send + Sync>;

/// A running program.
pub struct Child {
    process: process::Child,
    relay: Option<JoinHandle<Vec<u8>>>,
}

/// How a [`Child`] ended.
pub struct Ended {
    pub status: ExitStatus,
    /// The end of its standard error.
    pub last_words: String,
}

/// Where a game's own output goes.
pub enum Output {
    /// To this command's. Beside a JSON reply, all of it goes to standard error.
    Shown { json: bool },
    /// To a function, line by line.
    Lines(Listener),
}

/// A game that is answering a request.
pub struct Asking {
    child: Child,
    /// Holds the request and the reply.
    folder: TempDir,
}

impl Child {
    pub fn start(command: &mut Command) -> io::Result<Self> {
        Self::heard(command, None)
    }

    fn heard(command: &mut Command, listener: Option<Listener>) -> io::Result<Self> {
        #[cfg(target_os = "linux")]
        end_with_parent(command);
        let mut process = command.stderr(Stdio::piped()).spawn()?;
        let stderr = process.stderr.take().expect("it was piped");
        let relay = thread::spawn(move || {
            let mut kept = Vec::new();
            let mut keep = |bytes: &[u8]| {
                kept.extend(bytes);
                kept.drain(..kept.len().saturating_sub(KEPT));
            };
            match listener {
                Some(listener) => lines(stderr, LogLevel::Warn, &listener, keep),
                None => {
                    let (mut stderr, mut chunk) = (stderr, [0; 4096]);
                    while let Ok(length @ 1..) = stderr.read(&mut chunk) {
                        let _ = io::stderr().write_all(&chunk[..length]);
                        keep(&chunk[..length]);
                    }
                }
            }
            kept
        });
        Ok(Self { process, relay: Some(relay) })
    }

    /// Its standard output, which its command must have piped.
    pub fn stdout(&mut self) -> ChildStdout {
        self.process.stdout.take().expect("its command piped it")
    }

    pub fn wait(&mut self) -> Ended {
        let status = self.process.wait().expect("it is this process's own child");
        let kept = self.relay.take().map(|relay| relay.join().expect("copying does not panic")).unwrap_or_default();
        Ended { status, last_words: String::from_utf8_lossy(&kept).trim().into() }
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}

fn lines(from: impl Read, level: LogLevel, listener: &Listener, mut keep: impl FnMut(&[u8])) {
    let (mut from, mut line) = (BufReader::new(from), Vec::new());
    while matches!((&mut from).take(LONGEST_LINE).read_until(b'\n', &mut line), Ok(1..)) {
        keep(&line);
        if !line.trim_ascii().is_empty() {
            listener(LogLine { level, text: String::from_utf8_lossy(line.trim_ascii_end()).into(), place: None });
        }
        line.clear();
    }
}

impl Asking {
    pub fn start(mut game: Command, request: &Request, output: Output) -> Result<Self> {
        let folder = files::scratch()?;
        let question = folder.path().join("request.json");
        files::write(&question, json!(request).to_string())?;
        game.arg(question).arg(folder.path().join("reply.json")).stdin(Stdio::null());
        let (stdout, listener) = match output {
            Output::Shown { json } => (if json { io::stderr().into() } else { Stdio::inherit() }, None),
            Output::Lines(listener) => (Stdio::piped(), Some(listener)),
        };
        let started = Child::heard(game.stdout(stdout), listener.clone());
        let mut child = started.map_err(|error| files::failure(game.get_program().as_ref(), &error))?;
        if let Some(listener) = listener {
            let stdout = child.stdout();
            thread::spawn(move || lines(stdout, LogLevel::Info, &listener, |_| {}));
        }
        Ok(Self { child, folder })
    }

    pub fn pid(&self) -> u32 {
        self.child.process.id()
    }

    /// Waits for its answer.
    pub fn wait<T: DeserializeOwned>(&mut self) -> Result<T> {
        let Ended { status, last_words } = self.child.wait();
        let reply = files::read_text(&self.folder.path().join("reply.json")).ok();
        let reply = reply.and_then(|text| serde_json::from_str(&text).ok());
        reply.unwrap_or_else(|| Err(codes::GameCrashed { status: status.to_string(), output: last_words }.into()))
    }

    /// Its answer, if it has ended.
    pub fn answer<T: DeserializeOwned>(&mut self) -> Option<Result<T>> {
        self.child.process.try_wait().is_ok_and(|status| status.is_some()).then(|| self.wait())
    }
}

/// A caller that kills `oriel`, as at a timeout, must not be left with a game that runs for ever.
#[cfg(target_os = "linux")]
#[allow(unsafe_code)]
fn end_with_parent(command: &mut Command) {
    use std::os::unix::process::CommandExt;
    // SAFETY: between fork and exec the closure makes one system call, which takes no pointer, lock or memory.
    unsafe {
        command.pre_exec(|| {
            libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL as libc::c_ulong);
            Ok(())
        });
    }
}
