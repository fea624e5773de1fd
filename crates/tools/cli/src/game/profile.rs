//! How cargo optimises a game for players, and gives it shared memory.
//!
//! Invariant: all of it is given on the command line, so a game's manifest needs none of it and cannot be out of date.

use std::{env, path::PathBuf, process::Command};

use super::engine;

pub const NAME: &str = "ship";

/// A desktop's program is made fast, and a download small.
const NATIVE: &[&str] = &["lto='thin'", "strip=true"];
const WEB: &[&str] = &["lto='fat'", "codegen-units=1", "opt-level='z'"];

/// Every browser that has WebGPU has vector instructions.
pub fn use_vectors(cargo: &mut Command) {
    cargo.args(["--config", "build.rustflags=['-Ctarget-feature=+simd128']"]);
}

/// The standard library is compiled again, since the prebuilt one has no atomics.
pub fn share_memory(cargo: &mut Command) {
    let exports = ["__wasm_init_tls", "__tls_size", "__tls_align", "__tls_base", "__heap_base"];
    let memory = ["--shared-memory", "--import-memory", "--max-memory=4294967296"].map(String::from);
    let link = memory.into_iter().chain(exports.map(|name| format!("--export={name}")));
    let flags = link.map(|flag| format!("-Clink-arg={flag}")).chain(["-Ctarget-feature=+atomics".into()]);
    cargo.env("RUSTC_BOOTSTRAP", "1").arg("-Zbuild-std=std,panic_abort");
    cargo.arg("--config").arg(format!("build.rustflags={}", toml::Value::from(Vec::from_iter(flags))));
}

pub fn define<'a>(cargo: &mut Command, web: bool, own: impl Iterator<Item = &'a str>) {
    let fixed = ["inherits='release'", "incremental=false"].iter().chain(if web { WEB } else { NATIVE });
    // A query's loop is compiled in the game's own package, which is made less small so that it stays fast.
    let hot = own.filter(|_| web).map(|name| format!("package.'{name}'.opt-level='s'"));
    for setting in fixed.map(ToString::to_string).chain(hot) {
        cargo.arg("--config").arg(format!("profile.{NAME}.{setting}"));
    }
    // A panic names its file, which must not tell players the author's folders. The last match wins.
    let home = env::home_dir().unwrap_or_default();
    let cargo_home = env::var_os("CARGO_HOME").map_or(home.join(".cargo"), PathBuf::from);
    let names = [(&*home, "home"), (&cargo_home, "cargo"), (engine::folder(), "oriel")];
    let flags = names.map(|(folder, name)| format!("--remap-path-prefix={}={name}", folder.display()));
    cargo.arg("--config").arg(format!("build.rustflags={}", toml::Value::from(flags.to_vec())));
}
