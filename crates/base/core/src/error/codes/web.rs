super::section! {
    /// A headless browser run needs Chromium, and none was found.
    BrowserNotFound = "browser-not-found" {}
    expected "Chromium or Chrome on the PATH"
    hint "install it (`apt-get install chromium` on Debian), or set ORIEL_CHROMIUM to its path";
}
