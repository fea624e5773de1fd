//! The errors of running a game.

super::section! {
    /// A window was asked for, but none could be opened.
    NoDisplay = "no-display" { reason: String }
    expected "a display to open a window on"
    hint "add `--headless`, or run under `xvfb-run`; on Debian a window also needs `libxkbcommon-x11-0`";

    /// A game's executable was started by itself.
    NotLaunched = "not-launched" {}
    expected "to be started by the `oriel` command, which cooks the assets first"
    hint "use `oriel run` in the project's folder instead of `cargo run`";

    /// A name is not that of any of the App's Worlds.
    UnknownWorld = "unknown-world" { world: String, worlds: Vec<String> }
    expected "a World called `{world}`"
    hint "use one of the names in `worlds`, or add it with `app.add_world`";

    /// The App already has a World of that name.
    DuplicateWorld = "duplicate-world" { world: String }
    expected "no other World called `{world}`"
    hint "choose another name, or remove that World first";

    /// An App was used after `dispose`.
    AppDisposed = "app-disposed" {}
    expected "an App that has not been disposed"
    hint "make a new one";

    /// A recording was replayed from another state than the one it began in.
    ReplayMismatch = "replay-mismatch" { recorded: String, found: String }
    expected "the state hash {recorded} that the recording starts from, but found {found}"
    hint "restore the snapshot taken when recording began, or start the same game with the same seed";
}
