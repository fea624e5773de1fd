//! What `oriel new` copies.
//!
//! Invariant: the two languages of a template differ only in `src/`. They share its assets and its playtests.

/// Each file's path in the project, and its text.
type Files = &'static [(&'static str, &'static str)];

macro_rules! files {
    ($folder:literal: $($path:literal),*) => {
        &[$(($path, include_str!(concat!("../../../../../templates/", $folder, "/", $path)))),*]
    };
}

/// Playtests are TypeScript in either language, so every project has a `tsconfig.json`.
const ALWAYS: Files = files!("empty": "tsconfig.json", ".mcp.json", ".gitignore");
const LINTS: Files = files!("empty": "clippy.toml");

const EMPTY: Files = files!("empty":
    "oriel.toml", "AGENTS.md", "assets/main.scene.json", "tests/start.test.ts", "src/game.ts", "src/main.rs"
);

const THIRD_PERSON: Files = files!("third-person":
    "oriel.toml", "AGENTS.md", "tests/play.test.ts",
    "assets/main.scene.json", "assets/islands.scene.json", "assets/level.scene.json", "assets/ui.scene.json",
    "assets/coin.scene.json", "assets/crate.scene.json", "assets/player.animation.json",
    "assets/art/fox.pack.ts", "assets/art/grump.pack.ts", "assets/art/land.pack.ts", "assets/art/props.pack.ts",
    "assets/art/sounds.pack.ts", "assets/art/motion.ts", "assets/art/paint.ts",
    "src/game.ts", "src/level.ts", "src/player.ts", "src/run.ts", "src/screens.ts",
    "src/main.rs", "src/level.rs", "src/player.rs", "src/run.rs", "src/screens.rs"
);

const PLATFORMER: Files = files!("platformer":
    "oriel.toml", "AGENTS.md", "tests/play.test.ts", "assets/main.scene.json", "assets/ui.scene.json",
    "assets/levels/meadow.scene.json", "assets/levels/meadow.tilemap.json",
    "assets/levels/dusk.scene.json", "assets/levels/dusk.tilemap.json",
    "assets/things/bee.scene.json", "assets/things/coin.scene.json", "assets/things/flag.scene.json",
    "assets/things/snail.scene.json", "assets/effects/chips.particles.json", "assets/effects/confetti.particles.json",
    "assets/effects/dust.particles.json", "assets/effects/sparks.particles.json",
    "assets/art/actors.pack.ts", "assets/art/actors.atlas.json", "assets/art/tiles.pack.ts", "assets/art/tiles.atlas.json",
    "assets/art/backdrop.pack.ts", "assets/art/sounds.pack.ts", "assets/art/paint.ts",
    "src/game.ts", "src/enemies.ts", "src/level.ts", "src/player.ts", "src/run.ts", "src/screens.ts",
    "src/main.rs", "src/enemies.rs", "src/level.rs", "src/player.rs", "src/run.rs", "src/screens.rs"
);

const ARENA: Files = files!("arena":
    "oriel.toml", "AGENTS.md", "tests/play.test.ts",
    "assets/main.scene.json", "assets/walls.scene.json", "assets/ui.scene.json",
    "src/game.ts", "src/hud.ts", "src/pitch.ts", "src/players.ts",
    "src/main.rs", "src/hud.rs", "src/pitch.rs", "src/players.rs"
);

/// The files of a template in one language, if there is such a template.
pub fn files(template: &str, is_rust: bool) -> Option<Vec<(&'static str, &'static str)>> {
    let own = match template {
        "arena" => ARENA,
        "empty" => EMPTY,
        "platformer" => PLATFORMER,
        "third-person" => THIRD_PERSON,
        _ => return None,
    };
    let own = own.iter().filter(|(path, _)| !path.starts_with("src/") || path.ends_with(".rs") == is_rust);
    Some(own.chain(ALWAYS).chain(LINTS.iter().filter(|_| is_rust)).copied().collect())
}
