"""Opens a site in a new headless Chromium, on loopback and without isolation, and hears what its page posts."""

import functools
import http.server
import json
import os
import queue
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
from pathlib import Path
from urllib.parse import quote

FLAGS = json.loads((Path(__file__).resolve().parents[1] / "web/chromium-flags.json").read_text())
# Seconds. three.js needs many minutes for `variety`.
PATIENCE = 1800


def peak_memory(session: int) -> int | None:
    """The sum of the largest resident sizes of the browser's processes, where the system tells."""
    total = 0
    for status in Path("/proc").glob("[0-9]*/status"):
        try:
            if os.getsid(int(status.parent.name)) == session:
                fields = dict(line.split(":", 1) for line in status.read_text().splitlines())
                total += int(fields.get("VmHWM", fields.get("VmRSS", "0")).split()[0]) * 1024
        except OSError:
            continue
    return total or None


def visit(site: Path, argument: object, software: bool, variables: dict | None = None) -> tuple[dict, bytes | None]:
    """Gives the page `argument` after its `#`. Returns the JSON that it posts to `/figures`, and its `/picture`."""
    # The browser has a second to itself first, so that its own start is no part of the page's.
    lobby = f'<meta http-equiv="refresh" content="1;url=/#{quote(json.dumps(argument))}">'.encode()
    posts: dict[str, queue.Queue] = {"/figures": queue.Queue(), "/picture": queue.Queue()}

    class Handler(http.server.SimpleHTTPRequestHandler):
        protocol_version = "HTTP/1.1"
        disable_nagle_algorithm = True

        def do_GET(self) -> None:
            if self.path != "/lobby":
                return super().do_GET()
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.send_header("Content-Length", str(len(lobby)))
            self.end_headers()
            self.wfile.write(lobby)

        def do_POST(self) -> None:
            posts[self.path].put(self.rfile.read(int(self.headers["Content-Length"])))
            self.send_response(204)
            self.end_headers()

        def log_message(self, *_: object) -> None:
            pass

    class Server(http.server.ThreadingHTTPServer):
        request_queue_size = 64

        def handle_error(self, *_: object) -> None:
            """The browser is killed with its connections open."""

    server = Server(("127.0.0.1", 0), functools.partial(Handler, directory=site))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    adapter = "software" if software else "vulkan" if sys.platform == "linux" else "hardware"
    flags = [*FLAGS["always"], *FLAGS[adapter], *FLAGS["unpaced"], *(["--no-sandbox"] if os.geteuid() == 0 else [])]
    # Without this one, a browser rounds the times of passes to a tenth of a millisecond.
    flags += ["--headless", "--window-size=1920,1200", "--enable-webgpu-developer-features", "--enable-logging=stderr"]
    address = f"http://127.0.0.1:{server.server_port}/lobby"
    folder = Path(tempfile.mkdtemp())
    with (folder / "log").open("w") as log:
        command = [os.environ.get("ORIEL_CHROMIUM", "chromium"), *flags, f"--user-data-dir={folder}/profile", address]
        environment = os.environ | (variables or {})
        browser = subprocess.Popen(command, stdout=log, stderr=log, start_new_session=True, env=environment)
    try:
        figures = json.loads(posts["/figures"].get(timeout=PATIENCE)) | {"memory": peak_memory(browser.pid)}
    except queue.Empty:
        figures = {"failed": f"the page was silent for {PATIENCE} s"}
    finally:
        os.killpg(browser.pid, signal.SIGKILL)
        browser.wait()
        server.shutdown()
        last_words = (folder / "log").read_text(errors="replace")[-2000:]
        shutil.rmtree(folder, ignore_errors=True)
    if "failed" in figures:
        raise RuntimeError(f"{site.name}: {figures['failed']}\n{last_words}")
    return figures, None if posts["/picture"].empty() else posts["/picture"].get()
