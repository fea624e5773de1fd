"""Runs the script workloads through the `oriel` command, in Chromium and in QuickJS, beside their peers."""

import argparse
import json
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

HERE = Path(__file__).resolve().parent
EXAMPLE = HERE.parents[1] / "examples" / "bricks"
COUNT = 100_000
# What one pass adds to the sum of all positions.
PER_PASS = sum(index % 3 + 1 - index % 2 for index in range(COUNT)) / 64
# Past this many passes, a position is no longer exact in an f32.
MOST_PASSES = 2**23
ENGINES = {"chromium": ["--web"], "quickjs": []}
PEERS = {"spans": "bitecs", "rows": "bare"}
PEER_NAMES = {"bitecs": "bitECS", "bare": "typed-array loop"}
EDITED = """import { FixedUpdate, resource, type Scope } from 'oriel';
import example from './example.ts';

const Edit = resource('Edit', { number: 'u32' });

export default function game(scope: Scope): void {
  example(scope);
  scope.system(FixedUpdate, 'edit', ({ world }) => {
    world.resource(Edit).number = %d;
  });
}
"""


@contextmanager
def session(oriel: str, project: Path, flags: list[str], **env: str):
    """Gives a function that runs a command on a new session, and returns its value."""

    def ask(*words: object):
        command = [oriel, *map(str, words), "--project", project, "--json"]
        reply = json.loads(subprocess.run(command, stdout=subprocess.PIPE, env=os.environ | env).stdout)
        if not reply["ok"] or reply["value"].get("errors"):
            sys.exit(f"oriel {words} failed: {reply}")
        return reply["value"]

    try:
        ask("dev", "start", "--no-gpu", *flags)
        yield ask
    finally:
        ask("dev", "stop")


class Passes:
    """Runs passes in a session, and counts them so that their results can be checked."""

    def __init__(self, ask):
        self.ask, self.done = ask, dict.fromkeys([*PEERS, *PEERS.values()], 0)
        ask("step", 1000, "--until", f"Bench.filled == {COUNT}")

    def run(self, way: str, passes: int) -> float:
        self.ask("set-resource", "Bench.way", json.dumps(way))
        self.ask("set-resource", "Bench.passes", passes)
        self.done[way] += passes
        start = time.perf_counter()
        self.ask("step", 1)
        return time.perf_counter() - start

    def enough(self, way: str, seconds: float) -> int:
        """How many passes take about this long. Finding out also warms the compiler."""
        passes = 2
        while self.run(way, passes) - self.run(way, 1) < seconds:
            passes *= 2
        return passes

    def check(self):
        # Rows and spans move the same entities.
        in_world = sum(self.done[way] for way in PEERS)
        for way, passes in (self.done | dict.fromkeys(PEERS, in_world)).items():
            self.run(way, 0)
            found = self.ask("resources", "Bench.sum")["value"]
            if passes > MOST_PASSES or found != passes * PER_PASS:
                sys.exit(f"{passes} passes of {way} gave {found}, not {passes * PER_PASS}")


def row(workload: str, unit: str, ours: float, peer: float | None = None, name: str | None = None) -> dict:
    figures = {"oriel": round(ours, 3), "peer": peer and round(peer, 3), "peerName": name}
    return {"workload": workload, "unit": unit} | figures | {"ratio": peer and round(peer / ours, 3)}


def iterate(oriel: str, engine: str, rounds: int, seconds: float) -> list[dict]:
    """A way's time is its best step of many passes less its best step of one, which leaves out the command's own."""
    with session(oriel, HERE, ENGINES[engine]) as ask:
        passes = Passes(ask)
        counts = {way: passes.enough(way, seconds) for way in passes.done}
        times = {way: ([], []) for way in counts}
        for _ in range(rounds):
            for way, (many, one) in times.items():
                many.append(passes.run(way, counts[way] + 1))
                one.append(passes.run(way, 1))
        passes.check()
    each = {way: (min(many) - min(one)) / counts[way] / COUNT * 1e9 for way, (many, one) in times.items()}
    return [row(f"{way}-{engine}", "ns", each[way], each[peer], PEER_NAMES[peer]) for way, peer in PEERS.items()]


def garbage(oriel: str, scratch: Path) -> dict:
    """The bytes that V8's collector says it freed, for each row visited."""
    checks = json.loads(subprocess.run([oriel, "doctor", "--json"], stdout=subprocess.PIPE).stdout)["value"]["checks"]
    chromium = next(check["found"] for check in checks if check["name"] == "chromium")
    log, wrapper = scratch / "collections.log", scratch / "traced-chromium"
    wrapper.write_text('#!/bin/sh\nexec stdbuf -oL "$TRACED" --js-flags=--trace-gc "$@" >>"$TRACE"\n')
    wrapper.chmod(0o755)
    freed = lambda: sum(float(a) - float(b) for a, b in re.findall(r" ([\d.]+) \(\S+\) -> ([\d.]+) ", log.read_text()))
    with session(oriel, HERE, ["--web"], ORIEL_CHROMIUM=str(wrapper), TRACED=chromium, TRACE=str(log)) as ask:
        passes = Passes(ask)
        count = passes.enough("rows", 0.5)
        before = freed()
        if not before:
            sys.exit("Chromium told of no collection, not even for spawning")
        passes.run("rows", count)
        return row("garbage-chromium", "bytes a row", (freed() - before) * 2**20 / count / COUNT)


def reload(oriel: str, engine: str, rounds: int, scratch: Path) -> dict:
    """The median time from saving two modules to the answer of a command that ran the new code."""
    project = shutil.copytree(EXAMPLE, scratch / engine, ignore=shutil.ignore_patterns(".oriel"))
    game, example = project / "src" / "game.ts", project / "src" / "example.ts"
    source = game.read_text()
    example.write_text(source)
    game.write_text(EDITED % 0)
    times = []
    with session(oriel, project, ENGINES[engine]) as ask:
        ask("step", 60)
        for number in range(1, 2 * rounds + 2):
            start = time.perf_counter()
            example.write_text(f"{source}export const edit = {number};\n")
            game.write_text(EDITED % number)
            found = ask("step", 1, "--report", "Edit.number")["report"]["Edit.number"]
            times.append(time.perf_counter() - start)
            if found != number:
                sys.exit(f"edit {number} was saved, but edit {found} ran")
    return row("reload" if engine == "quickjs" else f"reload-{engine}", "ms", statistics.median(times) * 1000)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("oriel", help="the command to measure")
    parser.add_argument("--json", action="store_true", help="print one line of JSON")
    parser.add_argument("--tiny", action="store_true", help="only check that it works")
    options = parser.parse_args()
    rounds, seconds = (1, 0.1) if options.tiny else (7, 0.25)
    with tempfile.TemporaryDirectory() as scratch:
        rows = [each for engine in ENGINES for each in iterate(options.oriel, engine, rounds, seconds)]
        rows.append(garbage(options.oriel, Path(scratch)))
        rows += [reload(options.oriel, engine, rounds, Path(scratch)) for engine in reversed(ENGINES)]
    if options.json:
        return print(json.dumps({"rows": rows}))
    for each in rows:
        beside = f"{each['peerName']} {each['peer']}, ratio {each['ratio']}" if each["peer"] else ""
        print(f"{each['workload']:18}{each['oriel']:10} {each['unit']:13}{beside}")


main()
