//! As much of HTTP as the front needs: one `GET` on each connection.
//!
//! Invariant: a head is bounded in size and in time, and only files inside the site's folder are sent.

use std::{
    fs::File,
    io::{self, Read, Write},
    net::TcpStream,
    path::Path,
    time::{Duration, Instant},
};

use crate::media_type;

pub const NOT_FOUND: &str = "404 Not Found";
pub const UNAVAILABLE: &str = "503 Service Unavailable";
const LONGEST_HEAD: usize = 16 << 10;
const PATIENCE: Duration = Duration::from_secs(10);
const ISOLATING: &str = "Cross-Origin-Opener-Policy: same-origin\r\nCross-Origin-Embedder-Policy: require-corp\r\n";

pub struct Request {
    /// Decoded, without its first `/`.
    pub path: String,
    pub query: String,
    /// What makes it a WebSocket's.
    pub key: Option<String>,
    takes_brotli: bool,
}

impl Request {
    /// The request, or the status that refuses it.
    pub fn read(mut stream: &TcpStream) -> io::Result<Result<Self, &'static str>> {
        let (start, mut head, mut length) = (Instant::now(), vec![0; LONGEST_HEAD], 0);
        stream.set_write_timeout(Some(PATIENCE))?;
        while length < LONGEST_HEAD {
            stream.set_read_timeout(Some(PATIENCE.checked_sub(start.elapsed()).ok_or(io::ErrorKind::TimedOut)?))?;
            match stream.read(&mut head[length..])? {
                0 => return Err(io::ErrorKind::UnexpectedEof.into()),
                count => length += count,
            }
            let mut headers = [httparse::EMPTY_HEADER; 64];
            let mut request = httparse::Request::new(&mut headers);
            match request.parse(&head[..length]) {
                Ok(httparse::Status::Partial) => {}
                Ok(_) if request.method != Some("GET") => return Ok(Err("405 Method Not Allowed")),
                parsed => return Ok(parsed.ok().and_then(|_| Self::of(&request)).ok_or("400 Bad Request")),
            }
        }
        Ok(Err("431 Request Header Fields Too Large"))
    }

    fn of(request: &httparse::Request) -> Option<Self> {
        let header = |name: &str| {
            let found = request.headers.iter().find(|header| header.name.eq_ignore_ascii_case(name))?;
            str::from_utf8(found.value).ok()
        };
        let target = request.path?.strip_prefix('/')?;
        let (path, query) = target.split_once('?').unwrap_or((target, ""));
        Some(Self {
            path: percent_encoding::percent_decode_str(path).decode_utf8().ok()?.into(),
            query: query.into(),
            key: header("sec-websocket-key").map(String::from),
            takes_brotli: header("accept-encoding").is_some_and(|all| all.split(',').any(|it| it.trim() == "br")),
        })
    }

    pub fn parameter(&self, name: &str) -> Option<&str> {
        self.query.split('&').find_map(|pair| pair.strip_prefix(name)?.strip_prefix('='))
    }

    pub fn send_file(&self, mut stream: &TcpStream, site: Option<&Path>, name: &str, isolated: bool) -> io::Result<()> {
        let name = if name.is_empty() || name.ends_with('/') { format!("{name}index.html") } else { name.into() };
        let site = site.filter(|_| name.split('/').all(|part| !part.is_empty() && !part.starts_with('.')));
        let open = |ending: &str| {
            let file = File::open(site?.join(format!("{name}{ending}"))).ok()?;
            file.metadata().ok().filter(|facts| facts.is_file()).map(|facts| (file, facts.len()))
        };
        let packed = open(".br").filter(|_| self.takes_brotli);
        let encoding = if packed.is_some() { "Content-Encoding: br\r\n" } else { "" };
        let Some((mut file, length)) = packed.or_else(|| open("")) else {
            return respond(stream, NOT_FOUND, "", NOT_FOUND);
        };
        // These are named by their contents.
        let is_lasting = name.contains('/') && (name.starts_with("oriel-") || name.starts_with("cooked/"));
        let cache = if is_lasting { "public, max-age=31536000, immutable" } else { "no-cache" };
        let (kind, isolating) = (media_type(&name), if isolated { ISOLATING } else { "" });
        let headers = format!("Content-Type: {kind}\r\nCache-Control: {cache}\r\nVary: Accept-Encoding\r\n");
        stream.write_all(head("200 OK", &format!("{headers}{encoding}{isolating}"), length).as_bytes())?;
        io::copy(&mut file, &mut stream).map(drop)
    }
}

fn head(status: &str, headers: &str, length: u64) -> String {
    let fixed = "X-Content-Type-Options: nosniff\r\nConnection: close\r\n\r\n";
    format!("HTTP/1.1 {status}\r\nContent-Length: {length}\r\n{headers}{fixed}")
}

/// `headers` are whole lines. With none, the body is plain text.
pub fn respond(mut stream: &TcpStream, status: &str, headers: &str, body: &str) -> io::Result<()> {
    let headers = if headers.is_empty() { "Content-Type: text/plain; charset=utf-8\r\n" } else { headers };
    let head = head(status, &format!("{headers}Cache-Control: no-store\r\n"), body.len() as u64);
    stream.write_all(format!("{head}{body}").as_bytes())
}
