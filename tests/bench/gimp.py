# SPDX-License-Identifier: GPL-3.0-or-later
"""A Script-Fu prompt in a running GIMP."""

import pathlib
import re
import subprocess
import threading
import time

from report import once_ms

RUN_GIMP = pathlib.Path(__file__).parent.parent / "gimp/run-gimp"


class Gimp:
    def __init__(self, command):
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL,
                                        stderr=subprocess.PIPE, text=True)

    @classmethod
    def version_2(cls, build):
        return cls([RUN_GIMP, build / "plug-in/gimp2/frostbloom", build / "tests/bench/copy-pixels",
                    "--", "-"])

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.process.communicate("(gimp-quit 1)\n")

    def run(self, code):
        self.process.stdin.write(f'(define failed #t)\n(begin {code} (set! failed #f))\n'
                                 '(gimp-message (if failed "<failed>" "<done>"))\n')
        self.process.stdin.flush()
        for line in self.process.stderr:
            if "<done>" in line:
                return
            if "<failed>" in line:
                break
        raise RuntimeError(f"GIMP failed at {code}")

    def load(self, name, path):
        """Defines NAME-image, and NAME as its layer."""
        self.run(f'(define {name}-image (car (gimp-file-load 1 "{path}" "{path}")))'
                 f"(define {name} (car (gimp-image-get-active-layer {name}-image)))")

    def time_ms(self, code):
        """Times code on `image` and `layer`, a fresh duplicate of the photo, with undo on."""
        self.run("(define image (car (gimp-image-duplicate photo-image)))"
                 "(define layer (car (gimp-image-get-active-layer image)))")
        ms = once_ms(lambda: self.run(code))
        self.run("(gimp-image-delete image)")
        return ms

    def race_ms(self, codes, rounds=3):
        """The best time of each, taking turns so that a slow spell hits all alike."""
        times = [[self.time_ms(code) for code in codes] for _ in range(rounds)]
        return [min(column) for column in zip(*times)]

    def peak_mb(self, code):
        """The most memory that the plug-in holds during a call."""
        call = threading.Thread(target=self.time_ms, args=[code])
        call.start()
        peak = 0
        while call.is_alive():
            for folder in descendants(self.process.pid):
                status = read(folder / "status")
                if status.startswith("Name:\tfrostbloom\n"):
                    peak = max([peak] + [int(kb) for kb in re.findall(r"VmHWM:\s+(\d+)", status)])
            time.sleep(0.005)
        return peak * 1024 / 1e6


def read(path):
    try:
        return path.read_text()
    except OSError:  # the process has ended
        return ""


def descendants(pid):
    for child in read(pathlib.Path(f"/proc/{pid}/task/{pid}/children")).split():
        yield pathlib.Path("/proc", child)
        yield from descendants(child)
