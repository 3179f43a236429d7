#!/usr/bin/python3
# SPDX-License-Identifier: GPL-3.0-or-later
"""Times Frostbloom beside its peers, on the same pixels in one run."""

import argparse
import math
import pathlib
import random
import tempfile

import accuracy
import animation_cases
import core_cases
import gegl_cases
import gimp3_cases
import gimp_cases
import glass_cases
import lens_cases
import outline_cases
import serial_cases
import spread_cases
from bridge import Core
from report import Report


class Run:
    """What every section is given."""

    def __init__(self, options, folder):
        self.build = options.build
        self.plot = options.plot
        self.photo = options.photo
        self.folder = pathlib.Path(folder)
        self.core = Core(options.build)
        self.report = Report()
        self.seed = options.seed
        self.scale = 1

    def radii(self, *bounds):
        """One radius drawn from between each pair of bounds, so that no fixed list is tuned to."""
        draw = random.Random(f"{self.seed} {bounds}")
        return [round(math.exp(draw.uniform(math.log(low), math.log(high))), 1)
                for low, high in zip(bounds, bounds[1:])]

    def size(self, pixels, aspect=1.5):
        """About that many pixels, and about that many times as wide as tall."""
        draw = random.Random(f"{self.seed} {pixels} {aspect}")
        pixels, aspect = pixels * draw.uniform(0.9, 1.1), aspect * draw.uniform(0.8, 1.25)
        return round(math.sqrt(pixels * aspect)), round(math.sqrt(pixels / aspect))


def main():
    modules = (serial_cases, accuracy, outline_cases, core_cases, lens_cases, glass_cases, spread_cases,
               animation_cases, gegl_cases, gimp_cases, gimp3_cases)
    sections = {name: section for module in modules for name, section in module.SECTIONS.items()}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=", ".join(sections))
    parser.add_argument("--build", type=pathlib.Path, required=True, help="the build folder")
    parser.add_argument("--seed", type=int, default=1, help="draws the radii and sizes")
    parser.add_argument("--plot", help="where the blur section draws time against radius")
    parser.add_argument("--photo", help="a photograph of 12 MP or so, for the pictures section")
    options = parser.parse_args()
    for name in set(options.sections) - set(sections):
        parser.error(f"there is no section {name}")

    with tempfile.TemporaryDirectory() as folder:
        run = Run(options, folder)
        for name in options.sections or sections:
            sections[name](run)
        run.report.summary()


if __name__ == "__main__":
    main()
