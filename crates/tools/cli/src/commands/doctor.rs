//! `oriel doctor`.

use std::{env, path::PathBuf};

use oriel_core::{Result, codes, json};
use oriel_inspect::{Operation, Reply, arguments};

use crate::{Context, files, game, scripts, web};

arguments!(Doctor {});

pub fn operation() -> Operation<Context> {
    Operation::new("doctor", "Checks what this machine has, and says what to install.", doctor)
        .with_description(
            "Only a missing GPU adapter fails the command, since each of the rest serves one way of running. \
             The reply has `adapter`, and `checks`, each with `name`, `ok`, `neededFor`, and `found` or `error`.",
        )
        .with_example("oriel doctor --json")
}

fn doctor(context: &Context, _: Doctor) -> Result<Reply> {
    let adapter = pollster::block_on(oriel_render::probe_adapter());
    let gpu = adapter.clone().map(|adapter| {
        format!("{} ({}{})", adapter.name, adapter.backend, if adapter.software { ", in software" } else { "" })
    });
    let (here, shown) = (files::absolute(context.folder.as_deref().unwrap_or(".".as_ref()))?, |path: PathBuf| {
        path.display().to_string()
    });
    let wasm = web::wasm_cargo().and_then(game::cargo_version);
    let on_demand = |missing| wasm.as_ref().map(|_| "built when it is first needed".into()).map_err(|_| missing);
    let runtime = game::runtime::find_web(false).map(shown).or_else(on_demand);
    let checks = [
        ("adapter", "drawing", gpu),
        ("display", "a window", display()),
        ("cargo", "Rust games", game::cargo_version(game::cargo())),
        ("wasm", "Rust games in a browser", wasm.clone().map(|cargo| format!("wasm32-unknown-unknown, with {cargo}"))),
        ("runtime", "TypeScript games in a browser", runtime),
        ("tsc", "`check` to check types", scripts::tsc(&here).map(shown)),
        ("chromium", "`run --web --headless`", web::chromium().map(shown)),
        ("ffmpeg", "video outside a browser", ffmpeg().map(shown)),
    ];
    let lines = checks.each_ref().map(|(name, need, result)| match result {
        Ok(found) => format!("ok       {name:9} {found}"),
        Err(error) => format!("missing  {name:9} needed for {need}: {}", error.hint),
    });
    let checks = checks.map(|(name, need, result)| match result {
        Ok(found) => json!({ "name": name, "ok": true, "neededFor": need, "found": found }),
        Err(error) => json!({ "name": name, "ok": false, "neededFor": need, "error": error }),
    });
    let text = lines.join("\n");
    let adapter = adapter.inspect_err(|_| crate::context::note(&text))?;
    Ok(Reply { value: json!({ "adapter": adapter, "checks": checks }), text })
}

fn ffmpeg() -> Result<PathBuf> {
    which::which(oriel_film::ffmpeg_program()).map_err(|reason| {
        let install = "install `ffmpeg`, or name it in `ORIEL_FFMPEG`".into();
        codes::ToolMissing { tool: "ffmpeg".into(), reason: reason.to_string(), install }.into()
    })
}

/// Where a window would open.
pub fn display() -> Result<String> {
    if cfg!(any(windows, target_os = "macos")) {
        return Ok("the desktop".into());
    }
    let named = |key| env::var(key).ok().filter(|value| !value.is_empty()).map(|value| format!("{key}={value}"));
    let found = named("WAYLAND_DISPLAY").or_else(|| named("DISPLAY"));
    found.ok_or_else(|| codes::NoDisplay { reason: "neither DISPLAY nor WAYLAND_DISPLAY is set".into() }.into())
}
