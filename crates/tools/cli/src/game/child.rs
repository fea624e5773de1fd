//! Child processes.
//!
//! Invariant: what a child writes to standard error is passed on as it comes, and its end is kept for errors.

use std::{
    io::{self, Read, Write},
    process::{self, ChildStdout, Command, ExitStatus, Stdio},
    thread::{self, JoinHandle},
};

/// How many bytes of a child's standard error are kept.
const KEPT: usize = 3000;

/// A running program.
pub struct Child {
    process: process::Child,
    relay: JoinHandle<Vec<u8>>,
}

/// How a [`Child`] ended.
pub struct Ended {
    pub status: ExitStatus,
    /// The end of its standard error.
    pub last_words: String,
}

impl Child {
    pub fn start(command: &mut Command) -> io::Result<Self> {
        #[cfg(target_os = "linux")]
        end_with_parent(command);
        let mut process = command.stderr(Stdio::piped()).spawn()?;
        let mut stderr = process.stderr.take().expect("it was piped");
        let relay = thread::spawn(move || {
            let (mut kept, mut chunk) = (Vec::new(), [0; 4096]);
            while let Ok(length @ 1..) = stderr.read(&mut chunk) {
                let _ = io::stderr().write_all(&chunk[..length]);
                kept.extend(&chunk[..length]);
                kept.drain(..kept.len().saturating_sub(KEPT));
            }
            kept
        });
        Ok(Self { process, relay })
    }

    /// Its standard output, which its command must have piped.
    pub fn stdout(&mut self) -> ChildStdout {
        self.process.stdout.take().expect("its command piped it")
    }

    pub fn wait(mut self) -> Ended {
        let status = self.process.wait().expect("it is this process's own child");
        let kept = self.relay.join().expect("copying does not panic");
        Ended { status, last_words: String::from_utf8_lossy(&kept).trim().into() }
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
