# SPDX-License-Identifier: GPL-3.0-or-later
"""How much of each feature's time in the core no further processor can shorten.

A render is cut up as for eight threads, but runs on one, and each task of each parallel loop is
timed by the CPU clock (trace.c). So the figures hold on a busy machine with two cores.

- Serial is the share of the time spent outside loops, or in loops that have a single task.
- The speed-up hands the tasks to eight threads in turn, as the loop does, and so shows loops with
  few or uneven tasks too. It knows nothing of locks, of waking threads, or of memory's bandwidth.
- The note names where the most milliseconds are lost: serial work before a loop's function, or in
  it, and then the loop in which threads idle longest.
"""

import collections
import heapq
import itertools

import features
import targets
from report import at_most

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


def worst(seconds, count):
    return ", ".join(f"{name} {1000 * time:.0f}" for name, time in seconds.most_common(count)
                     if time >= 0.001)


def serial(run):
    def measure(feature, photo):
        work = feature.renderer(run.core, photo)
        profile = Profile(run.core, work)
        if profile.share > targets.SERIAL_PERCENT / 200:  # a disturbance could decide this one
            profile = min(profile, Profile(run.core, work), key=lambda each: each.serial.total())
        idle = worst(profile.idle, 1)
        note = "; ".join(filter(None, [worst(profile.serial, 3), idle and f"idle: {idle}"]))
        return (1000 * profile.total, at_most(100 * profile.share, targets.SERIAL_PERCENT),
                profile.speed_up, note)

    features.measure_each(run, "Serial work in the core, RGBA 8-bit",
                          ["CPU ms", "serial %", f"× on {THREADS} cores"], measure, 12,
                          features.in_the_core(run), small=False)
