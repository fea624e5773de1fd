"""Draws the rows of `./x bench render --json`, and of `./x bench web --json` if given, from files, as SVG on standard output."""

import json
import sys
from pathlib import Path

WIDTH, LEFT, BARS, LINE = 760, 110, 470, 15
OURS, SCRIPT, PEER = "#1f6fd6", "#7db4f5", "#9aa0a6"
PANELS = [("Natively: time for a frame, so shorter is better", "Bevy"), ("In Chromium", "three.js")]


def text(x: float, y: float, words: str, style: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" {style}>{words}</text>'


def panel(title: str, peer: str, rows: list[dict], top: int) -> tuple[list[str], int]:
    """Each workload's bars are scaled to its slowest."""
    named, shapes, y = {row["workload"]: row for row in rows}, [text(10, top + 20, title, 'font-weight="bold"')], top + 32
    for name, row in named.items():
        if name.endswith("-ts") or "peerDetail" not in row:
            continue
        bars = [(row["oriel"], OURS, f"Oriel, {row['ratio']:.3g}×"), (row["peer"], PEER, peer)]
        if script := named.get(f"{name}-ts"):
            bars.insert(1, (script["oriel"], SCRIPT, f"TypeScript, {script['ratio']:.3g}×"))
        shapes.append(text(LEFT - 10, y + len(bars) * LINE / 2 + 3, name, 'text-anchor="end"'))
        for time, colour, label in bars:
            length = BARS * time / max(bar[0] for bar in bars)
            shapes.append(f'<rect x="{LEFT}" y="{y}" width="{length:.0f}" height="{LINE - 2}" fill="{colour}"/>')
            shapes.append(text(LEFT + length + 6, y + 11, f"{time:.1f} ms, {label}"))
            y += LINE
        y += 8
    return shapes, y


def main(*files: str) -> None:
    shapes, bottom = [], 0
    for file, (title, peer) in zip(files, PANELS):
        lines = [line for line in Path(file).read_text().splitlines() if line.startswith("{")]
        more, bottom = panel(title, peer, [row for line in lines for row in json.loads(line)["rows"]], bottom)
        shapes += more
    print(f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{bottom}" font-family="sans-serif" font-size="12">')
    print('<title>Frame times of Oriel and its peers</title><rect width="100%" height="100%" fill="white"/>')
    print(*shapes, "</svg>", sep="\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
