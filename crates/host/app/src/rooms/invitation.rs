//! A room's link, such as `https://host/rooms/ID/?name=Ann&ticket=…`.
//!
//! Invariant: the same link opens the room's page in a browser, and leads any client to its socket.

use oriel_core::Result;

use crate::invalid;

/// What a link says.
pub struct Invitation {
    /// The room's WebSocket, with the ticket if there is one.
    pub address: String,
    /// What the player is called; empty for the server to choose.
    pub name: String,
    /// The secret that finds the player's seat again.
    pub key: String,
}

impl Invitation {
    /// Reads a link. `key` serves unless the link has its own.
    pub fn parse(link: &str, key: &str) -> Result<Self> {
        let link = link.trim().split('#').next().unwrap_or_default();
        let (place, query) = link.split_once('?').unwrap_or((link, ""));
        let parts = || {
            let (above, room) = place.strip_prefix("http").or(place.strip_prefix("ws"))?.rsplit_once("/rooms/")?;
            let room = room.split('/').next().filter(|room| Self::is_room(room))?;
            (above.starts_with("://") || above.starts_with("s://")).then_some((above, room))
        };
        let wanted = "a link such as http://host/rooms/ID/, where ID is 1 to 64 letters, digits, `-` and `_`";
        let (above, room) = parts().ok_or_else(|| invalid("room", wanted, place))?;
        let parameter = |name: &str| query.split('&').find_map(|pair| pair.strip_prefix(name)?.strip_prefix('='));
        let ticket = parameter("ticket").map(|ticket| format!("?ticket={ticket}")).unwrap_or_default();
        let (name, key) = (parameter("name").map(unescape).unwrap_or_default(), parameter("key").unwrap_or(key).into());
        Ok(Self { address: format!("ws{above}/rooms/{room}/socket{ticket}"), name, key })
    }

    /// Whether a room may be called this. Such a name is safe in a path and as a file's.
    pub fn is_room(name: &str) -> bool {
        (1..=64).contains(&name.len()) && name.bytes().all(|it| it.is_ascii_alphanumeric() || b"-_".contains(&it))
    }
}

/// No more of a name than could be used.
fn unescape(text: &str) -> String {
    let (mut rest, mut bytes) = (text.as_bytes(), Vec::new());
    while let ([first, after @ ..], 0..256) = (rest, bytes.len()) {
        let digits = after.get(..2).filter(|_| *first == b'%').and_then(|digits| str::from_utf8(digits).ok());
        let escaped = digits.and_then(|digits| u8::from_str_radix(digits, 16).ok());
        bytes.push(escaped.unwrap_or(if *first == b'+' { b' ' } else { *first }));
        rest = &after[if escaped.is_some() { 2 } else { 0 }..];
    }
    String::from_utf8_lossy(&bytes).into()
}
