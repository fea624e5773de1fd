"""The scenes, which every engine's program is given as JSON, and their goals."""

from typing import NamedTuple

SURFACES, ROCKS, TEXTURES = 64, 2000, 1000
FULL = {"width": 1920, "height": 1080, "warmup": 60, "frames": 600}
TINY = {"width": 256, "height": 144, "warmup": 3, "frames": 6}
# Enough frames to tell which of a peer's set-ups is fastest.
TRIAL = {"warmup": 10, "frames": 40}


class Workload(NamedTuple):
    scene: dict
    # The ratios to reach, natively and in a browser.
    native: float | None
    web: float | None = None
    # How three.js holds the objects: as "meshes" or "instanced".
    three: str | None = None
    # With no peer, the most milliseconds that the GPU may take to simulate.
    simulation: float | None = None

    def sized(self, tiny: bool) -> dict:
        scene = {"kind": "cubes", "looks": SURFACES, "every": 0, "lamps": 0, "candela": 0, "shadows": False} | self.scene
        if not tiny:
            return scene | FULL
        return scene | TINY | {"count": min(scene["count"] // 15, 1000), "lamps": min(scene["lamps"], 64)}


# One object in `every` moves.
WORKLOADS = {
    "spin-10k": Workload({"count": 10_000, "every": 1, "lamps": 32, "candela": 20_000}, 4, 5, "meshes"),
    "spin-100k": Workload({"count": 100_000, "every": 1, "shadows": True}, 3, 3, "instanced"),
    "still-1m": Workload({"count": 1_000_000}, 5, 10, "instanced"),
    "city-1m": Workload({"count": 1_000_000, "every": 100, "shadows": True}, 4, 4, "instanced"),
    "lights-4k": Workload({"count": 100_000, "lamps": 4096, "candela": 2000}, 3, None, "instanced"),
    "variety": Workload({"kind": "rocks", "looks": ROCKS, "count": 50_000, "every": 100, "shadows": True}, 2, 3, "meshes"),
    "crowd": Workload({"kind": "foxes", "looks": 0, "count": 1000, "shadows": True}, 2, 3, "meshes"),
    "sprites-100k": Workload({"kind": "sprites", "count": 100_000}, 3),
    "particles-1m": Workload({"kind": "particles", "count": 1_000_000}, None, simulation=1),
}
