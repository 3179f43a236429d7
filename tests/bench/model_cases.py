# SPDX-License-Identifier: GPL-3.0-or-later
"""Estimated depth: what it adds to a call, and the whole jobs that a photographer waits for.

Those jobs give 12 MP JPEGs depth of field. Each photo is cropped differently and has no map inside,
so the model runs for every one. "The model alone" is the helper, loading and running it once.
"""

import os
import pathlib
import shutil
import struct
import subprocess

import cv2
import numpy as np

import photos
import targets
from dialog_cases import Dialog, desktop
from features import FROST, SPREAD
from gimp import RUN_GIMP, Gimp, opening
from report import Skipped, at_most
from timing import once_ms

DEPTH_OF_FIELD = "preset=portrait depth-source=photo aim=subject"


class Model:
    """It is the one that the plug-in uses from here on, with an empty cache."""

    def __init__(self, run):
        self.helper = run.build / "plug-in/depth/frostbloom-depth"
        self.cache = run.folder / "cache/frostbloom/depth"
        os.environ.update(FROSTBLOOM_DEPTH_HELPER=str(self.helper),
                          XDG_CACHE_HOME=str(run.folder / "cache"))
        self.name = "Depth Anything V2 Small"
        if path := os.environ.get("FROSTBLOOM_TEST_MODEL"):
            os.environ["FROSTBLOOM_DEPTH_MODEL"], self.name = path, f"the test model {pathlib.Path(path).name}"
        if subprocess.run([self.helper, "--status"], capture_output=True, check=False).returncode != 0:
            raise Skipped("there is no model or no runtime. Run frostbloom-depth --setup.")

    def estimate(self, photo):
        """The time, and the map, for an input of the size that the plug-in would send."""
        width, height = size = [14 * round(37 * side / min(photo.size)) for side in photo.size]
        request = (struct.pack("=4I", 0x31444246, width, height, 0)
                   + cv2.resize(photo.pixels, size, interpolation=cv2.INTER_AREA).tobytes())
        answers = []
        ms = once_ms(lambda: answers.append(subprocess.check_output([self.helper, "--serve"], input=request)))
        return ms, np.frombuffer(answers[0][16:], "float32").reshape(height, width)


def estimate(run):
    model, photo, rounds = Model(run), photos.scene(run, 24), 1 if run.quick else 3
    with Gimp(run) as gimp:
        gimp.use(photo)
        estimated, fresh, alone = gimp.call(SPREAD, "depth-source=estimate"), [], []
        for _ in range(rounds):
            shutil.rmtree(model.cache, ignore_errors=True)
            fresh.append(gimp.time_ms(estimated))
            ms, nearness = model.estimate(photo)
            alone.append(ms)
        np.save(run.folder / "map.npy", nearness / nearness.max() + 0.1)
        given = gimp.call(SPREAD, f"depth-file={run.folder}/map.npy depth-type=reciprocal "
                                  "depth-fit=stretch")
        cached, from_file = gimp.best_ms(estimated, rounds), gimp.best_ms(given, rounds)
    added = min(fresh) - from_file
    run.report.table(f"Estimating depth in GIMP 2.10, 24 MP RGBA 8-bit, with {model.name}", "ms",
                     "more than a file", "the model alone", "× the model")
    run.report.row("Color Spread", min(fresh), added, min(alone),
                   at_most(added / min(alone), targets.ESTIMATE))
    run.report.row("Color Spread, cached", cached, at_most(cached - from_file, targets.CACHED_ESTIMATE_MS))


def shoot(run, photo, name, margins):
    """A folder of JPEGs, each the photo less one of those margins."""
    folder = run.folder / name
    folder.mkdir()
    return [photos.Photo(photo.pixels[margin:, margin:]).save(folder / f"{margin}.jpg") for margin in margins]


def job(run):
    model, photo = Model(run), photos.portrait(run, 12) or photos.scene(run, 12)
    previews, count = (1, 2) if run.quick else (2, 50)
    run.report.table(f"The whole job in GIMP 2.10, on 12 MP JPEGs, with {model.name}", "seconds")
    run.report.row("the model alone", min(model.estimate(photo)[0] for _ in range(previews)) / 1000)

    with desktop(run) as gimp:
        dialogs = []
        for path in shoot(run, photo, "opened", range(count, count + previews)):
            before = opening("layer", path) + "(define image layer-image) (gimp-display-new image)"
            dialogs.append(Dialog(gimp, FROST, DEPTH_OF_FIELD, before))
            dialogs[-1].close()
    run.report.row("from opening it to the dialog", min(dialog.first_ms for dialog in dialogs) / 1000)
    run.report.row("from opening it to the preview", min(dialog.exact_ms for dialog in dialogs) / 1000)

    folder = shoot(run, photo, "shoot", range(count))[0].parent
    command = [RUN_GIMP, run.build / "plug-in/gimp2/frostbloom", "--run",
               run.build / "plug-in/batch/frostbloom-batch", FROST, folder, run.folder / "out",
               DEPTH_OF_FIELD]
    ms = once_ms(lambda: subprocess.run(command, capture_output=True, check=True))
    assert len(list(model.cache.iterdir())) >= previews + count, "some photos shared an estimate"
    run.report.row(f"a folder of {count}", ms / 1000)
