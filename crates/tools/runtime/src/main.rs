//! The runtime for the browser.

oriel::main!(oriel_runtime::game);
