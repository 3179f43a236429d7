# SPDX-License-Identifier: GPL-3.0-or-later
"""Color Spread along surfaces, with more spheres, and with its glow."""

from core_cases import Subject
from gimp import Gimp
from gimp_cases import COPY, SIZE, call, load, load_scene

MORE = "also=20,80,10;80,75,12;50,90,8 except=55,60,4"


def phone_map(run):
    return (255 / run.core.depth((768, 512))).clip(0, 255).astype("uint8")


def in_the_core(run):
    subject = Subject(run, SIZE, "uint8")
    run.report.section("Color Spread's paths and looks in the core, 24 MP RGBA 8-bit")
    for source, depth in ("a phone's map", phone_map(run)), ("no depth", None):
        plain = subject.ms("color-spread", "", depth)
        for case, words in [("five spheres", MORE), ("along surfaces", "path=surface"),
                            ("five spheres along surfaces", f"path=surface {MORE}"),
                            ("burning edge", "preset=burning-edge")]:
            run.report.row(f"{case}, {source}", subject.ms("color-spread", words, depth),
                           {"one straight sphere": plain})


def in_gimp(run):
    with Gimp.version_2(run) as gimp:
        run.report.section("Color Spread by Script-Fu in GIMP 2.10, 24 MP RGBA 8-bit")
        load_scene(run, gimp)
        load(run, gimp, "small", phone_map(run))
        for words, depth, target in [
            ("path=surface", "small", 2.5),
            ("path=surface aim=subject", "small", 2.5),
            (f"path=surface {MORE}", "small", 2.5),
            ("preset=golden-thread", "small", 2.5),
            (MORE, "small", 2),
            ("preset=burning-edge", "small", 2),
            ("preset=burning-edge", "-1", 2),
            ("preset=flowing-ink", "-1", 2),
            ("preset=golden-thread", "-1", 2),
        ]:
            ours, copy = gimp.race_ms([call("color-spread", words, depth), COPY])
            case = f"{words}, {'no depth' if depth == '-1' else '768 × 512 depth'}"
            run.report.within(case, ours, "copy", copy, target)


SECTIONS = {"paths": in_the_core, "paths-gimp": in_gimp}
