//! What a game needs to run in a browser: a toolchain, a site, and a browser of its own.

mod browser;
mod page;
mod site;
mod toolchain;

pub use browser::{Adapter, Browser, chromium};
pub use page::Page;
pub use site::Site;
pub use toolchain::wasm_cargo;
