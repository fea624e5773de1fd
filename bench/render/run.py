"""Runs the render workloads on Oriel and on Bevy, and prints the figures side by side."""

import argparse
import json
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
OURS, PEER = "render-bench", "bevy-render"
WORKLOADS = {
    "spin-10k": {"cubes": 10_000, "spin": True, "lamps": 32},
    "still-1m": {"cubes": 1_000_000, "spin": False, "lamps": 0},
}
FULL = {"width": 1920, "height": 1080, "warmup": 60, "frames": 600}
TINY = {"width": 240, "height": 135, "warmup": 3, "frames": 10, "cubes": 1000}
PEER_SETUPS = [[], ["no-cpu-culling"], ["occlusion"], ["no-cpu-culling", "occlusion"]]
# The mean difference, in levels of 255, that two engines' shading may account for.
SAME_PICTURE = 3.0


def build(manifest: Path, package: str, **env: str) -> str:
    """Builds a program and gives its path. Cargo runs outside the clone, where only the user's own settings apply."""
    command = ["cargo", "build", "--locked", "--release", "-p", package, "--manifest-path", manifest]
    folder = ROOT.anchor if package == PEER else ROOT
    built = subprocess.run(
        [*command, "--message-format=json-render-diagnostics"], cwd=folder, env=os.environ | env, stdout=subprocess.PIPE
    )
    if built.returncode:
        sys.exit(f"{package} did not build")
    return [path for line in built.stdout.splitlines() if (path := json.loads(line).get("executable"))][-1]


def measure(program: str, workload: dict, picture: Path, options: list[str]) -> dict:
    """Runs one program once. Its figures are seconds per frame, and its peak memory in bytes."""
    print(f"{picture.stem} ...", file=sys.stderr, flush=True)
    argument = json.dumps(workload | {"picture": str(picture)})
    child = subprocess.Popen([program, argument, *options], stdout=subprocess.PIPE, env={"RUST_LOG": "warn", **os.environ})
    output = child.stdout.read()
    _, status, usage = os.wait4(child.pid, 0)
    if status:
        sys.exit(f"{program} {' '.join(options)} failed")
    memory = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return json.loads(output.splitlines()[-1]) | {"memory": memory, "picture": str(picture)}


def difference(one: dict, other: dict) -> float:
    pairs = list(zip(one["thumbnail"], other["thumbnail"], strict=True))
    return sum(abs(a - b) for a, b in pairs) / len(pairs)


def milliseconds(seconds: float | None) -> float | None:
    return None if seconds is None else round(seconds * 1000, 3)


def summary(run: dict) -> dict:
    times = {key: milliseconds(run[key]) for key in ("frame", "p99", "cpu", "gpu")}
    passes = {name: milliseconds(seconds) for name, seconds in run["passes"].items()}
    return times | {"peakMegabytes": round(run["memory"] / 1e6), "passes": passes, "picture": run["picture"]}


def compare(name: str, workload: dict, programs: dict, out: Path) -> dict:
    ours = measure(programs[OURS], workload, out / f"{name}-oriel.png", [])
    peers = {}
    for options in PEER_SETUPS:
        label = "+".join(options) or "default"
        run = measure(programs[PEER], workload, out / f"{name}-bevy-{label.replace('+', '-')}.png", options)
        peers[label] = run | {"options": options}
    label, best = min(peers.items(), key=lambda peer: peer[1]["frame"])
    # Bevy's timing of passes has a cost of its own, so it gets a run that counts for nothing else.
    timed = measure(programs[PEER], workload, Path(best["picture"]), [*best["options"], "time-passes"])
    best |= {"gpu": timed["gpu"], "passes": timed["passes"]}
    return {
        "workload": name,
        "unit": "ms",
        "oriel": milliseconds(ours["frame"]),
        "peer": milliseconds(best["frame"]),
        "peerName": f"bevy 0.19.1, {label}",
        "ratio": round(best["frame"] / ours["frame"], 2),
        "adapter": best["adapter"],
        "pictureDifference": round(difference(ours, best), 2),
        "orielDetail": summary(ours) | {"simulation": milliseconds(ours["simulation"])},
        "peerDetail": summary(best),
        "peerSetups": {label: milliseconds(run["frame"]) for label, run in peers.items()},
    }


def show(row: dict) -> None:
    print(f"\n{row['workload']} on {row['adapter']}: {row['ratio']} times as fast as {row['peerName']}")
    keys = {"frame": "frame ms", "p99": "p99 ms", "cpu": "CPU ms", "gpu": "GPU ms", "peakMegabytes": "peak MB"}
    print(" " * 6 + "".join(f"{title:>10}" for title in keys.values()))
    for side, detail in (("oriel", row["orielDetail"]), ("bevy", row["peerDetail"])):
        print(f"{side:6}" + "".join(f"{detail[key]!s:>10}" for key in keys) + f"  {detail['picture']}")
    print(f"Bevy's set-ups: {row['peerSetups']}\nOriel's passes: {row['orielDetail']['passes']}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(prog="./x bench render", description=__doc__)
    parser.add_argument("--json", action="store_true", help="print the rows as one last line of JSON")
    parser.add_argument("--workload", choices=WORKLOADS, action="append", help="run only this one")
    parser.add_argument("--tiny", action="store_true", help="check the benchmark itself, at a size that needs no GPU")
    parser.add_argument("--programs", type=Path, metavar="DIR", help=f"use {OURS} and {PEER} from here; build nothing")
    parser.add_argument("--out", type=Path, metavar="DIR", default=ROOT / "target" / "bench", help="where pictures go")
    arguments = parser.parse_args()

    if arguments.programs:
        programs = {name: str(arguments.programs.resolve() / name) for name in (OURS, PEER)}
    else:
        peers = {"CARGO_TARGET_DIR": os.environ["ORIEL_PEERS_TARGET"]}
        programs = {OURS: build(ROOT / "Cargo.toml", OURS), PEER: build(ROOT / "bench/peers/Cargo.toml", PEER, **peers)}
    arguments.out.mkdir(parents=True, exist_ok=True)

    rows = []
    for name in arguments.workload or WORKLOADS:
        label, size = (f"{name}-tiny", TINY) if arguments.tiny else (name, FULL)
        rows.append(compare(label, WORKLOADS[name] | size, programs, arguments.out.resolve()))
        show(rows[-1])
    if arguments.json:
        print(json.dumps({"rows": rows}, separators=(",", ":")))
    for row in rows:
        if row["pictureDifference"] > SAME_PICTURE:
            sys.exit(f"{row['workload']}: the pictures differ by {row['pictureDifference']} levels, so the ratio is void")


if __name__ == "__main__":
    main()
