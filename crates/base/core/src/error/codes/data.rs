//! The errors of files and values.

super::section! {
    /// A file that was named does not exist.
    FileNotFound = "file-not-found" { file: String }
    expected "a file at `{file}`"
    hint "check the path, or put the file there";

    /// The system refused to read or write a file.
    FileAccess = "file-access" { file: String, reason: String }
    expected "to be able to read or write `{file}`"
    hint "check that the path is right, that its permissions allow it and that the disk has room";

    /// A file is truncated, or breaks the rules of its format.
    FileMalformed = "file-malformed" { format: String, reason: String }
    expected "a whole, valid {format} file"
    hint "correct the file at the place named, or export or copy it again";

    /// Stored data is of a later format than this version of Oriel reads.
    FormatTooNew = "format-too-new" { format: String, found: u64, newest: u64 }
    expected "{format} format {newest} or older, but this is format {found}"
    hint "use the version of Oriel that wrote it, or a later one";

    /// Input is past a stated limit.
    LimitExceeded = "limit-exceeded" { what: String, found: u64, limit: u64 }
    expected "at most {limit} {what}, but found {found}"
    hint "make it smaller, or split it";

    /// A name is not that of any component.
    UnknownComponent = "unknown-component" { component: String }
    expected "a component that the engine or the game declares, but found `{component}`"
    hint "declare it, with `component` in TypeScript or `scope.component` in Rust, or remove it";

    /// A name is not that of any field of its component or record.
    UnknownField = "unknown-field" { owner: String, field: String, fields: Vec<String> }
    expected "a field of `{owner}`, but found `{field}`"
    hint "use one of the names in `fields`";

    /// A value does not fit its field's type or range.
    InvalidValue = "invalid-value" { field: String, wanted: String, found: String }
    expected "{wanted} for `{field}`, but found {found}"
    hint "change the value";

    /// A game reported a failure of its own, with `Error::game`.
    GameError = "game-error" { message: String }
    expected "the game's own rules to hold: {message}"
    hint "look at the game code that raised it";
}
