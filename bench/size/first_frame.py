"""Times a site from the start of its page's loading to its first completed frame. As a program, it takes that site."""

import shutil
import statistics
import subprocess
import sys
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1]))
import chromium  # noqa: E402

VISITS = 5
# A graphics driver keeps the shaders that it compiled, outside any browser's profile.
WORKLOADS = {"first-frame": {"__GL_SHADER_DISK_CACHE": "0", "MESA_SHADER_CACHE_DISABLE": "true"}, "first-frame-again": {}}


def build(oriel: str, project: Path, site: Path) -> None:
    (project / "page").mkdir(exist_ok=True)
    shutil.copy(Path(__file__).with_name("plugin.ts"), project / "page")
    subprocess.run([oriel, "build", "--web", "--out", site, "--project", project], check=True, stdout=sys.stderr)


def measure(site: Path, workload: str) -> float:
    """The median milliseconds. Each visit is a new browser's, with empty caches."""
    visits = [chromium.visit(site, None, False, WORKLOADS[workload])[0] for _ in range(VISITS)]
    for visit in visits:
        stages = ", ".join(f"{stage} {seconds * 1000:.0f}" for stage, seconds in visit["startup"].items())
        print(f"{visit['milliseconds']:.0f} ms on {visit['adapter']['description']}; since `createApp`: {stages}")
    return statistics.median(visit["milliseconds"] for visit in visits)


if __name__ == "__main__":
    for name in WORKLOADS:
        print(f"{name}: {measure(Path(sys.argv[1]), name):.0f} ms")
