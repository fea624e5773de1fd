"""Lists the TypeScript modules: each export, and every declaration that one leads to."""

import os
import re
import subprocess
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

MODULES = {"oriel": "oriel/index", "oriel/test": "test/index", "oriel/pack": "pack/index", "oriel/page": "page/types"}
DECLARED = re.compile(r"(export )?(?:declare )?(?:abstract )?((?:const|let|class|function|interface|type) (\w+).*)", re.DOTALL)
LINKED = re.compile(r"(import|export) (?:type )?(?:\{(.*)\}|\*(?: as (\w+))?) from ['\"](\..*)\.js")

# A file, and a name in it.
Place = tuple[str, str]


@dataclass
class File:
    declarations: dict[str, list[str]] = field(default_factory=dict)
    # Where each name that it takes from another file is. A whole module has no name there.
    links: dict[str, Place] = field(default_factory=dict)
    exports: set[str] = field(default_factory=set)
    stars: list[str] = field(default_factory=list)


def parse(name: str, text: str) -> File:
    file = File()
    for statement in re.split(r"\n(?=[a-z])", text):
        if linked := LINKED.match(statement):
            verb, names, module, source = linked.groups()
            source = Path(os.path.normpath(Path(name).parent / source)).as_posix()
            for words in (item.replace("type ", "").split() for item in (names or "").split(",") if item.strip()):
                file.links[words[-1]] = (source, words[0])
                file.exports.update(words[-1:] if verb == "export" else [])
            if module:
                file.links[module] = (source, "")
            elif names is None:
                file.stars.append(source)
        elif declared := DECLARED.match(statement):
            file.declarations.setdefault(declared[3], []).append(declared[2])
            file.exports.update([declared[3]] if declared[1] else [])
    return file


def choices(line: str) -> Iterator[str]:
    """A line for each label of a union, so that one more is an addition."""
    unions = re.compile(r"'[^']*'(?: \| '[^']*')+")
    yield (bare := unions.sub("LABEL", line))
    yield from (f"{bare}: {label}" for union in unions.findall(line) for label in union.split(" | "))


def members(declaration: str) -> Iterator[str]:
    """Each line, after the names of those that it is inside."""
    above: list[str] = []
    for line in declaration.splitlines():
        depth, line = (len(line) - len(line.lstrip())) // 4, line.strip()
        if re.search(r"\w", line) and not re.match(r"#private|private |protected ", line):
            path = "".join(f"{name}." for name in above[: depth + line.startswith("}")])
            yield from choices(path + re.sub(r"\{ [\w, .]+ \}(?=\??:)", "_", line.rstrip("{; ")))
        if line.endswith("{") and not line.startswith("}"):
            above[depth:] = re.findall(r"(?:(?:const|class|function|interface|type|readonly) )?(\w+)", line)[:1] or ["_"]


def listing(root: Path) -> set[str]:
    with tempfile.TemporaryDirectory() as out:
        flags = "--noEmit false --declaration --emitDeclarationOnly --stripInternal --rootDir web/src --outDir".split()
        subprocess.run([root / "node_modules/.bin/tsc", "-p", "web", *flags, out], cwd=root, check=True)
        texts = {path.relative_to(out).as_posix()[:-5]: path.read_text() for path in Path(out).rglob("*.d.ts")}
    files = {name: parse(name, re.sub(r" */\*\*.*?\*/\n", "", text, flags=re.DOTALL)) for name, text in texts.items()}

    def exports(name: str) -> Iterator[Place]:
        yield from ((name, each) for each in files[name].exports)
        for star in files[name].stars:
            yield from exports(star)

    lines = {f"{module} exports {name}" for module, path in MODULES.items() for _, name in exports(path)}
    waiting, seen = [place for path in MODULES.values() for place in exports(path)], set()
    while waiting:
        path, name = place = waiting.pop()
        if place in seen or path not in files:
            continue
        seen.add(place)
        (first, _, rest), file = name.partition("."), files[path]
        if link := file.links.get(first):
            waiting.append((link[0], link[1] or rest))
        waiting += [(star, name) for star in file.stars]
        for line in (line for declaration in file.declarations.get(first, []) for line in members(declaration)):
            # Where a type is declared is no part of it.
            plain = re.sub(r"import\(.*?\)\.", "", line)
            for module in (alias for alias, link in file.links.items() if not link[1]):
                plain = re.sub(rf"(?<=\W){module}\.", "", plain)
            lines.add(f"{path.split('/')[0]}: {plain}")
            waiting += [(path, word) for word in re.findall(r"\b[A-Za-z][\w.]*\b(?![?]?[:(])", line)]
    return lines
