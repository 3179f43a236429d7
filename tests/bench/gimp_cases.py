# SPDX-License-Identifier: GPL-3.0-or-later
"""Whole calls from Script-Fu, and folder runs.

"The copy" is copy-pixels.c, the least that any plug-in must do. It is timed between the features,
so that a slow spell hits both alike. Memory is the plug-in's peak, less the bytes of the layer and
of a depth layer. Each further thread adds its tiles to that.
"""

import functools

import features
import photos
import targets
from features import FROST, SPREAD
from gimp import Gimp, Gimp3
from report import at_most

COLUMNS = "ms", "the copy", "× the copy", "spare MB"


class Race:
    def __init__(self, run, gimp):
        self.gimp, self.rounds = gimp, 1 if run.quick else 3
        self.copies = {}

    def figures(self, code, target=None, setup="", depth_mb=0):
        """The best call, the best of the last three copies, their ratio, and memory."""
        gimp, photo = self.gimp, self.gimp.photo
        copies = self.copies.setdefault(photo, [])
        copies += [gimp.time_ms(gimp.copy) for _ in range(1 if copies else self.rounds)]
        copy_ms = min(copies[-3:])
        ms, peak = gimp.watch(code, setup)
        for _ in range(self.rounds - 1):
            ms = min(ms, gimp.time_ms(code, setup))
            if not target or not 0.85 < ms / copy_ms / target < 1.3:  # a third would decide nothing
                break
        if not photo.large:
            return ms, copy_ms, ms / copy_ms
        return (ms, copy_ms, at_most(ms / copy_ms, target),
                peak and at_most(peak - photo.megabytes(4) - depth_mb, targets.SPARE_MB))

    def measure(self, feature, photo):
        self.gimp.use(photo)
        return self.figures(self.gimp.call(feature.filter, feature.words_for(photo)), feature.target,
                            feature.setup)


def other_calls(run, race):
    gimp, row = race.gimp, run.report.row
    run.report.table(f"Script-Fu in {gimp.title}: other calls", *COLUMNS)
    photo = photos.scene(run, 24)
    gimp.use(photo)
    row("GIMP's Gaussian Blur, σ = 15", gimp.best_ms(gimp.gaussian(15), 2))
    depth = photos.Photo((65535 / run.core.depth(photo.size)).clip(0, 65535).astype("uint16"))
    gimp.load("map", depth)
    for name, words, target in [(SPREAD, "radius=25", targets.LOOK),
                                (FROST, "vary=depth radius=100", targets.HEAVY)]:
        row(f"{name} {words}, a 16-bit depth layer",
            *race.figures(gimp.call(name, words, "map"), target, depth_mb=depth.megabytes(2)))
    gimp.run("(gimp-image-select-rectangle photo-image CHANNEL-OP-REPLACE 100 100 300 200)")
    row("a selection of 300 × 200", gimp.best_ms(gimp.call(FROST, ""), race.rounds))
    gimp.use(photos.Photo(run.core.picture((3, 5), "uint8", 3)))
    row("3 × 5, scatter=1000 refraction=1000",
        *race.figures(gimp.call(FROST, "scatter=1000 refraction=1000")))


def script_fu(run, host, sample):
    with host(run) as gimp:
        race = Race(run, gimp)
        features.measure_each(run, f"Script-Fu in {gimp.title}, RGBA 8-bit", COLUMNS, race.measure, 24,
                              features.table(run), sample)
        if not run.match:
            other_calls(run, race)


def script_fu_2(run):
    script_fu(run, Gimp, sample=None)


def script_fu_3(run):
    script_fu(run, Gimp3, sample=5)


def huge(run):
    """The copy has no target here. It shows how much of any slowing is GIMP's own."""
    radius, = run.radii(64, 1000)
    run.report.table("Script-Fu in GIMP 2.10, 240 MP RGB 8-bit", "ms", "a pixel, × 24 MP", "spare MB")
    with Gimp(run) as gimp:
        calls = {f"radius={radius}": gimp.call(FROST, f"radius={radius}"),
                 "Color Spread, no depth": gimp.call(SPREAD, "")}
        gimp.use(photos.Photo(run.core.picture(run.size(24e6), "uint8", 3)), alpha=False)
        usual = [gimp.best_ms(code, 2) for code in calls.values()]
        copy_ms = gimp.best_ms(gimp.copy, 2)
        gimp.use(photos.Photo(run.core.picture(run.size(240e6), "uint8", 3)), alpha=False)
        for (case, code), usual_ms in zip(calls.items(), usual):
            ms, peak = gimp.watch(code)
            ms = min(ms, gimp.time_ms(code))
            run.report.row(case, ms, at_most(ms / usual_ms / 10, targets.HUGE),
                           peak and at_most(peak - gimp.photo.megabytes(3), targets.SPARE_MB))
        ms = gimp.best_ms(gimp.copy, 2)
        run.report.row("the copy", ms, ms / copy_ms / 10)


def folder(run):
    """One JPEG in and one out, in a GIMP that is running. A folder run holds the result too, so its
    memory has no target."""
    with Gimp(run) as gimp:
        gimp.use(photos.Photo(run.core.picture((8, 8), "uint8", 3)))  # the run has no use for it

        def batch(name, words, path):
            return (f'(plug-in-frostbloom-batch RUN-NONINTERACTIVE "{name}" "{path}" '
                    f'"{run.folder}/out" "{words} overwrite=true")')

        @functools.cache
        def prepare(photo):
            path = photo.save(run.folder / "photo.jpg")
            return path, gimp.best_ms(batch(FROST, "radius=0", path), 2)

        def measure(feature, photo):
            path, unfiltered_ms = prepare(photo)
            ms, peak = gimp.watch(batch(feature.filter, feature.words_for(photo), path))
            return ms, unfiltered_ms, ms / unfiltered_ms, peak if photo.large else None

        features.measure_each(run, "A folder run in GIMP 2.10, JPEG",
                              ["ms", "unfiltered", "× unfiltered", "peak MB"], measure, 12,
                              features.without_host(run), sample=8)
