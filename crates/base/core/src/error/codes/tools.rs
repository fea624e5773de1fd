super::section! {
    /// A command's arguments are wrong.
    Usage = "usage" { reason: String }
    expected "arguments that the command takes: {reason}"
    hint "run `oriel help COMMAND`";
}
