//! The errors of shipping.

super::section! {
    /// `oriel build` would have replaced something that it did not write.
    OutputExists = "output-exists" { path: String }
    expected "`{path}` to be absent, empty, or an earlier build"
    hint "choose another `--out`, or remove it; nothing was changed";

    /// Two files would have the same address in a site.
    PageFileClash = "page-file-clash" { file: String, address: String }
    expected "no other file of the site at `{address}`"
    hint "rename `{file}`";

    /// A build, played in a browser, did not end in the state that a native run did.
    HashMismatch = "hash-mismatch" { setting: String, native: String, found: String }
    expected "the native run's state hash {native}, but the build gave {found} ({setting})"
    hint "build again if the project has changed since; otherwise the game depends on its host, as through a clock or the platform's `sin`";
}
