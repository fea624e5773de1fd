"""Times commands against a session of a million entities, and checks that every default reply is small."""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

GOAL_MS = 50
MOST_BYTES = 8000
TIMED = {"get": ["get", "cell-500/item-500"], "step-1": ["step", "1"]}
SIZED = [
    ["dev", "status"], ["tree"], ["tree", "cell-1"], ["find", "item"], ["query"], ["query", "Transform"],
    ["get", "cell-1"], ["get", "item-1"], ["get", "nobody"], ["resources"], ["components"], ["systems"], ["world"],
    ["logs"], ["trace", "box.Transform.position", "--ticks", "600"], ["snapshot", "save", "big"],
    ["snapshot", "restore", "big"], ["shot", "--size", "64x64"], ["shot", "--size", "64x64", "--labels"],
    ["why", "box"], ["why", "cell-1"], ["pick", "32", "32"], ["eval", "Array.from({length: 1e5}, (_, i) => i)"],
]


def write_world(project: Path, side: int) -> None:
    """`side` copies of a scene of `side` entities, beside a box that can be seen."""
    cell = {f"item-{n}": {"Transform": {"position": [n, 0, 0]}} for n in range(side)}
    main = {f"cell-{n}": {"scene": "cell.scene.json", "Transform": {"position": [0, 0, n]}} for n in range(side)}
    main["camera"] = {"Transform": {"position": [0, 0, 4]}, "Camera": {}}
    main["box"] = {"MeshRenderer": {"mesh": "builtin:cube"}}
    for name, entities in {"cell": cell, "main": main}.items():
        (project / "assets" / f"{name}.scene.json").write_text(json.dumps({"format": 1, "entities": entities}))


def main(oriel: str, flags: list[str]) -> None:
    with tempfile.TemporaryDirectory(prefix="oriel-bench-") as project:

        def ask(arguments: list[str], check: bool = True) -> tuple[float, bytes]:
            start = time.perf_counter()
            done = subprocess.run([oriel, *arguments, "--json"], cwd=project, stdout=subprocess.PIPE)
            if check and done.returncode != 0:
                sys.exit(f"{' '.join(arguments)}: {done.stdout.decode()}")
            return (time.perf_counter() - start) * 1000, done.stdout

        ask(["new", "."])
        write_world(Path(project), 1000)
        ask(["dev", "start"])
        try:
            entities = json.loads(ask(["world"])[1])["value"]["items"][0]["entities"]
            rows = []
            for workload, arguments in TIMED.items():
                times = sorted(ask(arguments)[0] for _ in range(100))
                median = statistics.median(times)
                print(f"{workload}: median {median:.1f} ms, slowest {times[-1]:.1f} ms, {entities} entities", file=sys.stderr)
                rows.append({"workload": workload, "unit": "ms", "oriel": median, "peer": GOAL_MS, "peerName": "goal"})
            sizes = {" ".join(arguments): len(ask(arguments, check=False)[1]) for arguments in SIZED}
            print("\n".join(f"{size:5} bytes: {command}" for command, size in sizes.items()), file=sys.stderr)
            largest = max(sizes.values())
            rows.append({"workload": "largest-reply", "unit": "bytes", "oriel": largest, "peer": MOST_BYTES, "peerName": "goal"})
        finally:
            ask(["dev", "stop"])
    if "--json" in flags:
        print(json.dumps({"rows": [{**row, "ratio": row["peer"] / row["oriel"]} for row in rows]}))
    if largest > MOST_BYTES:
        sys.exit("a reply is too large")


main(str(Path(sys.argv[1]).resolve()), sys.argv[2:])
