# SPDX-License-Identifier: GPL-3.0-or-later
"""What these tests share. Each is run as: TEST.py CLIENT HELPER MOCK-HELPER MANUAL [TEST...]"""

import os
import shlex
import subprocess
import sys
import time
from pathlib import Path

import numpy as np

sys.path.append(str(Path(__file__).resolve().parent.parent / "support"))
import models  # noqa: E402
import tap  # noqa: E402

CLIENT, HELPER, MOCK_HELPER, MANUAL = map(os.path.abspath, sys.argv[1:5])
INSTALLED = Path("data/frostbloom/depth")
MODEL_NAME, RUNTIME_NAME = "depth-anything-v2-small.onnx", "libonnxruntime.so.1.24.4"
# For the helper, whose only threads are the runtime's. ThreadSanitizer cannot see their locks.
UNWATCHED = "report_bugs=0"
RACES = Path(__file__).resolve().with_name("races.supp")


def environment(**changes):
    """The user's folders are inside the test's own, and no variable leads to another host."""
    own = {name: value for name, value in os.environ.items() if not (
        name.startswith(("FROSTBLOOM_", "HF_")) or name.lower().endswith("_proxy"))}
    return own | {"HOME": os.getcwd(), "XDG_DATA_HOME": os.path.abspath("data"),
                  "XDG_CACHE_HOME": os.path.abspath("cache"),
                  "TSAN_OPTIONS": f"suppressions='{RACES}'"} | changes


def wait_until(condition):
    deadline = time.monotonic() + 120  # only so that a hang is named
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


def processor_seconds(pid):
    try:
        ticks = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11]
    except OSError:  # it has ended
        return 0
    return int(ticks) / os.sysconf("SC_CLK_TCK")


class Client:
    """A process that calls core/model; see client.c."""

    def __init__(self, helper=HELPER, **variables):
        wrapper = Path("helper").resolve()
        wrapper.write_text(f'#!/bin/sh\necho $$ >>pids\n'
                           f'TSAN_OPTIONS={UNWATCHED} exec {shlex.quote(helper)} "$@"\n')
        wrapper.chmod(0o755)
        Path("pids").write_text("")
        self.process = subprocess.Popen(
            [CLIENT], env=environment(**{"FROSTBLOOM_DEPTH_HELPER": str(wrapper)} | variables),
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE, encoding="utf-8")
        self.count = 0

    def __enter__(self):
        return self

    def __exit__(self, failure, *_):
        if failure:
            self.process.kill()
        noise = self.process.communicate()[1]
        assert failure or (self.process.returncode == 0 and not noise), noise

    @staticmethod
    def helpers():
        """The process of each helper that was started."""
        return [int(pid) for pid in Path("pids").read_text().split()]

    def send(self, *words):
        print(*words, sep="\t", file=self.process.stdin, flush=True)

    def reply(self):
        return self.process.stdout.readline().strip()

    def ask(self, *words):
        self.send(*words)
        return self.reply()

    def start(self, pixels, model, encoding="R'G'B' u8", space="sRGB"):
        self.count += 1
        pixels.tofile(f"{self.count}.pixels")
        self.send("estimate", model, encoding, space, pixels.shape[1], pixels.shape[0],
                  f"{self.count}.pixels", f"{self.count}.depth")

    def estimate(self, *arguments):
        self.start(*arguments)
        reply = self.reply()
        assert reply.startswith("ok "), reply
        width, height = reply.split()[1:]
        return np.fromfile(f"{self.count}.depth", np.float32).reshape(int(height), int(width))

    def failure(self, *arguments):
        self.start(*arguments)
        reply = self.reply()
        assert not reply.startswith("ok") and reply, reply
        return reply


def client_with_runtime(**variables):
    return Client(**{"FROSTBLOOM_ONNXRUNTIME": models.runtime()} | variables)


def noise(width=60, height=40, seed=1):
    return np.random.default_rng(seed).integers(0, 256, (height, width, 3), np.uint8)


def run(namespace):
    tap.run_in_folders(namespace, sys.argv[5:])
