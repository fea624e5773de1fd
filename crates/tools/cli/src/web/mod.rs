//! Runs a game in a browser: builds its site, serves it on loopback, and listens to its page.

mod browser;
mod interrupt;
mod server;
mod site;
mod toolchain;

use std::time::Duration;

pub use browser::chromium;
use oriel_app::Outcome;
use oriel_core::{Code, Result};
use oriel_native::{Session, write_png};
pub use toolchain::wasm_cargo;

use self::{
    browser::{Adapter, Browser},
    interrupt::Interrupt,
    server::{News, Server},
    site::Site,
};
use crate::{context::note, game::Bindings};

/// How often a wait for news stops to look at the browser and at signals.
const POLL: Duration = Duration::from_millis(50);

/// Runs a game, and calls `ready` with its page's address. A headless launch opens that page itself.
///
/// A launch with no end, which is one without `ticks`, goes on until the process is interrupted.
pub fn run(game: Bindings, session: &Session, ready: impl FnOnce(&str)) -> Result<Outcome> {
    let server = Server::start(Site::new(session, game)?)?;
    ready(&server.address());
    if !session.launch.headless {
        return listen(&server, session, |_| Ok(()));
    }

    // Declared before any browser, so that it ends the process only after they are gone.
    let interrupt = Interrupt::defer();
    let drive = |adapter| {
        let mut browser = Browser::open(&server.address(), adapter, session.launch.measure.is_some())?;
        listen(&server, session, |heard| {
            if interrupt.has_come() {
                Err(browser.failure("the command was interrupted"))
            } else {
                browser.check(heard)
            }
        })
    };
    let has_gpu = || pollster::block_on(oriel_render::probe_adapter()).is_ok_and(|adapter| !adapter.software);
    if session.launch.draw && has_gpu() {
        match drive(Adapter::Hardware) {
            Err(error) if error.code == Code::WebgpuMissing => {
                note("the browser cannot use the GPU: drawing in software")
            }
            result => return result,
        }
    }
    drive(Adapter::Software)
}

/// Waits for the page's outcome. `watch` is told at each turn whether the page was heard, and may end the wait.
fn listen(server: &Server, session: &Session, mut watch: impl FnMut(bool) -> Result<()>) -> Result<Outcome> {
    loop {
        let news = server.news(POLL);
        let heard = news.is_some();
        match news {
            None | Some(News::Alive) => {}
            Some(News::Reported(error)) => note(error),
            // A player can load the page again.
            Some(News::Failed(error)) if site::is_live(&session.launch) => note(format_args!("error: {error}")),
            Some(News::Failed(error)) => return Err(error),
            Some(News::Picture(picture)) => session.shot.iter().try_for_each(|path| write_png(path, &picture))?,
            Some(News::Outcome(outcome)) => return Ok(outcome),
        }
        watch(heard)?;
    }
}
