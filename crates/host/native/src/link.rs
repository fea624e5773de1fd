//! A native game's connection to the tool that follows it.
//!
//! It starts as a request to the tool's server. From then on each packet, either way, follows its length.

use std::{
    io::{self, Read, Write},
    net::{SocketAddr, TcpStream},
    sync::mpsc::Sender,
    thread,
};

use oriel_app::{HostEvent, News, Order, pack};
use oriel_core::{Result, codes};
use serde::{Deserialize, Serialize};

/// Where a tool listens for its game.
#[derive(Clone, Serialize, Deserialize)]
pub struct Address {
    /// Its server, on loopback.
    pub socket: SocketAddr,
    /// What the game must show.
    pub token: String,
}

pub(crate) struct Link(TcpStream);

impl Link {
    /// Connects, and turns what the tool sends into events. When the tool goes, the game ends.
    pub fn connect(Address { socket, token }: &Address, events: Sender<HostEvent>) -> Result<Self> {
        let connect = || -> io::Result<(TcpStream, TcpStream)> {
            let mut stream = TcpStream::connect(socket)?;
            stream.set_nodelay(true)?;
            stream.write_all(format!("GET /link?token={token} HTTP/1.1\r\nHost: {socket}\r\n\r\n").as_bytes())?;
            Ok((stream.try_clone()?, stream))
        };
        let (mut incoming, stream) = connect().map_err(|error| codes::SessionLost { reason: error.to_string() })?;
        thread::spawn(move || {
            while read_packet(&mut incoming).is_ok_and(|packet| events.send(HostEvent::Request(packet)).is_ok()) {}
            let _ = events.send(HostEvent::Order(Order::Close));
        });
        Ok(Self(stream))
    }

    /// If the tool has gone, the end of the game is already among its events.
    pub fn tell(&self, news: &News, bytes: &[u8]) {
        let _ = write_packet(&self.0, &pack(news, bytes));
    }
}

/// Reads a length, and then that many bytes.
pub fn read_packet(mut from: impl Read) -> io::Result<Vec<u8>> {
    let (mut length, mut packet) = ([0; 8], Vec::new());
    from.read_exact(&mut length)?;
    let length = u64::from_le_bytes(length);
    if from.take(length).read_to_end(&mut packet)? as u64 == length {
        Ok(packet)
    } else {
        Err(io::ErrorKind::UnexpectedEof.into())
    }
}

/// Writes what [`read_packet`] reads.
pub fn write_packet(mut to: impl Write, packet: &[u8]) -> io::Result<()> {
    to.write_all(&(packet.len() as u64).to_le_bytes())?;
    to.write_all(packet)
}
