//! A WebSocket that never waits.
//!
//! Invariant: what it holds for a peer that does not read is bounded, in bytes and in time.

use std::{
    io::{ErrorKind, Read, Write},
    net::{Shutdown, TcpStream},
    time::{Duration, Instant},
};

use oriel_core::{Error, codes};
use tungstenite::{
    Message, WebSocket,
    error::CapacityError,
    protocol::{Role, WebSocketConfig},
};

const MOST_QUEUED: usize = 16 << 20;
const LONGEST_BLOCK: Duration = Duration::from_secs(10);

/// A TCP connection, with or without TLS.
pub trait Stream: Read + Write + Send {
    fn tcp(&self) -> &TcpStream;
}

impl Stream for TcpStream {
    fn tcp(&self) -> &TcpStream {
        self
    }
}

pub struct Line {
    socket: WebSocket<Box<dyn Stream>>,
    /// Since when the system has not taken all that was sent.
    blocked: Option<Instant>,
    pub is_closed: bool,
    /// Why it was closed, if its peer should be told.
    pub offence: Option<Error>,
}

pub fn config(most_bytes: usize) -> WebSocketConfig {
    let config = WebSocketConfig::default().read_buffer_size(4096).write_buffer_size(4096);
    config.max_write_buffer_size(MOST_QUEUED).max_message_size(Some(most_bytes)).max_frame_size(Some(most_bytes))
}

impl Line {
    pub fn new(socket: WebSocket<Box<dyn Stream>>) -> Self {
        let stream = socket.get_ref().tcp();
        let is_closed = stream.set_nonblocking(true).and(stream.set_nodelay(true)).is_err();
        Self { socket, blocked: None, is_closed, offence: None }
    }

    /// The server's end of a connection whose handshake is done.
    #[cfg_attr(not(unix), allow(dead_code))]
    pub fn accepted(stream: TcpStream) -> Self {
        Self::new(WebSocket::from_raw_socket(Box::new(stream), Role::Server, Some(config(oriel_net::wire::MOST_BYTES))))
    }

    /// The next message. One that is not the protocol's, such as a ping, is given as empty.
    pub fn receive(&mut self) -> Option<Vec<u8>> {
        match (!self.is_closed).then(|| self.socket.read())? {
            Ok(Message::Binary(bytes)) => return Some(bytes.into()),
            Ok(Message::Ping(_) | Message::Pong(_)) => return Some(Vec::new()),
            Ok(Message::Text(_)) => self.offence = Some(codes::MessageRefused { reason: "it is text".into() }.into()),
            Err(tungstenite::Error::Io(error)) if error.kind() == ErrorKind::WouldBlock => return None,
            Err(tungstenite::Error::Capacity(CapacityError::MessageTooLong { size, max_size })) => {
                let (what, found, limit) = ("bytes in a message".into(), size as u64, max_size as u64);
                self.offence = Some(codes::LimitExceeded { what, found, limit }.into());
            }
            _ => {}
        }
        self.is_closed = true;
        None
    }

    pub fn send(&mut self, message: Vec<u8>) {
        let sent = self.socket.send(Message::binary(message));
        self.note(sent);
    }

    /// Tries again with what the system would not take.
    pub fn flush(&mut self) {
        if self.blocked.is_some() {
            let flushed = self.socket.flush();
            self.note(flushed);
        }
    }

    fn note(&mut self, outcome: tungstenite::Result<()>) {
        match outcome {
            Ok(()) => self.blocked = None,
            Err(tungstenite::Error::Io(error)) if error.kind() == ErrorKind::WouldBlock => {
                self.is_closed |= self.blocked.get_or_insert_with(Instant::now).elapsed() > LONGEST_BLOCK;
            }
            Err(_) => self.is_closed = true,
        }
    }

    /// Ends this side, and says whether the peer has ended its own. To close with input unread could lose the last
    /// message, which is the reason.
    #[cfg_attr(not(unix), allow(dead_code))]
    pub fn part(&mut self) -> bool {
        let _ = self.socket.close(None);
        let _ = self.socket.get_ref().tcp().shutdown(Shutdown::Write);
        match self.socket.get_mut().read(&mut [0; 1 << 16]) {
            Ok(count) => count == 0,
            Err(error) => error.kind() != ErrorKind::WouldBlock,
        }
    }
}
