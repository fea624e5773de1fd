super::section! {
    /// A window was asked for, but none could be opened.
    NoDisplay = "no-display" { reason: String }
    expected "a display to open a window on"
    hint "add `--headless`, or run under `xvfb-run`; on Debian a window also needs `libxkbcommon-x11-0`";
}
