# SPDX-License-Identifier: GPL-3.0-or-later
"""Hunts for settings that are far slower than their neighbors, or that take too much memory.

Settings are drawn from the filters' own tables of keys, at the ends of their ranges, together with
depth maps, selections and cards. Each call runs in a process of its own (extreme-call.c), and is
timed by the CPU clock. The slowest are compared with

- the quickest neighbor, which is the same draw with one key at its default, but counts as no
  quicker than all the defaults; and
- the median of the draws of that filter, with depth or without.

Those that take the most memory are run again on a large picture. The usual run draws only a few, so
hunt with --full and other seeds, which takes some minutes.
"""

import resource
import signal
import statistics
import subprocess

import cv2
import numpy as np

import photos
import targets
from report import at_most

MOST_SECONDS = 60  # of CPU time, after which a call is stopped


def write_inputs(run, megapixels):
    """The files of each role that a picture can have: {role: {kind: path}}."""
    width, height = size = run.size(megapixels * 1e6)
    noise = np.random.default_rng(run.seed).integers(256, size=(height, width), dtype="uint8")
    oval, text = np.zeros((2, height, width), "uint8")
    cv2.ellipse(oval, (width // 2, height // 2), (width * 9 // 20, height * 9 // 20), 0, 0, 360,
                255, cv2.FILLED, cv2.LINE_AA)
    for line in range(1, 6):
        cv2.putText(text, "Frostbloom " * 2, (0, height * line // 5 - height // 30),
                    cv2.FONT_HERSHEY_DUPLEX, width / 380, 255, max(width // 100, 1), cv2.LINE_AA)
    colors = cv2.resize(run.core.scene[0], size)[..., ::-1]
    masks = {"oval": oval, "text": text, "speckled": noise // 128 * 255}
    roles = {
        "picture": {"opaque": colors, "cut-out": np.dstack([colors, oval])},
        "depth": {"small": photos.nearness(run.core, (768, 768 * height // width)),
                  "exact": run.core.depth(size)},
        "selection": masks,
        "shape": masks,
        "layer": {"noise": noise[:256, :256], "text": text},
    }

    def write(kind, array):
        path = run.folder / f"{kind}-{megapixels}.{'png' if array.ndim == 3 else 'npy'}"
        if array.ndim == 3:
            cv2.imwrite(str(path), array)
        else:
            np.save(path, array)
        return path

    return {role: {kind: write(kind, array) for kind, array in kinds.items()}
            for role, kinds in roles.items()}


class Draw:
    """A filter, the kinds of picture that it is given, and settings at their extremes."""

    def __init__(self, run, name, has_depth, number, files):
        self.program, self.name, self.files = run.build / "tests/bench/extreme-call", name, files
        draw = run.draw(name, has_depth, number)
        roles = ["picture", "layer"] + ["depth"] * has_depth
        if name == "frosted-glass":
            roles += draw.choice([[], [], ["selection"], ["shape"], ["selection", "shape"]])
        self.kinds = {role: draw.choice(sorted(files[role])) for role in roles}
        self.words = self.call("draw", str(draw.getrandbits(31)), files).stdout.split()
        self.ms, self.mb = self.cost(self.words, files)

    def call(self, command, argument, files):
        def limit_time():
            resource.setrlimit(resource.RLIMIT_CPU, (MOST_SECONDS, MOST_SECONDS + 1))

        return subprocess.run([self.program, command, self.name, argument,
                               *(f"{role}={files[role][kind]}" for role, kind in self.kinds.items())],
                              capture_output=True, text=True, check=False, preexec_fn=limit_time)

    def cost(self, words, files):
        """Milliseconds and peak megabytes. Both are 0 if the call is refused."""
        call = self.call("time", " ".join(words), files)
        if call.returncode == -signal.SIGXCPU:
            return 1000 * MOST_SECONDS, 0
        if call.returncode not in (0, 1):
            raise RuntimeError(f"{self.name} crashed on {self}: {call.stderr}")
        return tuple(map(float, call.stdout.split())) or (0, 0)

    def quickest_neighbor(self):
        """Its milliseconds, and the key that it lacks."""
        defaults, _ = self.cost([], self.files)
        times = [(self.cost([other for other in self.words if other != word], self.files)[0] or self.ms,
                  word.split("=")[0]) for word in self.words]
        ms, key = min(times, default=(defaults, "nothing"))
        return max(ms, defaults), key

    def __str__(self):
        kinds = ", ".join(f"{kind} {role}" for role, kind in self.kinds.items())
        return f"{' '.join(word if len(word) < 40 else word[:32] + '…' for word in self.words)} ({kinds})"


def extremes(run):
    files, hungriest = write_inputs(run, 1), []
    count, examined = (30, 2) if run.full else (8, 1)  # for each filter, with depth and without
    run.report.table("Settings at their extremes in the core, 1 MP 8-bit", "CPU ms", "× neighbor", "× median")
    for name in "frosted-glass", "color-spread":
        for has_depth in False, True:
            draws = [Draw(run, name, has_depth, number, files) for number in run.some(range(count))]
            draws = sorted((draw for draw in draws if draw.ms), key=lambda draw: -draw.ms)
            for draw in draws[:examined]:
                neighbor_ms, key = draw.quickest_neighbor()
                median_ms = statistics.median(other.ms for other in draws)
                run.report.row(f"{name}{', depth' * has_depth}: mostly {key}", draw.ms,
                               at_most(draw.ms / neighbor_ms, targets.EXTREME),
                               at_most(draw.ms / median_ms, targets.EXTREME), str(draw))
            hungriest += sorted(draws, key=lambda draw: -draw.mb)[:1]

    files = write_inputs(run, 24)
    run.report.table("The draws that took the most memory, on 24 MP", "CPU ms", "spare MB")
    for draw in hungriest if run.full else [max(hungriest, key=lambda draw: draw.mb)]:
        ms, mb = draw.cost(draw.words, files)
        run.report.row(draw.name + ", depth" * ("depth" in draw.kinds), ms,
                       at_most(mb, targets.SPARE_MB), str(draw))
