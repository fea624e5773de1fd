//! Puts the engine's modules where a project's `tsconfig.json` finds them, so that an editor needs no package.
//!
//! Invariant: the stamp is written last, so a folder with this engine's stamp is whole.

use std::{fs, path::Path};

use oriel_core::Result;
use oriel_link::{ENGINE_SOURCES, engine_digest};

use crate::files;

const GLOBALS: &str = "/** Writes to the game's log, with the file and line of the call. */
declare const console: Record<
  'debug' | 'log' | 'info' | 'warn' | 'error' | 'assert' | 'table' | 'dir' | 'trace',
  (...values: unknown[]) => void
>;
";

/// What `oriel/page` means to an editor. On a page it is the site's `oriel.js`.
const PAGE: &[(&str, &str)] = &[
    ("errors.ts", include_str!("../../../../../web/src/errors.ts")),
    ("page/types.ts", include_str!("../../../../../web/src/page/types.ts")),
    (
        "page/index.ts",
        "import type { App, CameraMapping, Options } from './types.js';
export type * from './types.js';
/** Starts this site's game on a canvas. A page may have several. */
export declare function createApp(canvas: HTMLCanvasElement, options?: Options): App;
/** The pixel where a frame's camera showed a point of the world, or null if that was behind the eye. */
export declare function project(camera: CameraMapping, point: readonly number[]): [number, number] | null;
",
    ),
];

/// Writes `.oriel/types` under a project's folder, unless it is current or no `tsconfig.json` would read it.
pub fn write_types(root: &Path) -> Result<()> {
    let folder = root.join(".oriel").join("types");
    let (stamp, digest) =
        (folder.join("engine"), format!("{}{}", engine_digest(), blake3::hash(format!("{PAGE:?}").as_bytes())));
    if !root.join("tsconfig.json").exists() || fs::read_to_string(&stamp).is_ok_and(|found| found == digest) {
        return Ok(());
    }
    for (path, text) in ENGINE_SOURCES.iter().chain(PAGE) {
        // The engine's code is checked by its own rules, and should not be by the project's.
        let unchecked = if path.ends_with(".ts") { "// @ts-nocheck\n" } else { "" };
        files::write(&folder.join(path), format!("{unchecked}{text}"))?;
    }
    files::write(&folder.join("globals.d.ts"), GLOBALS)?;
    files::write(&stamp, digest)
}
