"""Lists the `oriel` crate from its rustdoc pages, which have all that it re-exports and all that macros make."""

import html
import json
import re
import subprocess
from collections.abc import Iterator
from pathlib import Path

HEADER = re.compile(r'<h([34]) class="code-header">(.*?)</h\1>|class="structfield section-header">(.*?)</code>', re.DOTALL)
# What follows is the same for every type, or belongs to another.
OTHERS = re.compile(r'<h2 id="(synthetic-implementations|blanket-implementations|implementors|foreign-impls)"')
# An `impl` that names anything else, and nothing public, is of no use to a game.
STANDARD = set("""AsRef Clone Copy Debug Default Deref DerefMut Deserialize Display Extend From FromIterator FromStr Hash Index
    IndexMut Into IntoIterator Iterator Option Ord PartialEq PartialOrd Send Serialize Sized String Sync TryFrom Vec""".split())


def plain(markup: str) -> str:
    text = html.unescape(re.sub(r"<[^>]*>", "", markup.replace('<div class="where">', " "))).replace("§", "").replace("ⓘ", "")
    return re.sub(r",? (?=[)>])|(?<=[(<]) |,$", "", " ".join(text.split()))


def item(name: str, page: str, nameable: set[str]) -> Iterator[str]:
    declaration = plain(re.findall(r'<pre class="rust item-decl">(.*?)</pre>', page, re.DOTALL)[0])
    yield f"{name}: {declaration.split(' {')[0]}"
    is_trait_impl = False
    for section in re.split(r'<h2 id="', OTHERS.split(page)[0])[1:]:
        if section.startswith("deref-methods"):
            continue
        for level, header, field in HEADER.findall(section):
            line = plain(header or field)
            if level == "3":
                is_trait_impl = line.startswith("impl") and " for " in line
            # A trait's own page has its members.
            is_member = level == "4" and is_trait_impl
            is_internal = line.startswith("impl") and not nameable >= set(re.findall(r"[A-Z][a-z]\w+", line))
            if not is_member and not is_internal and line != f"impl {name}":
                yield f"{name}: {'(required) ' * section.startswith('required')}{line}"


def listing(root: Path) -> set[str]:
    subprocess.run(["cargo", "doc", "--quiet", "--locked", "--no-deps", "-p", "oriel", "-Fsession"], cwd=root, check=True)
    metadata = json.loads(subprocess.check_output(["cargo", "metadata", "--no-deps", "--format-version=1"], cwd=root))
    folder, lines = Path(metadata["target_directory"], "doc/oriel"), set()
    index = re.findall(r'<li><a href="([^"#]*)">(?:\w+::)*(\w+)</a>', (folder / "all.html").read_text())
    nameable = {name for _, name in index} | STANDARD
    foreign = {name for path, name in index if "math/" in path and name[0].isupper()} | {"Map", "Value"}
    for path, name in index:
        lines.add(f"oriel::{'::'.join([*Path(path).parent.parts, name])}: {Path(path).name.split('.')[0]}")
        if name not in foreign:
            lines.update(item(name, (folder / path).read_text(), nameable))
    # Their types are offered whole, so it is their versions that must hold.
    used = next(package for package in metadata["packages"] if package["name"] == "oriel-core")["dependencies"]
    return lines | {f"oriel uses {it['name']} {it['req']}" for it in used if it["name"] in ("glam", "serde", "serde_json")}
