//! Rooms over WebSocket: the server that hosts them, and a native client's connection.
//!
//! Internal to Oriel: games use the `oriel` crate. Opens no GPU.
//!
//! One process, the front, answers HTTP and admits players. Each room is a process of its own, and is handed its
//! players' sockets. So a room that fails, hangs or runs out of memory takes no other with it, and no message of a
//! game passes through the front.

mod bot;
#[cfg(unix)]
mod control;
mod dial;
#[cfg(not(unix))]
mod elsewhere;
#[cfg(unix)]
mod front;
mod line;
mod media;
mod options;
#[cfg(unix)]
mod room;
mod ticket;
mod tls;

#[cfg(not(unix))]
pub use self::elsewhere::{Host, room_if_asked};
pub use self::{
    bot::Bot,
    dial::{dial, random_name},
    media::media_type,
    options::{Hosting, Listening, Options},
    ticket::{SECRET, Ticket},
};
#[cfg(unix)]
pub use self::{front::Host, room::room_if_asked};

/// A configuration of nginx that spreads rooms over servers.
pub const NGINX: &str = include_str!("../nginx.conf");
