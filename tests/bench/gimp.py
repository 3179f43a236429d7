# SPDX-License-Identifier: GPL-3.0-or-later
"""A Script-Fu prompt in a running GIMP."""

import os
import pathlib
import re
import subprocess
import tempfile
import threading
import time

from report import once_ms

RUN_GIMP = pathlib.Path(__file__).parent.parent / "gimp/run-gimp"


class Gimp:
    def __init__(self, command, folder):
        """`command` takes the Scheme to run as its last argument."""
        self.folder = pathlib.Path(tempfile.mkdtemp(dir=folder))
        self.count = 0
        os.mkfifo(self.folder / "0")
        loop = f"""(let next ((n 0))
          (eval (list 'load (string-append "{self.folder}/" (number->string n)))
                (interaction-environment))
          (next (+ n 1)))"""
        self.process = subprocess.Popen([*command, loop], stdout=subprocess.DEVNULL,
                                        stderr=subprocess.PIPE, text=True)

    @classmethod
    def version_2(cls, run):
        return cls([RUN_GIMP, run.build / "plug-in/gimp2/frostbloom",
                    run.build / "tests/bench/copy-pixels", "--"], run.folder)

    def __enter__(self):
        return self

    def __exit__(self, failure, *details):
        if not failure:
            self.send("(gimp-quit 1)")
            self.process.communicate()

    def send(self, code):
        """Each piece of code has a pipe of its own, which GIMP waits on."""
        self.count += 1
        os.mkfifo(self.folder / str(self.count))
        (self.folder / str(self.count - 1)).write_text(code)

    def run(self, code):
        self.send(f'{code} (gimp-message "<done>")')
        said = []
        for line in self.process.stderr:
            if "<done>" in line:
                return
            said.append(line)
        raise RuntimeError(f"GIMP failed at {code}\n{''.join(said)}")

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
