# SPDX-License-Identifier: GPL-3.0-or-later
"""How much of each feature's time in the core no further processor can shorten.

A render is cut up as for eight threads, but runs on one, and each task of each parallel loop is
timed by the CPU clock (trace.c). So the figures hold on a busy machine with two cores.

- Serial is the share of the time spent outside loops, or in loops that have a single task.
- The speed-up hands the tasks to eight threads in turn, as the loop does, and so shows loops with
  few or uneven tasks too. It knows nothing of locks, of waking threads, or of memory's bandwidth.
- The place named is where the most serial time went: a loop's function, or the work before it.
"""

import collections
import heapq
import itertools

import features
import photos
import targets
from bridge import padded

THREADS = 8


def makespan(durations):
    ends = [0.0] * THREADS
    for duration in durations:
        heapq.heapreplace(ends, ends[0] + duration)
    return max(ends)


class Profile:
    def __init__(self, core, work):
        tasks, now, end = core.trace(work, THREADS)
        self.serial = collections.Counter()  # seconds, by place
        self.idle = collections.Counter()  # the seconds by which loops fall short of an even split
        self.parallel = 0
        for _, loop in itertools.groupby(tasks.tolist(), lambda task: task[0]):
            _, functions, starts, ends = zip(*loop)
            name = core.function_names[functions[0]]
            durations = [end - start for start, end in zip(starts, ends)]
            self.serial[f"before {name}"] += starts[0] - now
            now = ends[-1]
            if len(durations) == 1:
                self.serial[name] += durations[0]
            else:
                self.parallel += sum(durations)
                self.idle[name] += makespan(durations) - sum(durations) / THREADS
        self.serial["after the last loop"] += end - now
        self.total = self.parallel + self.serial.total()
        self.share = self.serial.total() / self.total
        self.speed_up = self.total / (self.serial.total() + self.parallel / THREADS
                                      + self.idle.total())


def places(seconds, count):
    return ", ".join(f"{name} {1000 * time:.0f}" for name, time in seconds.most_common(count))


def serial(run):
    movie = features.Feature(features.SPREAD, "frames=35 frame-size=1080p", depth=True, main=True)
    table = [feature for feature in [*features.table(run), movie] if not feature.setup]
    for title, photo in ("the scene", photos.scene(run, 12)), ("a portrait", photos.portrait(run, 12)):
        if not photo:
            continue
        run.report.section(f"Serial work in the core, 12 MP RGBA 8-bit, {title}")
        result = padded(photo.rgba)
        for feature in table:
            if title == "a portrait" and not (feature.main and feature.depth):
                continue
            def work():
                run.core.render(feature.filter, feature.words_for(photo), photo.rgba, result)
            profile = Profile(run.core, work)
            run.report.row(feature.name, 100 * profile.share, {"of ms": 1000 * profile.total},
                           f"{profile.speed_up:.1f}× on 8; serial ms: {places(profile.serial, 3)}; idle ms: {places(profile.idle, 2)}",
                           targets.SERIAL_PERCENT / 100 / profile.share, "%")


SECTIONS = {"serial": serial}
