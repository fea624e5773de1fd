"""Compares what is public with the listings in `surface/`. With `--write` it adds to them, but never takes away."""

import sys
from pathlib import Path

import command
import formats
import rust
import typescript

ROOT = Path(__file__).resolve().parents[2]


def hold(name: str, offered: set[str], write: bool) -> list[str]:
    """The complaints about one listing."""
    file = ROOT / "surface" / f"{name}.txt"
    listed = set(file.read_text().splitlines() if file.exists() else [])
    if write:
        file.write_text("".join(f"{line}\n" for line in sorted(listed | offered)))
    gone = [f"{name}: removed or changed, which breaks programs: {line}" for line in sorted(listed - offered)]
    return gone + [f"{name}: new; if it is to last, run `./x docs`: {line}" for line in sorted(offered - listed) if not write]


def main(oriel: Path, write: bool) -> None:
    listings = {
        "rust": rust.listing(ROOT),
        "typescript": typescript.listing(ROOT),
        "commands": command.arguments(oriel),
        "replies": command.replies(oriel, ROOT),
        "errors": command.errors(ROOT),
        "components": command.components(ROOT),
        "formats": formats.listing(oriel, ROOT),
    }
    complaints = [complaint for name, lines in listings.items() for complaint in hold(name, set(lines), write)]
    sys.exit("\n".join(complaints) or None)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), "--write" in sys.argv)
