"""Draws the same scenes with Oriel and a peer, natively or in a browser, and prints the figures side by side."""

import argparse
import json
import os
import sys
from collections.abc import Callable
from pathlib import Path

import programs
from assets import FOX
from PIL import Image, ImageChops, ImageStat
from sides import TIME_PASSES, Sides
from workloads import TRIAL, WORKLOADS, Workload

Side = Callable[[dict, list[str], Path], dict]

BEVY_SETUPS = [[], ["no-cpu-culling"], ["occlusion"], ["no-cpu-culling", "occlusion"]]
# The difference that two engines' shading and shadow filters may account for.
SAME_PICTURE = 0.15


def difference(one: dict, other: dict) -> float:
    """At 48×27, as a share of the unshadowed scene's light. In shadow, most of a grid is too dark to tell apart."""

    def light(picture: Image.Image) -> float:
        return sum(ImageStat.Stat(picture).mean)

    pairs = [
        [Image.open(run[key]).convert("RGB").resize((48, 27), Image.BOX) for run in (one, other)]
        for key in ("unshadowed", "picture")
    ]
    whole = max(map(light, pairs[0]))
    return round(max(light(ImageChops.difference(*pair)) for pair in pairs) / whole, 3) if whole else 1.0


def milliseconds(seconds: float | None) -> float | None:
    return None if seconds is None else round(seconds * 1000, 3)


def measure(side: Side, scene: dict, setups: list[list[str]], picture: Path) -> dict:
    """One side at its fastest set-up, in milliseconds. Timing passes has a cost, so that gets a run of its own."""
    print(f"{picture.stem} ...", file=sys.stderr, flush=True)
    short = scene | {key: min(scene[key], most) for key, most in TRIAL.items()}
    trials = [(side(short, options, picture)["frame"], options) for options in setups if len(setups) > 1]
    options = min(trials)[1] if trials else setups[0]
    passes = side(short, [*options, TIME_PASSES], picture)["passes"]
    run, unshadowed = side(scene, options, picture), picture
    if scene["shadows"]:
        unshadowed = picture.with_stem(f"{picture.stem}-unshadowed")
        side(short | {"shadows": False}, options, unshadowed)
    return {key: milliseconds(run.get(key)) for key in ("frame", "p99", "cpu")} | {
        "gpu": milliseconds(sum(passes.values()) or None),
        "stages": {name: milliseconds(seconds) for name, seconds in run.get("stages", {}).items()},
        "passes": {name: milliseconds(seconds) for name, seconds in passes.items()},
        "uploadedBytes": run.get("uploaded"),
        "draws": run.get("draws"),
        "peakMegabytes": run["memory"] and round(run["memory"] / 1e6),
        "setup": "+".join(options) or "default",
        "trials": {"+".join(options) or "default": milliseconds(seconds) for seconds, options in trials},
        "adapter": run.get("adapter"),
        "picture": str(picture),
        "unshadowed": str(unshadowed),
    }


def row(name: str, goal: float | None, ours: dict, peer: dict | None, peer_name: str) -> dict:
    made = {"workload": name, "unit": "ms", "oriel": ours["frame"], "goal": goal, "orielDetail": ours}
    if not peer:
        return made | {"peer": None, "peerName": None, "ratio": None}
    return made | {
        "peer": peer["frame"],
        "peerName": f"{peer_name}, {peer['setup']}",
        "ratio": round(peer["frame"] / ours["frame"], 2),
        "pictureDifference": difference(ours, peer),
        "peerDetail": peer,
    }


def native_rows(name: str, workload: Workload, scene: dict, sides: Sides, out: Path, alone: bool) -> list[dict]:
    ours = measure(sides.native, scene, [[]], out / f"{name}-oriel.png")
    if goal := workload.simulation:
        time = round(sum(time for title, time in ours["passes"].items() if title.startswith("simulate")), 3)
        return [row(name, 1, ours, None, "") | {"oriel": time, "peer": goal, "peerName": "goal", "ratio": round(goal / time, 2)}]
    setups = [[]] if scene["kind"] == "sprites" else BEVY_SETUPS
    peer = None if alone else measure(sides.bevy, scene, setups, out / f"{name}-bevy.png")
    return [row(name, workload.native, ours, peer, "bevy 0.19.1")]


def web_rows(name: str, workload: Workload, scene: dict, sides: Sides, out: Path, alone: bool) -> list[dict]:
    rust = measure(sides.rust, scene, [[]], out / f"{name}-web-rust.png")
    script = measure(sides.typescript, scene, [[]], out / f"{name}-web-ts.png")
    peer = None if alone else measure(sides.three, scene, [[workload.three]], out / f"{name}-three.png")
    return [row(name, workload.web, rust, peer, "three.js r188"), row(f"{name}-ts", 1, script, peer, "three.js r188")]


def show(row: dict) -> None:
    versus = f": {row['ratio']} times as fast as {row['peerName']} (goal {row['goal']})" if row["peer"] else ""
    titles = {"frame": "frame ms", "p99": "p99 ms", "cpu": "CPU ms", "gpu": "GPU ms"}
    titles |= {"uploadedBytes": "uploaded", "draws": "draws", "peakMegabytes": "peak MB"}
    print(f"\n{row['workload']}{versus}\n{'':6}" + "".join(f"{title:>10}" for title in titles.values()))
    for side in ("oriel", "peer") if "peerDetail" in row else ("oriel",):
        detail = row[f"{side}Detail"]
        print(f"{side:6}" + "".join(f"{'-' if detail[key] is None else detail[key]:>10}" for key in titles))
    for part in ("stages", "passes"):
        print(f"{part:6}", ", ".join(f"{name} {time}" for name, time in row["orielDetail"][part].items()), flush=True)


def main() -> None:
    built = programs.ROOT / "target/bench"
    parser = argparse.ArgumentParser(prog="./x bench", description=__doc__)
    parser.add_argument("suite", choices=("render", "web"))
    parser.add_argument("--json", action="store_true", help="print the rows as one last line of JSON")
    parser.add_argument("--workload", choices=WORKLOADS, action="append", help="run only this one")
    parser.add_argument("--tiny", action="store_true", help="check the benchmark itself, at a size that needs no GPU")
    parser.add_argument("--frames", type=int, help="time this many frames, on every side")
    parser.add_argument("--alone", action="store_true", help="leave the peer out")
    parser.add_argument("--programs", type=Path, metavar="DIR", help="a copy of target/bench/programs; builds nothing")
    parser.add_argument("--out", type=Path, metavar="DIR", default=built, help="where pictures go")
    asked = parser.parse_args()

    sides = Sides((asked.programs or built / "programs").resolve(), asked.tiny)
    if not asked.programs:
        programs.build(asked.suite, programs.ROOT / "target/release/oriel", sides.folder)
    asked.out.mkdir(parents=True, exist_ok=True)

    rows, rows_of = [], native_rows if asked.suite == "render" else web_rows
    for name in asked.workload or [name for name, it in WORKLOADS.items() if it.three or asked.suite == "render"]:
        scene = WORKLOADS[name].sized(asked.tiny)
        if scene["kind"] == "foxes" and not (sides.folder / "assets" / FOX.name).is_file():
            lacking = f"`{name}` needs Khronos's sample model at {FOX}"
            if asked.workload or os.environ.get("CI") == "true":
                sys.exit(lacking)
            print(f"skipped: {lacking}", file=sys.stderr)
            continue
        if asked.frames:
            scene |= {"frames": asked.frames, "warmup": min(scene["warmup"], asked.frames)}
        for made in rows_of(name + "-tiny" * asked.tiny, WORKLOADS[name], scene, sides, asked.out.resolve(), asked.alone):
            show(made)
            rows.append(made)
    if asked.json:
        print(json.dumps({"rows": rows}, separators=(",", ":")))
    for made in rows:
        if made.get("pictureDifference", 0) > SAME_PICTURE:
            sys.exit(f"{made['workload']}: the pictures differ by {made['pictureDifference']:.0%}, so the ratio is void")


if __name__ == "__main__":
    main()
