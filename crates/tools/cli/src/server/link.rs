//! The tool's end of a game's link: a WebSocket from a page, or plain packets from a native game.
//!
//! Invariant: what one game says is heard in order, between its `Joined` and its `Left`.

use std::{
    io::{self, Read},
    net::TcpStream,
    sync::mpsc::Sender,
};

use oriel_app::{News, unpack};
use oriel_core::LogLine;
use oriel_native::{read_packet, write_packet};
use tungstenite::{
    Message, WebSocket,
    protocol::{Role, WebSocketConfig},
};

/// The largest packet from a page: the snapshot of a very large World.
const LARGEST: usize = 1 << 31;

/// What a tool hears of its game. The numbers tell connections apart.
pub enum Heard {
    Joined(u64, Line),
    News(u64, News, Vec<u8>),
    Left(u64),
    /// A line of a native game's own output.
    Printed(LogLine),
}

/// The way to a game. If it has gone, that is heard separately.
pub enum Line {
    Native(TcpStream),
    Page(Box<WebSocket<TcpStream>>),
}

impl Line {
    pub fn send(&mut self, packet: Vec<u8>) {
        match self {
            Self::Native(stream) => drop(write_packet(stream, &packet)),
            Self::Page(socket) => drop(socket.send(Message::binary(packet))),
        }
    }

    /// Has a page load itself again.
    pub fn reload(&mut self) {
        if let Self::Page(socket) = self {
            let _ = socket.send(Message::text("reload"));
        }
    }
}

/// Listens to a game until it goes. `early` is what was read past its request.
pub fn follow(stream: &TcpStream, early: Vec<u8>, is_page: bool, number: u64, heard: &Sender<Heard>) -> io::Result<()> {
    let tell = |packet: &[u8]| {
        unpack(packet).is_ok_and(|(news, bytes)| heard.send(Heard::News(number, news, bytes.into())).is_ok())
    };
    let writer = stream.try_clone()?;
    if is_page {
        // A browser sends no pings, so the half that reads never has to write.
        let writer = Box::new(WebSocket::from_raw_socket(writer, Role::Server, None));
        let _ = heard.send(Heard::Joined(number, Line::Page(writer)));
        let config = WebSocketConfig::default().max_message_size(Some(LARGEST)).max_frame_size(Some(LARGEST));
        let mut socket = WebSocket::from_partially_read(stream, early, Role::Server, Some(config));
        while matches!(socket.read(), Ok(Message::Binary(packet)) if tell(&packet)) {}
    } else {
        let _ = heard.send(Heard::Joined(number, Line::Native(writer)));
        let mut from = early.as_slice().chain(stream);
        while read_packet(&mut from).is_ok_and(|packet| tell(&packet)) {}
    }
    let _ = heard.send(Heard::Left(number));
    Ok(())
}
