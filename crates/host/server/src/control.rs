//! What passes between the front and a room's process, over that process's standard input.
//!
//! Invariant: a room ends, with a checkpoint, once the front's side is closed. That is how it is told to stop, and how
//! it learns that the front has died.

use std::{
    io::{self, IoSlice, IoSliceMut},
    mem::MaybeUninit,
    net::TcpStream,
    os::{fd::AsFd, unix::net::UnixStream},
    path::PathBuf,
};

use oriel_app::Launch;
use oriel_core::Error;
use oriel_net::Pass;
use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer, SendAncillaryMessage, SendFlags,
    recvmsg, sendmsg,
};
use serde::{Deserialize, Serialize};

use crate::Options;

/// The variable that makes a game's program a room's process. It holds an [`Order`].
pub const ORDER: &str = "ORIEL_ROOM";
/// The bytes that go with each socket: a pass as JSON, however much of it is escaped, and then spaces.
const RECORD: usize = 2048;

#[derive(Serialize, Deserialize)]
pub struct Order {
    /// None to open a room only to see that it can be.
    pub room: Option<String>,
    pub launch: Launch,
    pub cooked: PathBuf,
    pub options: Options,
}

/// A line of JSON from a room.
#[derive(Serialize, Deserialize)]
pub enum Report {
    /// With the name of its build.
    Opened(String),
    Failed(Error),
    /// How many it has now, and what it has done since its last report.
    Figures {
        connections: usize,
        players: usize,
        work: Work,
    },
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Work {
    pub ticks: u64,
    /// Those that it gave up, for being too far behind.
    pub dropped_ticks: u64,
    pub busy_seconds: f64,
    pub sent_bytes: u64,
    pub received_bytes: u64,
    pub refusals: u64,
    pub checkpoints: u64,
}

/// Gives a room a player's socket, unless the room has too many that it has yet to take.
pub fn hand_over(control: &UnixStream, socket: &TcpStream, pass: Option<&Pass>) -> io::Result<()> {
    let mut record = serde_json::to_vec(&pass)?;
    record.resize(RECORD, b' ');
    let (mut space, sockets) = ([MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(1))], [socket.as_fd()]);
    let mut extra = SendAncillaryBuffer::new(&mut space);
    extra.push(SendAncillaryMessage::ScmRights(&sockets));
    sendmsg(control, &[IoSlice::new(&record)], &mut extra, SendFlags::DONTWAIT)?;
    Ok(())
}

/// Waits for the next socket. None once the front has closed its side.
pub fn take_over(control: &UnixStream) -> Option<(TcpStream, Option<Pass>)> {
    loop {
        let (mut record, mut space) = ([0; RECORD], [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(1))]);
        let mut extra = RecvAncillaryBuffer::new(&mut space);
        match recvmsg(control, &mut [IoSliceMut::new(&mut record)], &mut extra, RecvFlags::WAITALL) {
            Err(rustix::io::Errno::INTR) => continue,
            Ok(read) if read.bytes == RECORD => {}
            _ => return None,
        }
        // With no descriptor free, the system closes the socket, and its client tries again.
        if let Some(RecvAncillaryMessage::ScmRights(mut sockets)) = extra.drain().next()
            && let (Some(socket), Ok(pass)) = (sockets.next(), serde_json::from_slice(&record))
        {
            return Some((socket.into(), pass));
        }
    }
}
