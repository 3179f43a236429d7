# SPDX-License-Identifier: GPL-3.0-or-later
"""A 12 MP photo with a phone's depth map, exported as a three-second 1080p loop."""

import shutil
import subprocess

import cv2

from gimp import Gimp
from gimp_cases import call, load

SIZE = (4608, 2592)
# The most work that three seconds can hold at the usual rate: every frame is another.
NO_HOLDS = "frames=75 hold-start=0 hold-end=0"


def export(run):
    photo = run.core.picture(SIZE, "uint8", 3)
    photo_file, depth_file = run.folder / "loop.tiff", run.folder / "loop-depth.png"
    cv2.imwrite(str(photo_file), photo, [cv2.IMWRITE_TIFF_COMPRESSION, 1])
    cv2.imwrite(str(depth_file), (255 / run.core.depth((768, 432))).clip(0, 255).astype("uint8"))
    depth = f"depth-file={depth_file} depth-type=inverse"

    def encoder_ms(words):
        command = [run.build / "tests/animation/export-movie", photo_file, words]
        return min(int(subprocess.check_output(command).split()[1]) for _ in range(2))

    cases = [(kind, "frames=35") for kind in ("mp4", "webp", "gif")]
    cases += [("gif", words) for words in (NO_HOLDS, "frames=35 preset=scanner-ring",
                                           "frames=35 path=surface", "frames=35 outside-blur=1")]
    run.report.section("Export from GIMP 2.10, 12 MP to three seconds of 1920 × 1080, less the encoder")
    with Gimp.version_2(run) as gimp:
        load(run, gimp, "photo", photo)
        for kind, case in cases:
            if kind == "mp4" and not shutil.which("ffmpeg"):
                print("  Skipped MP4: there is no ffmpeg.")
                continue
            words = f"{depth} {case} export={run.folder}/loop.{kind}"
            [whole], encoder = gimp.race_ms([call("color-spread", words)], 2), encoder_ms(words)
            run.report.row(f"{kind}, {case}", whole - encoder, {"the encoder": encoder},
                           "target 3000", 3000 / max(whole - encoder, 1))


SECTIONS = {"export": export}
