"""Builds what a suite runs, into one folder that can be copied to a machine with no compiler."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import assets

ROOT = Path(__file__).resolve().parents[2]
GAME, THREE = ROOT / "bench/render/game", ROOT / "bench/peers/three"
# A fixed place, so that what was cooked and compiled there is kept.
PROJECTS = ROOT / "target/bench/projects"


def run(*command: str | Path, **options: object) -> None:
    subprocess.run(command, check=True, **options)


def build_oriel(oriel: Path, folder: Path, language: str, host: str) -> None:
    """As its author would: `oriel new`, then `oriel build`."""
    project, suffix = PROJECTS / language, {"rust": "rs", "ts": "ts"}[language]
    if not project.exists():
        run(oriel, "new", project, "--lang", language)
    (project / "assets/main.scene.json").write_text(json.dumps({"format": 1, "entities": {}}))
    shutil.rmtree(project / "tests", ignore_errors=True)
    # No TypeScript workload has particles, which would call for the larger runtime.
    unused = shutil.ignore_patterns("*.particles.json") if language == "ts" else None
    shutil.copytree(folder / "assets", project / "assets", ignore=unused, dirs_exist_ok=True)
    shutil.copytree(GAME / "page", project / "page", dirs_exist_ok=True)
    for source in (GAME / "src").glob(f"*.{suffix}"):
        shutil.copy2(source, project / "src")
    run(oriel, "build", f"--{host}", "--out", folder / f"{language}-{host}", "--project", project)


def build_bevy(folder: Path) -> None:
    """Cargo runs outside the clone, where only the user's own settings apply."""
    target = Path(os.environ["ORIEL_PEERS_TARGET"])
    manifest = ("--manifest-path", ROOT / "bench/peers/Cargo.toml", "--target-dir", target)
    kept = os.environ | {"CARGO_BUILD_BUILD_DIR": str(target)}
    run("cargo", "build", "--locked", "--release", "-p", "bevy-render", *manifest, cwd=ROOT.anchor, env=kept)
    shutil.copy(target / "release/bevy-render", folder)


def build_three(folder: Path) -> None:
    site = folder / "three"
    run("npm", "ci", "--no-audit", "--no-fund", cwd=THREE)
    run("npx", "tsc", "-p", THREE, "--outDir", site, cwd=ROOT)
    shutil.copy(THREE / "index.html", site)
    for part in ("build", "examples/jsm"):
        shutil.copytree(THREE / "node_modules/three" / part, site / part, dirs_exist_ok=True)
    shutil.copytree(folder / "assets", site / "assets", dirs_exist_ok=True)


def build(suite: str, oriel: Path, folder: Path) -> None:
    assets.make(folder / "assets")
    if suite == "render":
        build_oriel(oriel, folder, "rust", "native")
        build_bevy(folder)
    else:
        build_oriel(oriel, folder, "rust", "web")
        build_oriel(oriel, folder, "ts", "web")
        build_three(folder)
