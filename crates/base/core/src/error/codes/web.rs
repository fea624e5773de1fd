//! The errors of the browser.

super::section! {
    /// A headless browser run needs Chromium, and none was found.
    BrowserNotFound = "browser-not-found" {}
    expected "Chromium or Chrome on the PATH"
    hint "install it (`apt-get install chromium` on Debian), or set ORIEL_CHROMIUM to its path";

    /// The headless browser did not start, ended early or fell silent. `log` is the end of what it printed.
    BrowserFailed = "browser-failed" { browser: String, reason: String, log: String }
    expected "the browser to run the game to its end"
    hint "read `log`; ORIEL_CHROMIUM chooses another browser, and ORIEL_BROWSER_TIMEOUT allows it more seconds of silence";

    /// No Rust toolchain here builds for the browser.
    WasmTargetMissing = "wasm-target-missing" { folder: String }
    expected "a Rust toolchain with the target `wasm32-unknown-unknown`"
    hint "run `rustup target add wasm32-unknown-unknown`; without rustup, run `micromamba create -y -p {folder} -c conda-forge rust=1.96.0 rust-std-wasm32-unknown-unknown=1.96.0`";

    /// A game's WebAssembly could not be bound to JavaScript.
    InvalidWasm = "invalid-wasm" { reason: String }
    expected "WebAssembly built from `oriel::main!` by this version of Oriel"
    hint "use the same version of the `oriel` crate and the command, and do not set `strip` in the game's profile";

    /// The page could not be served.
    ServerFailed = "server-failed" { reason: String }
    expected "to be able to listen on 127.0.0.1"
    hint "check that the loopback interface is up, and that this process may open sockets";

    /// The browser cannot draw with WebGPU.
    WebgpuMissing = "webgpu-missing" { reason: String }
    expected "a browser with WebGPU"
    hint "use a current Chrome, Edge, Firefox or Safari with hardware acceleration on; on Linux, start Chromium with `--enable-unsafe-webgpu --enable-features=Vulkan`";

    /// A file of the game could not be downloaded. `status` is 0 when no answer came.
    FetchFailed = "fetch-failed" { address: String, status: u16, reason: String }
    expected "the game's file at {address}"
    hint "check that the server is running, holds the whole cooked folder and lets it be read";

    /// The page or one of its workers could not load, threw an exception or trapped.
    PageFailed = "page-failed" { reason: String }
    expected "the page and its workers to load and keep running"
    hint "read `reason`; endless recursion and running out of memory end a worker this way";

    /// A worker was required, and cannot be had.
    WorkerUnavailable = "worker-unavailable" { worker: String, missing: String }
    expected "a `{worker}` worker, which needs {missing}"
    hint "set it to `auto`, so that it falls back";

    /// Start-up, a frame, a kernel or disposal took too long. `phase` is `start`, `frame`, `kernel` or `dispose`.
    DeadlineExceeded = "deadline-exceeded" { phase: String, seconds: f64 }
    expected "the `{phase}` phase to go on within {seconds} s"
    hint "look for a loop that never ends; `createApp` takes other `deadlines`";

    /// The GPU or the renderer's worker was lost a third time. The game's checkpoint has been kept.
    RecoveryFailed = "recovery-failed" { losses: u32 }
    expected "the renderer to stay, but it was lost {losses} times"
    hint "start the game again, which goes on from its checkpoint; if this repeats, update the graphics driver";

    /// A save or a checkpoint could not be stored or read, as when the store is full or forbidden.
    StorageFailed = "storage-failed" { key: String, reason: String }
    expected "to be able to store and read `{key}`"
    hint "free some space, or allow this site to store data";
}
