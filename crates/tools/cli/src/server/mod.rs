//! The one server of a run or a session, on loopback: a site's files, a game's link, JSON-RPC and the editor.
//!
//! Invariant: a request is answered only if its `Host` is this server, which keeps out sites that rebind their own
//! name to loopback, and its `Origin` is absent or the same. The link and JSON-RPC each need a token of their own, since
//! a page is shown the link's. Each connection has a thread and one request.

mod files;
mod link;
mod rpc;

use std::{
    io::{self, BufRead, BufReader, Read, Write},
    net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream},
    sync::{
        Arc, RwLock,
        atomic::{AtomicBool, Ordering::SeqCst},
        mpsc::Sender,
    },
    thread,
    time::Duration,
};

pub use files::{Files, Served};
pub use link::{Heard, Line};
use oriel_core::{Result, codes};
pub use rpc::{Asked, Door, MOST_BYTES, answer_message};
use tungstenite::handshake::derive_accept_key;

/// Where a session has the editor, and the files that operations write. No game's page may use `oriel/`.
pub const EDITOR: &str = "oriel/editor/";
const OUTPUTS: &str = "oriel/files/";

const LONGEST_HEAD: u64 = 64 * 1024;
/// After this, a connection that sends no request, or takes no reply, is dropped.
const IDLE: Duration = Duration::from_secs(120);

const BAD_REQUEST: &str = "400 Bad Request";
const FORBIDDEN: &str = "403 Forbidden";
const NOT_FOUND: &str = "404 Not Found";

/// Serves until it is dropped.
pub struct Server {
    pub socket: SocketAddr,
    routes: Arc<Routes>,
}

struct Routes {
    site: RwLock<Option<Box<dyn Files>>>,
    link_token: String,
    heard: Sender<Heard>,
    door: Option<Door>,
    closed: AtomicBool,
}

/// Random bytes.
pub fn random<const N: usize>() -> [u8; N] {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes).expect("the system gives random bytes");
    bytes
}

/// A secret that cannot be guessed.
pub fn token() -> String {
    format!("{:032x}", u128::from_le_bytes(random()))
}

impl Server {
    /// Listens on a port that the system chooses. It takes JSON-RPC only if it has a `door`.
    pub fn start(heard: Sender<Heard>, door: Option<Door>) -> Result<Self> {
        let failed = |error: io::Error| codes::ServerFailed { reason: error.to_string() };
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).map_err(failed)?;
        let socket = listener.local_addr().map_err(failed)?;
        let routes =
            Arc::new(Routes { site: RwLock::new(None), link_token: token(), heard, door, closed: false.into() });
        let server = Self { socket, routes: routes.clone() };
        thread::spawn(move || {
            for (number, stream) in (1..).zip(listener.incoming().take_while(|_| !routes.closed.load(SeqCst)).flatten())
            {
                let routes = routes.clone();
                thread::spawn(move || exchange(stream, number, &routes));
            }
        });
        Ok(server)
    }

    /// The address of its page.
    pub fn address(&self) -> String {
        format!("http://{}/", self.socket)
    }

    /// What a game must show to be heard.
    pub fn link_token(&self) -> &str {
        &self.routes.link_token
    }

    /// Serves these files from now on.
    pub fn show(&self, site: Box<dyn Files>) {
        *self.routes.site.write().expect("reading a file does not panic") = Some(site);
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.routes.closed.store(true, SeqCst);
        // Wakes the listener.
        let _ = TcpStream::connect(self.socket);
    }
}

/// A request that has come from this machine's own programs, or from this server's own page.
struct Request<'a> {
    path: &'a str,
    query: &'a str,
    bearer: Option<&'a str>,
    /// What makes it a WebSocket's.
    key: Option<&'a str>,
}

impl<'a> Request<'a> {
    fn admit(head: &'a [u8]) -> Result<Self, &'static str> {
        let mut headers = [httparse::EMPTY_HEADER; 64];
        let mut request = httparse::Request::new(&mut headers);
        request.parse(head).ok().filter(httparse::Status::is_complete).ok_or(BAD_REQUEST)?;
        let header = |name: &str| {
            let found = request.headers.iter().find(|header| header.name.eq_ignore_ascii_case(name));
            found.map(|header| str::from_utf8(header.value).unwrap_or_default())
        };
        // Any port will do, since a tunnel may change it.
        let host = header("host").filter(|host| matches!(host.split(':').next(), Some("127.0.0.1" | "localhost")));
        let is_own = header("origin").is_none_or(|origin| origin.strip_prefix("http://") == host);
        if host.is_none() || !is_own || request.method != Some("GET") {
            return Err(FORBIDDEN);
        }
        let target = request.path.and_then(|target| target.strip_prefix('/')).ok_or(BAD_REQUEST)?;
        let (path, query) = target.split_once('?').unwrap_or((target, ""));
        let bearer = header("authorization").and_then(|value| value.strip_prefix("Bearer "));
        Ok(Self { path, query, bearer, key: header("sec-websocket-key") })
    }

    fn parameter(&self, name: &str) -> Option<&str> {
        self.query.split('&').find_map(|pair| pair.strip_prefix(name)?.strip_prefix('='))
    }

    fn bears(&self, token: &str) -> bool {
        // Hashes compare in constant time.
        let hash = |text: &str| blake3::hash(text.as_bytes());
        self.bearer.or(self.parameter("token")).is_some_and(|shown| hash(shown) == hash(token))
    }

    /// Agrees to keep the connection open.
    fn accept(&self, mut stream: &TcpStream) -> io::Result<()> {
        stream.set_read_timeout(None)?;
        let Some(key) = self.key else { return Ok(()) };
        let accept = derive_accept_key(key.as_bytes());
        let head = format!(
            "HTTP/1.1 101 Switching Protocols\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n\
             Sec-WebSocket-Accept: {accept}\r\n\r\n"
        );
        stream.write_all(head.as_bytes())
    }
}

fn exchange(stream: TcpStream, number: u64, routes: &Routes) -> io::Result<()> {
    stream.set_read_timeout(Some(IDLE))?;
    stream.set_write_timeout(Some(IDLE))?;
    stream.set_nodelay(true)?;
    let (mut reader, mut head) = (BufReader::new(&stream).take(LONGEST_HEAD), Vec::new());
    while reader.read_until(b'\n', &mut head)? > "\r\n".len() {}
    let early = reader.get_ref().buffer().to_vec();

    let refuse = |status: &str| respond(&stream, status, "text/plain", "", status.as_bytes());
    let request = match Request::admit(&head) {
        Ok(request) => request,
        Err(status) => return refuse(status),
    };
    let send = |site: Option<&dyn Files>, path: &str| {
        let path = files::path_of(path);
        match site.and_then(|site| site.get(&path)) {
            Some(file) => respond(&stream, "200 OK", files::media_type(&path), &file.headers, &file.body),
            None => refuse(NOT_FOUND),
        }
    };
    match (request.path, &routes.door) {
        ("link", _) if request.bears(&routes.link_token) => {
            request.accept(&stream)?;
            link::follow(&stream, early, request.key.is_some(), number, &routes.heard)
        }
        ("rpc", Some(door)) if request.bears(&door.token) && request.key.is_some() => {
            request.accept(&stream)?;
            let is_shared = request.parameter("owner") == Some("session");
            door.attend(&stream, early, if is_shared { 0 } else { number })
        }
        ("link" | "rpc", _) => refuse(FORBIDDEN),
        (path, Some(door)) if path.starts_with(EDITOR) => send(Some(&*door.editor), &path[EDITOR.len()..]),
        (path, Some(door)) if path.starts_with(OUTPUTS) => match request.bears(&door.token) {
            true => send(Some(&*door.outputs), &path[OUTPUTS.len()..]),
            false => refuse(FORBIDDEN),
        },
        (path, _) => send(routes.site.read().expect("replacing it does not panic").as_deref(), path),
    }
}

fn respond(mut stream: &TcpStream, status: &str, kind: &str, headers: &str, body: &[u8]) -> io::Result<()> {
    let head = format!(
        "HTTP/1.1 {status}\r\nContent-Type: {kind}\r\nContent-Length: {}\r\nCache-Control: no-store\r\n\
         {headers}X-Content-Type-Options: nosniff\r\nConnection: close\r\n\r\n",
        body.len()
    );
    stream.write_all(head.as_bytes())?;
    stream.write_all(body)
}
