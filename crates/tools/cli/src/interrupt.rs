//! Holds Ctrl-C back until the browser and its profile are gone.

use std::sync::{
    Arc, LazyLock,
    atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst},
};

use signal_hook::{consts::signal, flag, low_level};

const SIGNALS: &[i32] = &[
    signal::SIGINT,
    signal::SIGTERM,
    #[cfg(unix)]
    signal::SIGHUP,
];

struct Handlers {
    /// Whether a signal ends the process there and then, as if there were no handler.
    at_once: Arc<AtomicBool>,
    /// The signal that is held back, or 0.
    caught: Arc<AtomicUsize>,
}

/// Handlers belong to the process, and cannot be taken back.
static HANDLERS: LazyLock<Handlers> = LazyLock::new(|| {
    let handlers = Handlers { at_once: Arc::default(), caught: Arc::default() };
    for &signal in SIGNALS {
        flag::register_conditional_default(signal, handlers.at_once.clone())
            .and_then(|_| flag::register_usize(signal, handlers.caught.clone(), signal as usize))
            .expect("these signals can be caught");
    }
    handlers
});

/// While this lives, a signal to end is only noted. It takes effect when this is dropped.
pub struct Interrupt(&'static Handlers);

impl Interrupt {
    pub fn defer() -> Self {
        HANDLERS.at_once.store(false, SeqCst);
        Self(&HANDLERS)
    }

    /// Whether a signal waits.
    pub fn has_come(&self) -> bool {
        self.0.caught.load(SeqCst) != 0
    }
}

impl Drop for Interrupt {
    fn drop(&mut self) {
        self.0.at_once.store(true, SeqCst);
        if let signal @ 1.. = self.0.caught.load(SeqCst) {
            let _ = low_level::emulate_default_handler(signal as i32);
        }
    }
}
