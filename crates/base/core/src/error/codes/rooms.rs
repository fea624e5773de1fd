//! The errors of rooms.

super::section! {
    /// A room was opened or joined with a game that has no `Multiplayer` component once `Startup` has run.
    NotMultiplayer = "not-multiplayer" {}
    expected "an entity with a `Multiplayer` component"
    hint "add one to the first scene, or start from `oriel new --template arena`";

    /// A client's engine, code, assets or starting World are not the server's.
    BuildMismatch = "build-mismatch" { server: String, client: String }
    expected "the room's build {server}, but this is {client}"
    hint "load the page again, or update the game";

    /// Every seat of a room is taken, or is being kept for a player who dropped.
    RoomFull = "room-full" { capacity: u32 }
    expected "a free seat among {capacity}"
    hint "join another room, or try again later";

    /// The server admits only those with a ticket, and this one is missing, forged, too old or for another room.
    TicketRefused = "ticket-refused" { reason: String }
    expected "a valid ticket, but {reason}"
    hint "ask for a new link; `oriel ticket` makes one";

    /// The same player joined again from somewhere else, and plays there now.
    SeatTaken = "seat-taken" {}
    expected "one connection for each player"
    hint "go on in the other window";

    /// A room's server did not answer, or stopped answering and did not come back.
    RoomUnreachable = "room-unreachable" { address: String, seconds: f64 }
    expected "an answer from {address} within {seconds} s"
    hint "check the link, and that the server is running";

    /// A native client could not set up TLS with the host of an `https://` link.
    ServerUntrusted = "server-untrusted" { host: String, reason: String }
    expected "a secure connection to {host}, but found: {reason}"
    hint "check the link and the proxy's certificate; `SSL_CERT_FILE` names other roots to trust";

    /// A room's game failed or hung too often, so the server leaves it closed for a while.
    RoomFailed = "room-failed" { room: String }
    expected "the room `{room}` to keep running"
    hint "the server's log has the cause";

    /// One end of a room's connection sent what the other cannot take. The connection ends.
    MessageRefused = "message-refused" { reason: String }
    expected "a message of the room's protocol, but {reason}"
    hint "a client sends only its own input, and the events in `Multiplayer.clientEvents`";
}
