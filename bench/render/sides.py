"""Runs one engine's program on one scene. Every side gives the same figures, in seconds a frame and in bytes."""

import json
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from PIL import Image

sys.path.append(str(Path(__file__).resolve().parents[1]))
import chromium  # noqa: E402

TIME_PASSES = "time-passes"


def figures_of(measured: dict) -> dict:
    """The engine's own `Measured`."""
    return {
        "frame": measured["secondsPerFrame"],
        "p99": measured["p99Seconds"],
        "stages": dict(zip(("update", "publish", "render"), measured["cpuSeconds"], strict=True)),
        "passes": {each["name"]: each["seconds"] for each in measured["passes"]},
        "uploaded": measured["stats"]["uploadedBytes"],
        "draws": measured["stats"]["draws"],
    }


def execute(*command: str | Path) -> dict:
    """The members of all lines of JSON that a program prints, and its peak memory."""
    child = subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env={"RUST_LOG": "warn", **os.environ})
    lines = [json.loads(line) for line in child.stdout if line.startswith("{")]
    _, status, usage = os.wait4(child.pid, 0)
    if status:
        raise RuntimeError(f"{command[0]} failed")
    memory = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return {key: value for line in lines for key, value in line.items()} | {"memory": memory}


@dataclass
class Sides:
    """The programs in a folder. Each method takes a scene, its options, and where to save the last frame."""

    folder: Path
    software: bool

    def native(self, scene: dict, options: list[str], picture: Path) -> dict:
        build = self.folder / "rust-native"
        launch = build / "data/launch.json"
        measure = {"warmup": scene["warmup"], "frames": scene["frames"], "timePasses": TIME_PASSES in options}
        asked = {"viewport": [scene["width"], scene["height"]], "data": scene, "measure": measure}
        launch.write_text(json.dumps(json.loads(launch.read_text()) | asked))
        printed = execute(build / "rust", "--headless", "--shot", picture)
        if printed["errors"]:
            raise RuntimeError(printed["errors"])
        return figures_of(printed["measured"]) | {"cpu": printed["cpu"], "memory": printed["memory"]}

    def bevy(self, scene: dict, options: list[str], picture: Path) -> dict:
        return execute(self.folder / "bevy-render", json.dumps(scene), self.folder / "assets", picture, *options)

    def rust(self, scene: dict, options: list[str], picture: Path) -> dict:
        return self.page("rust-web", scene, options, picture)

    def typescript(self, scene: dict, options: list[str], picture: Path) -> dict:
        return self.page("ts-web", scene, options, picture)

    def three(self, scene: dict, options: list[str], picture: Path) -> dict:
        return self.page("three", scene, options, picture)

    def page(self, site: str, scene: dict, options: list[str], picture: Path) -> dict:
        figures, pixels = chromium.visit(self.folder / site, scene | {"options": options}, self.software)
        Image.frombytes("RGBA", (scene["width"], scene["height"]), pixels).convert("RGB").save(picture, compress_level=1)
        if "measured" not in figures:
            return figures
        adapter = figures["adapter"]
        if adapter["software"] != self.software:
            raise RuntimeError(f"the browser chose {adapter}; without a GPU, use --tiny")
        return figures_of(figures["measured"]) | {"memory": figures["memory"], "adapter": adapter["description"]}
