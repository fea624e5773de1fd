//! What the server sends for an ordinary request.

use std::borrow::Cow;

pub use oriel_server::media_type;

/// The files of a site.
pub trait Files: Send + Sync {
    /// The file at a relative path, which has been decoded and names no folder.
    fn get(&self, path: &str) -> Option<Served<'_>>;
}

pub struct Served<'a> {
    /// Whole lines, with their ends.
    pub headers: String,
    pub body: Cow<'a, [u8]>,
}

/// The file that the path of a request means.
pub fn path_of(requested: &str) -> String {
    let path = percent_encoding::percent_decode_str(requested).decode_utf8_lossy();
    if path.is_empty() || path.ends_with('/') { format!("{path}index.html") } else { path.into() }
}
