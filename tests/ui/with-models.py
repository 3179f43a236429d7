#!/usr/bin/python3 -B
# SPDX-License-Identifier: GPL-3.0-or-later
"""Usage: with-models.py HELD-HELPER COMMAND...

Runs the command in a new folder that has tiny models, with no model installed, and with a server
on loopback to download one from."""

import contextlib
import hashlib
import http.server
import os
import subprocess
import sys
import tempfile
import threading
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parent.parent / "support"))
import models  # noqa: E402
from tap import Skip  # noqa: E402


class Handler(http.server.BaseHTTPRequestHandler):
    """The first word of the path says how the server behaves."""

    def do_GET(self):
        manner = self.path.split("/")[1]
        body = Path("red.onnx").read_bytes()
        self.send_response(404 if manner == "absent" else 200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[:len(body) // 2] if manner == "stalled" else body)
        if manner == "stalled":
            self.rfile.read()

    def log_message(self, *_):
        pass


def environment(helper, server):
    model = Path(models.channel_model()).read_bytes()
    digest = hashlib.sha256(model).hexdigest()
    own = {name: value for name, value in os.environ.items() if name == "FROSTBLOOM_TEST_DATA" or not (
        name.startswith(("FROSTBLOOM_", "HF_")) or name.lower().endswith("_proxy"))}
    with contextlib.suppress(Skip):
        own["FROSTBLOOM_ONNXRUNTIME"] = os.environ.get("FROSTBLOOM_ONNXRUNTIME") or models.runtime()
    return own | {"FROSTBLOOM_DEPTH_HELPER": helper, "FROSTBLOOM_DEPTH_CACHE_MB": "0",
                  "XDG_DATA_HOME": os.path.abspath("data"),
                  "TEST_SERVER": f"http://127.0.0.1:{server.server_port}",
                  "MOCK_MODEL": f"{len(model)} {digest} {digest}", "MOCK_RUNTIME": "0 0 0"}


def main(helper, *command):
    helper = os.path.abspath(helper)
    command = [os.path.abspath(word) if os.path.isfile(word) else word for word in command]
    server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.handle_error = lambda *_: None  # the helper is killed on purpose
    threading.Thread(target=server.serve_forever, daemon=True).start()
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        return subprocess.run(command, env=environment(helper, server), check=False).returncode


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
