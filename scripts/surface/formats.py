"""Lists the endings of sources, and the keys of the files that people write, as the command's own refusals name them."""

import json
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

STRANGE = "no-such-key"


def refusal(oriel: Path, project: Path, *words: str) -> dict:
    done = subprocess.run([oriel, *words, "--json"], cwd=project, capture_output=True)
    return json.loads(done.stdout).get("error", {}).get("detail", {})


def spoilt(value: object) -> Iterator[object]:
    """Copies of it, each with a strange key in one of its objects."""
    if isinstance(value, dict):
        yield {STRANGE: 1, **value}
        yield from ({**value, key: each} for key, member in value.items() for each in spoilt(member))
    elif isinstance(value, list):
        yield from ([*value[:at], each, *value[at + 1 :]] for at, member in enumerate(value) for each in spoilt(member))


def keys(oriel: Path, project: Path, file: Path) -> Iterator[str]:
    whole = file.read_text()
    for text in map(json.dumps, spoilt(json.loads(whole))) if file.suffix == ".json" else [f"{STRANGE} = 1\n{whole}"]:
        file.write_text(text)
        detail = refusal(oriel, project, "cook")
        if detail.get("field") == STRANGE and "fields" in detail:
            yield from (f"{detail['owner']}: {key}" for key in detail["fields"])
    file.write_text(whole)


def listing(oriel: Path, root: Path) -> Iterator[str]:
    with tempfile.TemporaryDirectory() as folder:
        project = shutil.copytree(root / "crates/tools/cli/tests/stored/1", Path(folder, "project"))
        yield from (f"ending: {it}" for it in refusal(oriel, project, "asset", "inspect", "oriel.toml")["endings"])
        for file in [project / "oriel.toml", *sorted(project.glob("assets/*.json"))]:
            yield from keys(oriel, project, file)
