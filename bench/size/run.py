"""Measures what a player downloads and how long an author waits. Fails if a download is past its goal."""

import json
import os
import shutil
import statistics
import subprocess
import sys
import time
from pathlib import Path

import first_frame

ROOT = Path(__file__).resolve().parents[2]
# A fixed place, so that cargo keeps what it built there.
WORK = ROOT / "target" / "bench" / "size"
GOALS = {"web-empty": 500, "web-runtime": 1500, "first-frame": 1000, "first-frame-again": 1000, "rust-edit": 3}


def row(workload: str, unit: str, figure: float) -> dict:
    """These have no peer, so the goal stands in for one."""
    goal = GOALS[workload]
    print(f"{workload}: {figure:.1f} {unit}; the goal is {goal}", flush=True)
    return {"workload": workload, "unit": unit, "oriel": figure, "peer": goal, "peerName": "goal", "ratio": goal / figure}


def ask(oriel: str, project: Path, *arguments: str) -> dict:
    done = subprocess.run([oriel, *arguments, "--json"], cwd=project, stdout=subprocess.PIPE)
    if done.returncode != 0:
        sys.exit(f"{' '.join(arguments)}: {done.stdout.decode()}")
    return json.loads(done.stdout)["value"]


def download(oriel: str, workload: str, project: Path) -> dict:
    """A build counts only once it has been seen to play."""
    archive = str(WORK / f"{workload}.zip")
    sizes = ask(oriel, project, "build", "--web", "--out", archive)["sizes"]
    ask(oriel, project, "verify", archive)
    return row(workload, "KB", (sizes["code"]["brotli"] + sizes["page"]["brotli"]) / 1000)


def first_frames(oriel: str, project: Path) -> list[dict]:
    """A software driver's time says nothing of a player's, and on few cores it passes the page's deadline."""
    if os.environ.get("ORIEL_GPU") != "hardware":
        print("first-frame: skipped; it needs a GPU, and ORIEL_GPU=hardware", flush=True)
        return []
    first_frame.build(oriel, project, WORK / "first-frame")
    return [row(name, "ms", first_frame.measure(WORK / "first-frame", name)) for name in first_frame.WORKLOADS]


def rust_edit(oriel: str, project: Path) -> dict:
    """From saving a system to the reply of a step that ran it."""
    source, scene = project / "src" / "main.rs", project / "assets" / "main.scene.json"
    template, times = source.read_text(), []
    scene.write_text(json.dumps({"format": 1, "entities": {"top": {"Transform": {}, "Spin": {}}}}))
    ask(oriel, project, "dev", "start")
    try:
        for number in range(1, 8):
            start = time.perf_counter()
            source.write_text(template.replace("transform.rotate_y(", f"transform.position.x = {number}.0; transform.rotate_y("))
            report = ask(oriel, project, "step", "1", "--report", "top.Transform.position.x")["report"]
            times.append(time.perf_counter() - start)
            if report["top.Transform.position.x"] != number:
                sys.exit(f"edit {number} did not run: {report}")
    finally:
        ask(oriel, project, "dev", "stop")
    return row("rust-edit", "s", statistics.median(times))


def cooking() -> list[dict]:
    command = ["cargo", "bench", "--locked", "-p", "oriel-cook"]
    *lines, last = subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, text=True, check=True).stdout.splitlines()
    print(*lines, sep="\n")
    return json.loads(last)["rows"]


def main(oriel: str, flags: list[str]) -> None:
    shutil.rmtree(WORK, ignore_errors=True)
    WORK.mkdir(parents=True)
    empty, game = WORK / "empty", WORK / "third-person"
    ask(oriel, WORK, "new", empty.name, "--lang", "rust")
    ask(oriel, WORK, "new", game.name, "--template", "third-person")
    rows = [download(oriel, "web-empty", empty), download(oriel, "web-runtime", game)]
    over = [each["workload"] for each in rows if each["oriel"] > GOALS[each["workload"]]]
    if "--goals" not in flags:
        rows += [*first_frames(oriel, game), rust_edit(oriel, empty), *cooking()]
    if "--json" in flags:
        print(json.dumps({"rows": rows}))
    if over and "--goals" in flags:
        sys.exit("; ".join(f"{workload} is past its goal of {GOALS[workload]} KB" for workload in over))


if __name__ == "__main__":
    main(str(Path(sys.argv[1]).resolve()), sys.argv[2:])
