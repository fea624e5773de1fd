//! The runtime for the browser, and the program of a shipped TypeScript game.

oriel::main!(oriel_runtime::game);
