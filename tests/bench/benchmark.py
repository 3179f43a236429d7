#!/usr/bin/python3
# SPDX-License-Identifier: GPL-3.0-or-later
"""Times Frostbloom beside its peers, on the same pixels in one run, and ranks what misses its target.

Most radii and shapes are drawn from the seed, so that no fixed list is tuned to. Frostbloom and its
peers get all threads, and memory on huge pages as in the plug-in. Times are in milliseconds, and
vary by about 10% between runs. A figure with a target shows it, and a miss is marked with "!".

FROSTBLOOM_TEST_DATA names the folder of real pictures, and FROSTBLOOM_TEST_MODEL a depth model to
use in place of the installed one. Each section's file says how it measures.
"""

import argparse
import math
import multiprocessing
import os
import pathlib
import random
import re
import sys
import tempfile
import time
import traceback

import accuracy
import animation_cases
import core_cases
import dialog_cases
import extreme_cases
import gegl_cases
import gimp_cases
import lens_cases
import model_cases
import outline_cases
import page
import report
import serial_cases
import timing
from bridge import Core
from gimp import kill_descendants

# The page's sections come first, and those that need no idle machine come last.
SECTIONS = {
    "blur": core_cases.blur,
    "script-fu": gimp_cases.script_fu_2,
    "script-fu-3": gimp_cases.script_fu_3,
    "job": model_cases.job,
    "dialog": dialog_cases.dialog,
    "gegl": gegl_cases.operations,
    "folder": gimp_cases.folder,
    "export": animation_cases.export,
    "estimate": model_cases.estimate,
    "huge": gimp_cases.huge,
    "core": core_cases.each_feature,
    "grid": core_cases.grid,
    "blades": core_cases.blades,
    "vary": core_cases.varying,
    "spread": core_cases.spread,
    "variants": core_cases.variants,
    "sizes": core_cases.sizes,
    "outlines": outline_cases.outlines,
    "serial": serial_cases.serial,
    "lights": lens_cases.lights,
    "accuracy": accuracy.accuracy,
    "extremes": extreme_cases.extremes,
}


class Run:
    """What every section is given."""

    def __init__(self, options, folder, results):
        self.build, self.seed, self.match = options.build, options.seed, options.match
        self.quick, self.full, self.second_python = options.quick, options.full, options.peers
        self.scale = 1 / 8 if self.quick else 1  # of a large picture's sides
        self.folder = pathlib.Path(folder)
        self.core = Core(self.build)
        self.report = report.Report(results)

    def draw(self, *purpose):
        return random.Random(f"{self.seed} {purpose}")

    def radii(self, *bounds):
        """One radius drawn from between each pair of bounds."""
        draw = random.Random(f"{self.seed} {bounds}")
        return [round(math.exp(draw.uniform(math.log(low), math.log(high))), 1)
                for low, high in zip(bounds, bounds[1:])]

    def size(self, pixels, aspect=1.5):
        """That many pixels, and about that many times as wide as tall."""
        aspect *= self.draw(pixels, aspect).uniform(0.85, 1.2)
        return self.scaled(math.sqrt(pixels * aspect), math.sqrt(pixels / aspect))

    def scaled(self, *sides):
        return tuple(round(side * self.scale) for side in sides)

    def some(self, cases):
        """All of them, but in a quick run only the first two."""
        return cases[:2] if self.quick else cases


def run_section(name, options, folder, results):
    if options.quick:
        timing.PATIENCE_MS = 0
    run = Run(options, folder, results)
    try:
        SECTIONS[name](run)
    except report.Skipped as reason:
        print(f"\nSkipped {name}: {reason}")
    except Exception as error:
        traceback.print_exc()
        run.report.failure(f"the rest of {name}", repr(error))


def run_apart(name, options, results):
    """A section has a process of its own, so that a crash or a hang costs no other its results."""
    results.unlink(missing_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        process = multiprocessing.get_context("fork").Process(
            target=run_section, args=(name, options, folder, results))
        process.start()
        try:
            process.join(options.timeout)
        finally:
            if (status := process.exitcode) is None:
                kill_descendants(process)
                process.kill()
                process.join()
    if status != 0:
        report.Report(results).failure(f"the rest of {name}",
                                       f"exit status {status}" if status else "it ran out of time")


def parse_options():
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    add = parser.add_argument
    add("sections", nargs="*", metavar="SECTION", help=", ".join(SECTIONS))
    add("--build", type=lambda path: pathlib.Path(path).resolve(), required=True,
        help="the build folder")
    add("--seed", type=int, default=1, help="draws the radii, the pictures and the samples")
    add("--match", type=re.compile, metavar="REGEX", help="only the features with such a name")
    add("--full", action="store_true", help="everything, where the usual run takes a sample")
    add("--quick", action="store_true", help="tiny pictures, only to see that everything runs")
    add("--peers", metavar="PYTHON", help="a second Python, with other versions of the peers")
    add("--timeout", type=int, default=900, metavar="SECONDS", help="for each section")
    add("--page", action="store_true", help="write the figures into docs/performance.md")
    options = parser.parse_args()
    for name in set(options.sections) - set(SECTIONS):
        parser.error(f"there is no section {name}")
    if options.page and (options.quick or options.match):
        parser.error("--page needs whole sections at full size")
    return options


def main():
    options = parse_options()
    os.environ["GIMP_TIMEOUT"] = str(options.timeout)
    # The page is made from the last whole run of each section, so one can be run again by itself.
    folder = options.build / ("trials" if options.quick or options.match else "results")
    folder.mkdir(exist_ok=True)
    seconds = {}
    try:
        for name in options.sections or SECTIONS:
            began = time.monotonic()
            try:
                run_apart(name, options, folder / name)
            finally:
                seconds[name] = time.monotonic() - began
    except KeyboardInterrupt:
        print("\nInterrupted. These are the results so far.")
    records = [record for name in seconds for record in report.read(folder / name)]
    report.summarize(records)
    print(f"\n{sum(seconds.values()):.0f} seconds:",
          ", ".join(f"{name} {taken:.0f}" for name, taken in seconds.items()))
    if options.page:
        page.write(folder)
    return any("failure" in record for record in records)


if __name__ == "__main__":
    sys.exit(main())
