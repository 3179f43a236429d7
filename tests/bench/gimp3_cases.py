# SPDX-License-Identifier: GPL-3.0-or-later
"""Whole calls from Script-Fu in GIMP 3: this system's, or else that of build-aux/debian13."""

import pathlib
import subprocess

from gimp import RUN_GIMP, Gimp
from gimp_cases import load, load_scene

ROOT = pathlib.Path(__file__).resolve().parent.parent.parent
PROGRAMS = ["plug-in/gimp3/frostbloom", "tests/bench/copy-pixels"]
COPY = "(plug-in-copy-pixels #:image image #:drawable layer)"


def start(run):
    system, build = [], run.build
    if not (build / PROGRAMS[0]).exists():
        system, build = [ROOT / "build-aux/debian13"], pathlib.Path("build/benchmark")
        script = 'source build-aux/common.sh && configure "$0" && ninja -C "$0" "$@"'
        subprocess.run([*system, "bash", "-c", script, build, *PROGRAMS], check=True,
                       stdout=subprocess.DEVNULL)
    return Gimp([*system, RUN_GIMP.resolve(), *(build / name for name in PROGRAMS), "--"],
                run.folder)


def call(name, arguments=""):
    return f"(plug-in-{name} #:image image #:drawables (vector layer) {arguments})"


def gaussian(radius):
    sigma = min(radius / 2, 1500)
    return (f'(gimp-drawable-merge-new-filter layer "gegl:gaussian-blur" 0 LAYER-MODE-REPLACE 1'
            f' "std-dev-x" {sigma} "std-dev-y" {sigma})')


def script_fu(run):
    report = run.report
    with start(run) as gimp:
        load_scene(run, gimp)
        report.section("Script-Fu in GIMP 3, 24 MP RGBA 8-bit")
        for radius in sorted([30, 38] + run.radii(1, 16, 256, 3000)):
            ours, copy, gauss = gimp.race_ms(
                [call("frosted-glass", f"#:radius {radius}"), COPY, gaussian(radius)])
            report.within(f"Frosted Glass, r = {radius}", ours, "copy", copy, 1.5)
            report.faster("  beside Gaussian Blur", ours, {"Gaussian": gauss}, 1)

        load(run, gimp, "small", (255 / run.core.depth((768, 512))).clip(0, 255).astype("uint8"))
        for case, depth in [("no depth", ""), ("768 × 512 depth", "#:depth small")]:
            ours, copy = gimp.race_ms([call("color-spread", depth), COPY])
            report.within(f"Color Spread, {case}", ours, "copy", copy, 1.5)

        load(run, gimp, "photo", run.core.picture((256, 256), "uint8", 3))
        ours, copy = gimp.race_ms([call("frosted-glass"), COPY], 7)
        report.within("256 × 256", ours, "copy", copy, 1.5)


SECTIONS = {"script-fu-3": script_fu}
