"""Lists what the command offers: arguments, the shapes of replies, error codes and the fields of components."""

import json
import os
import re
import shlex
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

# Members whose keys depend on the game or the machine, so that only they themselves are listed.
OPEN = {"components", "report", "fields", "schema", "result", "value", "detail", "resources", "facts", "gpu"}
OPEN |= {"uniforms", "parameters", "pipeline", "call", "checks", "latest"}
SCALARS = {bool: "a boolean", int: "a number", float: "a number", str: "text"}


def ask(oriel: Path, folder: str, *words: str) -> object:
    secret = {"ORIEL_TICKET_SECRET": "s" * 32} if words[0] == "ticket" else {}
    with subprocess.Popen([oriel, *words, "--json"], cwd=folder, env=os.environ | secret, stdout=subprocess.PIPE) as command:
        reply = json.loads(command.stdout.readline())
        if words[0] == "serve":
            command.terminate()
    if not reply["ok"]:
        raise SystemExit(f"oriel {shlex.join(words)}: {reply['error']}")
    return reply["value"]


def names(oriel: Path) -> list[str]:
    return [item["name"] for item in ask(oriel, ".", "help")["items"]]


def shared_flags(oriel: Path) -> Iterator[str]:
    """What a shell is offered before any command."""
    script = subprocess.check_output([oriel, "completions", "bash"], text=True)
    offered = re.findall(r'opts="(-[^"]*)"', script)[0].split()
    return (f"every command: {word}" for word in offered if word.startswith("-"))


def mcp_tools(oriel: Path) -> Iterator[str]:
    request = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "tools/list"})
    for tool in json.loads(subprocess.check_output([oriel, "mcp"], input=request, text=True))["result"]["tools"]:
        yield from (f"mcp: {tool['name']}.{key}" for key in tool["inputSchema"]["properties"])


def arguments(oriel: Path) -> Iterator[str]:
    yield from shared_flags(oriel)
    yield from mcp_tools(oriel)
    for name in names(oriel):
        about = ask(oriel, ".", "help", *name.split())
        yield f"{name}: requires {about['schema'].get('required', [])}"
        for key, schema in about["schema"]["properties"].items():
            flag = "--" + re.sub("[A-Z]", lambda letter: f"-{letter[0].lower()}", key)
            spelt = flag if re.search(rf"{flag}(?![\w-])", about["usage"]) else "by position"
            kind = {word: value for word, value in schema.items() if word not in ("description", "enum")}
            yield f"{name}: {key}, {spelt}: {json.dumps(kind)}"
            yield from (f"{name}: {key} = {choice}" for choice in schema.get("enum", []))


def shape(value: object, path: str) -> Iterator[str]:
    if isinstance(value, dict):
        for key, member in value.items():
            yield f"{path}.{key}"
            yield from [f"{path}.{key} is {SCALARS[type(member)]}"] if key not in {*OPEN, "next"} and type(member) in SCALARS else []
            yield from [] if key in OPEN or path.count(".") > 1 else shape(member, f"{path}.{key}")
    elif isinstance(value, list):
        for each in value:
            yield from shape(each, f"{path}[]")


def replies(oriel: Path, root: Path) -> Iterator[str]:
    """Of the commands in `tour.txt`, which are run in turn in one new project."""
    known = sorted(names(oriel), key=len, reverse=True)
    lines = Path(__file__).with_name("tour.txt").read_text().splitlines()
    toured = [next(name for name in known if f"{line} ".startswith(f"{name} ")) for line in lines]
    if absent := set(known) - {*toured, "mcp"}:
        raise SystemExit(f"scripts/surface/tour.txt must run every command, and lacks: {', '.join(sorted(absent))}")
    with tempfile.TemporaryDirectory() as folder:
        try:
            for name, line in zip(toured, lines):
                words = [word.replace("$ROOT", str(root)) for word in shlex.split(line)]
                yield from shape(ask(oriel, folder, *words), f"{name}: ")
        finally:
            for settings in Path(folder).rglob("oriel.toml"):
                subprocess.run([oriel, "dev", "stop"], cwd=settings.parent, capture_output=True)


def rows(page: Path) -> Iterator[tuple[str, list[str]]]:
    """The cells of a generated page's rows, each with its heading."""
    heading = ""
    for line in page.read_text().split("<!-- The rest is written")[1].splitlines():
        heading = line[3:] if line.startswith("## ") else heading
        if line.startswith(("| `", "## ")):
            yield heading, [cell.strip().replace("`", "") for cell in re.split(r"(?<!\\)\|", line)[1:-1]]


def errors(root: Path) -> Iterator[str]:
    for _, cells in rows(root / "docs/errors.md"):
        yield from cells[:1]
        yield from (f"{cells[0]}: {detail}" for detail in (re.split(r", (?=\w+:)", cells[3]) if cells else []) if detail)


def components(root: Path) -> Iterator[str]:
    for name, cells in rows(root / "docs/fields.md"):
        yield f"{name}.{cells[0]} = {cells[2]}; {cells[3]}".rstrip("; ") if cells else name
        yield from (f"{name}.{cells[0]}: {kind}" for kind in (cells[1].split(", ") if cells else []))
