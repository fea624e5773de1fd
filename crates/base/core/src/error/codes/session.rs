//! The errors of sessions.

super::section! {
    /// A command needs a session, and the project has none. One that died has been cleaned up.
    NoSession = "no-session" { project: String }
    expected "a running session of the project at `{project}`"
    hint "start one with `oriel dev start`; `.oriel/session.log` has the last one's output";

    /// `oriel dev start` found a session already.
    SessionRunning = "session-running" { project: String }
    expected "no other session of the project at `{project}`"
    hint "use that one, end it with `oriel dev stop`, or add `--replace`";

    /// A session ended, or broke off, before it answered.
    SessionLost = "session-lost" { reason: String }
    expected "the session to answer"
    hint "read `.oriel/session.log`, and start again with `oriel dev start`";

    /// A session's game has ended, as the cause says.
    GameEnded = "game-ended" {}
    expected "the session's game to be running"
    hint "save a change, or run `oriel dev restart`";

    /// A message to a session is not a JSON-RPC 2.0 request.
    RequestMalformed = "request-malformed" { reason: String }
    expected "a JSON-RPC 2.0 request"
    hint "send text such as {{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"introspect\"}}";

    /// A name is not that of any operation.
    UnknownOperation = "unknown-operation" { operation: String }
    expected "an operation called `{operation}`"
    hint "`oriel help` lists the engine's, `oriel call` the game's, and the method `introspect` both";

    /// An entity's id is from another run or another World, or from before a recovery.
    ForeignEntity = "foreign-entity" { entity: String }
    expected "an id from the World that is running now, but found `{entity}`"
    hint "ask for it again, with `oriel find` or `oriel query`";

    /// Entities came, went or moved between two pages of a list.
    StaleCursor = "stale-cursor" { cursor: String }
    expected "the World's structure to be as it was for the page before"
    hint "pause the game, and start again with no cursor";

    /// A condition or a field's path could not be read.
    InvalidExpression = "invalid-expression" { expression: String, reason: String }
    expected "a valid expression: {reason}"
    hint "write it like `player.Transform.position.y < 0 && Score.value >= 3`";

    /// A session has no snapshot of that name.
    UnknownSnapshot = "unknown-snapshot" { snapshot: String }
    expected "a snapshot called `{snapshot}`"
    hint "`oriel snapshot list` has the names";

    /// A script ran for too long without returning, and was stopped.
    ScriptTimeout = "script-timeout" { system: String, seconds: f64 }
    expected "`{system}` to return within {seconds} s"
    hint "look for a loop that never ends, and spread long work over ticks";
}
