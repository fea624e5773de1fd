"""Writes dist/oriel-VERSION-TARGET.tar.gz from the folder that `./x build` filled, and prints its path."""

import json
import re
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
NOTICE = re.compile(r"(licen[cs]e|copying|copyright|notice)", re.IGNORECASE)


def output(*command: str | Path) -> str:
    return subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, text=True, check=True).stdout.strip()


def notices(target: str) -> str:
    """Those of the libraries in the command. Each runtime for players has its own."""
    tree = output("cargo", "tree", "--locked", "-p", "oriel-cli", "-e", "normal,no-proc-macro", "--prefix", "none")
    linked = {tuple(line.split()[:2]) for line in tree.splitlines()}
    metadata = json.loads(output("cargo", "metadata", "--locked", "--format-version=1", f"--filter-platform={target}"))
    sections = []
    for package in metadata["packages"]:
        if package["source"] and (package["name"], f"v{package['version']}") in linked:
            folder = Path(package["manifest_path"]).parent
            files = sorted([*folder.glob("*"), *folder.glob("*/*")])
            texts = [it.read_text(errors="replace") for it in files if NOTICE.match(it.name) and it.is_file()]
            sections.append("\n\n".join([f"{package['name']} {package['version']} ({package['license']})", *texts]))
    sections.append("Preact (MIT)\n\n" + (ROOT / "node_modules/preact/LICENSE").read_text())
    return f"\n{'=' * 80}\n".join(sections)


def anonymous(entry: tarfile.TarInfo) -> tarfile.TarInfo:
    entry.uid = entry.gid = 0
    entry.uname = entry.gname = ""
    return entry


def main(built: Path) -> None:
    target = output("rustc", "--print", "host-tuple")
    version = json.loads(output(built / "oriel", "--version", "--json"))["value"]["version"]
    name = f"oriel-{version}-{target}"
    archive = ROOT / "dist" / f"{name}.tar.gz"
    archive.parent.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch, tarfile.open(archive, "w:gz") as tar:
        (licenses := Path(scratch, "licenses.txt")).write_text(notices(target))
        for path in (built / "oriel", built / "oriel-runtime", ROOT / "LICENSE", licenses, ROOT / "docs/installing.md"):
            tar.add(path, f"{name}/{path.name}", filter=anonymous)
    print(archive)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
