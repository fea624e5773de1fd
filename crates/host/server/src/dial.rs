//! A native client's connection to its room.
//!
//! Invariant: only connecting waits, and that is on a thread of its own.

use std::{
    net::{TcpStream, ToSocketAddrs},
    sync::mpsc::{Receiver, TryRecvError, channel},
    thread,
    time::Duration,
};

use oriel_app::Socket;
use oriel_core::{Error, Result, codes};
use oriel_net::wire::Down;
use tungstenite::{client::client_with_config, http::Uri};

use crate::{
    line::{Line, Stream, config},
    tls,
};

const PATIENCE: Duration = Duration::from_secs(10);
const MOST_BYTES: usize = 16 << 20;

enum Connection {
    /// With the messages that wait.
    Opening(Receiver<Result<Line>>, Vec<Vec<u8>>),
    Open(Box<Line>),
    Failed,
}

/// Begins to connect to a `ws://` or `wss://` address.
pub fn dial(address: &str) -> Result<Box<dyn Socket>> {
    let uri: Uri = address.parse().map_err(|error| {
        let found = address.split('?').next().unwrap_or_default().into();
        codes::InvalidValue { field: "room".into(), wanted: format!("an address, but it has an {error}"), found }
    })?;
    let (opened, opening) = channel();
    thread::spawn(move || connect(&uri).map(|line| opened.send(line).is_ok()));
    Ok(Box::new(Connection::Opening(opening, Vec::new())))
}

/// None if trying again may help.
fn connect(uri: &Uri) -> Option<Result<Line>> {
    let (host, is_secure) = (uri.host()?.trim_matches(['[', ']']), uri.scheme_str() == Some("wss"));
    let mut places = (host, uri.port_u16().unwrap_or(if is_secure { 443 } else { 80 })).to_socket_addrs().ok()?;
    let tcp = places.find_map(|place| TcpStream::connect_timeout(&place, PATIENCE).ok())?;
    tcp.set_read_timeout(Some(PATIENCE)).ok()?;
    let stream: Box<dyn Stream> = match is_secure {
        false => Box::new(tcp),
        true => match tls::secure(tcp, host)? {
            Ok(stream) => Box::new(stream),
            Err(reason) => return Some(Err(Error::from(codes::ServerUntrusted { host: host.into(), reason }))),
        },
    };
    client_with_config(uri, stream, Some(config(MOST_BYTES))).ok().map(|(socket, _)| Ok(Line::new(socket)))
}

/// A name that nobody can guess, for a room or for a seat's key.
pub fn random_name() -> String {
    let mut bytes = [0; 10];
    getrandom::fill(&mut bytes).expect("the system gives random bytes");
    data_encoding::BASE32_NOPAD.encode(&bytes).to_lowercase()
}

impl Socket for Connection {
    fn send(&mut self, message: Vec<u8>) {
        match self {
            Self::Opening(_, waiting) => waiting.push(message),
            Self::Open(line) => line.send(message),
            Self::Failed => {}
        }
    }

    fn receive(&mut self) -> Option<Vec<u8>> {
        if let Self::Opening(opening, waiting) = self {
            match opening.try_recv() {
                Ok(Err(error)) => {
                    *self = Self::Failed;
                    return Some(Down::refusal(&error));
                }
                Ok(Ok(mut line)) => {
                    waiting.drain(..).for_each(|message| line.send(message));
                    *self = Self::Open(Box::new(line));
                }
                Err(TryRecvError::Empty) => {}
                Err(TryRecvError::Disconnected) => *self = Self::Failed,
            }
        }
        let Self::Open(line) = self else { return None };
        line.flush();
        std::iter::from_fn(|| line.receive()).find(|message| !message.is_empty())
    }

    fn is_closed(&self) -> bool {
        matches!(self, Self::Failed) || matches!(self, Self::Open(line) if line.is_closed)
    }
}
