//! Serves a site on loopback, and takes its page's news.
//!
//! Invariant: a request is answered only if its `Host` is this server, which keeps out sites that rebind their own
//! name to loopback, and its body is read only if it bears the token. Each connection has a thread and one request.

use std::{
    borrow::Cow,
    io::{self, BufRead, BufReader, Read, Write},
    net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::SeqCst},
        mpsc::{Receiver, Sender, channel},
    },
    thread,
    time::Duration,
};

use oriel_app::Outcome;
use oriel_core::{Error, Result, codes};
use oriel_render::Picture;
use serde::Deserialize;

use super::site::Site;
use crate::project::LARGEST_SIDE;

const LONGEST_HEAD: u64 = 64 * 1024;
const LONGEST_BODY: u64 = 8 + 4 * (LARGEST_SIDE as u64).pow(2);
/// After this, a connection that sends or takes nothing is dropped.
const IDLE: Duration = Duration::from_secs(120);

/// What a page says.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum News {
    Alive,
    Reported(Error),
    Failed(Error),
    Outcome(Outcome),
    #[serde(skip)]
    Picture(Picture),
}

/// Serves until it is dropped.
pub struct Server {
    socket: SocketAddr,
    news: Receiver<News>,
    closed: Arc<AtomicBool>,
}

impl Server {
    /// Listens on a port that the system chooses.
    pub fn start(site: Site) -> Result<Self> {
        let failed = |error: io::Error| codes::ServerFailed { reason: error.to_string() };
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).map_err(failed)?;
        let socket = listener.local_addr().map_err(failed)?;
        let (sender, news) = channel();
        let (site, closed) = (Arc::new(site), Arc::new(AtomicBool::new(false)));
        let server = Self { socket, news, closed: closed.clone() };
        thread::spawn(move || {
            for stream in listener.incoming().take_while(|_| !closed.load(SeqCst)).flatten() {
                let (site, sender) = (site.clone(), sender.clone());
                thread::spawn(move || exchange(&stream, &site, &sender));
            }
        });
        Ok(server)
    }

    pub fn address(&self) -> String {
        format!("http://{}/", self.socket)
    }

    /// The next news, if it comes in time.
    pub fn news(&self, within: Duration) -> Option<News> {
        self.news.recv_timeout(within).ok()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.closed.store(true, SeqCst);
        // Wakes the listener.
        let _ = TcpStream::connect(self.socket);
    }
}

/// A media type and a body, or the status line of a refusal.
type Answer<'a> = Result<(&'static str, Cow<'a, [u8]>), &'static str>;

const BAD_REQUEST: &str = "400 Bad Request";
const FORBIDDEN: &str = "403 Forbidden";
const NOT_FOUND: &str = "404 Not Found";

fn exchange(mut stream: &TcpStream, site: &Site, news: &Sender<News>) -> io::Result<()> {
    stream.set_read_timeout(Some(IDLE))?;
    stream.set_write_timeout(Some(IDLE))?;
    let mut reader = BufReader::new(stream).take(LONGEST_HEAD);
    let mut head = Vec::new();
    while reader.read_until(b'\n', &mut head)? > "\r\n".len() {}

    let (status, (kind, body)) = match answer(&head, reader.into_inner(), site, news) {
        Ok(found) => ("200 OK", found),
        Err(status) => (status, ("text/plain", status.as_bytes().into())),
    };
    let head = format!(
        "HTTP/1.1 {status}\r\nContent-Type: {kind}\r\nContent-Length: {}\r\nCache-Control: no-store\r\n\
         Cross-Origin-Resource-Policy: same-origin\r\nX-Content-Type-Options: nosniff\r\nConnection: close\r\n\r\n",
        body.len()
    );
    stream.write_all(head.as_bytes())?;
    stream.write_all(&body)
}

fn answer<'a>(head: &[u8], rest: impl Read, site: &'a Site, news: &Sender<News>) -> Answer<'a> {
    let mut headers = [httparse::EMPTY_HEADER; 64];
    let mut request = httparse::Request::new(&mut headers);
    request.parse(head).ok().filter(httparse::Status::is_complete).ok_or(BAD_REQUEST)?;
    let header = |name: &str| {
        let found = request.headers.iter().find(|header| header.name.eq_ignore_ascii_case(name));
        found.and_then(|header| str::from_utf8(header.value).ok()).unwrap_or_default()
    };
    // Any port will do, since a tunnel may change it.
    if !matches!(header("host").split(':').next(), Some("127.0.0.1" | "localhost")) {
        return Err(FORBIDDEN);
    }
    let path = request.path.and_then(|target| target.split('?').next()?.strip_prefix('/')).ok_or(BAD_REQUEST)?;
    match (request.method, path) {
        (Some("GET"), _) => site.get(path).ok_or(NOT_FOUND),
        (Some("POST"), _) if header("oriel-token") != site.token => Err(FORBIDDEN),
        (Some("POST"), "news" | "picture") => {
            let length = header("content-length").parse().ok().filter(|&length| length <= LONGEST_BODY);
            let mut body = Vec::new();
            rest.take(length.ok_or(BAD_REQUEST)?).read_to_end(&mut body).map_err(|_| BAD_REQUEST)?;
            let heard = if path == "news" { serde_json::from_slice(&body).ok() } else { picture(&body) };
            let _ = news.send(heard.ok_or(BAD_REQUEST)?);
            Ok(("text/plain", Cow::default()))
        }
        _ => Err(NOT_FOUND),
    }
}

/// Width and height as little-endian `u32`, then RGBA.
fn picture(body: &[u8]) -> Option<News> {
    let (width, rest) = body.split_first_chunk()?;
    let (height, rgba) = rest.split_first_chunk()?;
    let (width, height) = (u32::from_le_bytes(*width), u32::from_le_bytes(*height));
    let is_whole = rgba.len() as u128 == 4 * u128::from(width) * u128::from(height);
    is_whole.then(|| News::Picture(Picture::new(width, height, rgba.to_vec())))
}
