//! The errors of the `oriel` command.

super::section! {
    /// A command's arguments are wrong. The exit status is 2.
    Usage = "usage" { reason: String }
    expected "arguments that the command takes: {reason}"
    hint "`oriel help` lists the commands, and explains one that is named after it";

    /// A command was asked for something that this version cannot do.
    NotAvailable = "not-available" { feature: String, instead: String }
    expected "something that this version can do, but it has no {feature}"
    hint "{instead}";

    /// A command needs a project, and none was found.
    ProjectNotFound = "project-not-found" { folder: String }
    expected "a project, with an `oriel.toml`, at `{folder}`"
    hint "name one with `--project DIR`, or make one with `oriel new DIR`";

    /// `oriel new` would have overwritten something.
    ProjectExists = "project-exists" { folder: String, entry: String }
    expected "`{folder}` not to hold `{entry}` already"
    hint "choose another folder; nothing was changed";

    /// A program that the command needs could not be started.
    ToolMissing = "tool-missing" { tool: String, reason: String, install: String }
    expected "to be able to run `{tool}`"
    hint "{install}";

    /// A Rust game did not compile. The place is that of the compiler's first error.
    BuildFailed = "build-failed" { messages: String }
    expected "the game to compile"
    hint "correct what `messages` describes";

    /// A game's process ended without a result, as after a panic, a signal or a call to `exit`.
    GameCrashed = "game-crashed" { status: String, output: String }
    expected "the game to run to its end, but it stopped with {status}"
    hint "`output` is the last that it wrote to standard error; its `main` must be `oriel::main!(game)`";

    /// `oriel render` was given a file with no geometry in it.
    NothingToDraw = "nothing-to-draw" { file: String }
    expected "a model or scene with at least one visible mesh"
    hint "`oriel asset inspect FILE` lists what the file holds";

    /// `oriel render` drew a picture in which no pixel shows the subject.
    SubjectNotSeen = "subject-not-seen" { file: String }
    expected "some of `{file}` to be in the picture"
    hint "leave out `--eye` and `--look-at` to frame it; a surface is unseen from behind, or if fully transparent";
}
