# SPDX-License-Identifier: GPL-3.0-or-later
"""A 12 MP photo with a phone's map, as a three-second 1080p loop: exported, and as a new image.

The times of the core and of the encoder are those of tests/animation/export-movie. The encoder's is
taken off a call's, but never so that less than the core's is left.
"""

import shutil
import subprocess

import photos
import targets
from features import SPREAD
from gimp import Gimp, Gimp3
from report import at_most

CASES = [
    ("gif", "frames=35"),
    ("mp4", "frames=35"),
    ("webp", "frames=35"),
    ("gif", "frames=75 hold-start=0 hold-end=0"),  # the most that three seconds can hold
    ("gif", "frames=35 preset=scanner-ring"),
    ("gif", "frames=35 path=surface"),
    ("gif", "frames=35 outside-blur=1"),
]


def export(run):
    photo = photos.scene(run, 12, aspect=16 / 9)
    path, in_core = photo.save(run.folder / "loop.tiff"), {}
    cases = [case for case in run.some(CASES) if case[0] != "mp4" or shutil.which("ffmpeg")]

    def time_exports(gimp, wanted):
        gimp.use(photo, alpha=False)
        run.report.table(f"Export from {gimp.title}, 12 MP to 1080p", "the core", "the encoder", "ms",
                         "less the encoder")
        for kind, case in wanted:
            words = f"{case} depth-file={photo.map_file} export={run.folder}/loop.{kind}"
            if words not in in_core:
                command = [run.build / "tests/animation/export-movie", path, words]
                in_core[words] = [int(ms) for ms in subprocess.check_output(command).split()]
            (core_ms, encoder_ms), ms = in_core[words], gimp.time_ms(gimp.call(SPREAD, words))
            run.report.row(f"{kind}, {case}", core_ms, encoder_ms, ms,
                           at_most(max(ms - encoder_ms, core_ms), targets.EXPORT_MS))

    with Gimp(run) as gimp:
        time_exports(gimp, cases)

        def frames_ms(count, words):
            call = gimp.call(SPREAD, f"frames={count} frame-size=1080p depth-file={photo.map_file} {words}")
            return gimp.time_ms(f"(gimp-image-delete (car (gimp-item-get-image (car {call}))))")

        # At no intensity a frame is not rendered, which leaves the cost of writing it.
        run.report.table("A new image in GIMP 2.10, 12 MP to 1080p", "ms", "writing its layer")
        run.report.row("a further frame", *((frames_ms(26, words) - frames_ms(2, words)) / 24
                                            for words in ("", "intensity=0")))
    with Gimp3(run) as gimp:
        time_exports(gimp, cases[:1])
