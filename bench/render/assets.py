"""Makes the files that every engine loads."""

import io
import json
import math
import random
import shutil
import struct
from pathlib import Path

from PIL import Image, ImageOps
from workloads import ROCKS, SURFACES, TEXTURES, WORKLOADS

FOX = Path(__file__).resolve().parents[3] / "shared/corpus/gltf/Fox/Fox.glb"
TEXTURE_SIDE = 128


class Glb:
    def __init__(self) -> None:
        self.data = bytearray()
        self.json: dict = {"asset": {"version": "2.0"}}

    def add(self, kind: str, item: dict) -> int:
        self.json.setdefault(kind, []).append(item)
        return len(self.json[kind]) - 1

    def view(self, data: bytes) -> int:
        view = self.add("bufferViews", {"buffer": 0, "byteOffset": len(self.data), "byteLength": len(data)})
        self.data += data + bytes(-len(data) % 4)
        return view

    def accessor(self, rows: list[tuple]) -> int:
        width, is_index = len(rows[0]), len(rows[0]) == 1
        data = struct.pack(f"<{len(rows) * width}{'H' if is_index else 'f'}", *(part for row in rows for part in row))
        shape = {"type": "SCALAR" if is_index else f"VEC{width}", "componentType": 5123 if is_index else 5126}
        bounds = {"min": [*map(min, zip(*rows))], "max": [*map(max, zip(*rows))]}
        return self.add("accessors", {"bufferView": self.view(data), "count": len(rows)} | shape | bounds)

    def write(self, path: Path) -> None:
        """Each mesh gets a node, since some importers skip one that has none."""
        nodes = [self.add("nodes", {"mesh": mesh}) for mesh in range(len(self.json["meshes"]))]
        self.json |= {"scene": 0, "scenes": [{"nodes": nodes}], "buffers": [{"byteLength": len(self.data)}]}
        text = json.dumps(self.json).encode()
        text += b" " * (-len(text) % 4)
        chunks = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(self.data), b"BIN") + self.data
        path.write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks)


def rock(glb: Glb, rng: random.Random) -> dict:
    """A twisted, stretched ball of 100 to 520 triangles."""
    around, down = rng.randint(10, 20), rng.randint(6, 14)
    radii, twist = [rng.uniform(0.4, 0.9) for _ in range(3)], rng.uniform(0, 0.1)
    positions, normals, uvs = [], [], []
    for row in range(down + 1):
        for column in range(around + 1):
            tilt, turn = math.pi * row / down, math.tau * column / around + twist * row
            way = (math.sin(tilt) * math.cos(turn), math.cos(tilt), -math.sin(tilt) * math.sin(turn))
            normal = [part / radius for part, radius in zip(way, radii)]
            positions.append(tuple(part * radius for part, radius in zip(way, radii)))
            normals.append(tuple(part / math.hypot(*normal) for part in normal))
            uvs.append((column / around, row / down))
    indices = []
    for row in range(down):
        for above in range(row * (around + 1), row * (around + 1) + around):
            below = above + around + 1
            indices += [above, below, above + 1] if row > 0 else []
            indices += [above + 1, below, below + 1] if row < down - 1 else []
    attributes = {"POSITION": positions, "NORMAL": normals, "TEXCOORD_0": uvs}
    accessors = {name: glb.accessor(rows) for name, rows in attributes.items()}
    return {"attributes": accessors, "indices": glb.accessor([(index,) for index in indices])}


def texture(glb: Glb, rng: random.Random) -> int:
    """Tiles in shades between two colours."""
    tiles = Image.frombytes("L", (8, 8), rng.randbytes(64)).resize((TEXTURE_SIDE,) * 2, Image.NEAREST)
    file = io.BytesIO()
    ImageOps.colorize(tiles, *(tuple(rng.randint(40, 255) for _ in range(3)) for _ in range(2))).save(file, "PNG")
    image = glb.add("images", {"bufferView": glb.view(file.getvalue()), "mimeType": "image/png"})
    return glb.add("textures", {"source": image})


def fountain(count: int) -> str:
    """An effect in which this many particles are alive, under gravity, drag and noise."""
    emission = {"rate": count / 2, "lifetime": 2, "capacity": count, "prewarm": True}
    motion = {"spreadDegrees": 50, "speed": [8, 24], "gravity": [0, -9.8, 0], "drag": 0.2, "noise": {"strength": 6, "size": 3}}
    look = {"size": 0.04, "color": {"from": "#ff8030", "to": "#3080ff"}, "blend": "add"}
    return json.dumps({"format": 1, "emitters": {"fountain": emission | motion | look}})


def make(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    if FOX.is_file():
        shutil.copyfile(FOX, folder / FOX.name)
    disc = Image.new("RGBA", (16, 16), "white")
    disc.putalpha(Image.radial_gradient("L").point(lambda radius: 255 * (radius < 180)).resize(disc.size, Image.BOX))
    disc.save(folder / "disc.png")
    for count in (WORKLOADS["particles-1m"].sized(tiny)["count"] for tiny in (False, True)):
        (folder / f"{count}.particles.json").write_text(fountain(count))
    rng, surfaces, rocks = random.Random(1), Glb(), Glb()

    sample = rock(surfaces, rng)
    for index in range(SURFACES):
        color = [rng.uniform(0.05, 0.9) for _ in range(3)] + [1]
        values = {"baseColorFactor": color, "metallicFactor": int(index % 4 == 3), "roughnessFactor": 0.3 + index // 8 / 10}
        material = surfaces.add("materials", {"pbrMetallicRoughness": values})
        surfaces.add("meshes", {"primitives": [sample | {"material": material}]})
    surfaces.write(folder / "surfaces.glb")

    for _ in range(TEXTURES):
        values = {"baseColorTexture": {"index": texture(rocks, rng)}, "roughnessFactor": rng.uniform(0.3, 1)}
        rocks.add("materials", {"pbrMetallicRoughness": values | {"metallicFactor": 0}})
    for index in range(ROCKS):
        rocks.add("meshes", {"primitives": [rock(rocks, rng) | {"material": index % TEXTURES}]})
    rocks.write(folder / "rocks.glb")
