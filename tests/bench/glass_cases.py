# SPDX-License-Identifier: GPL-3.0-or-later
"""Frosted Glass's presets and patterns, as whole calls from Script-Fu."""

from gimp import Gimp
from gimp_cases import COPY, call, load, load_scene

PRESETS = ("frosted-card acrylic liquid-glass glass-text reeded hammered rippled bathroom-window "
           "patterned-glass").split()


def glass(run):
    report = run.report
    with Gimp.version_2(run) as gimp:
        load_scene(run, gimp)
        load(run, gimp, "small", (255 / run.core.depth((768, 512))).clip(0, 255).astype("uint8"))
        report.section("Kinds of glass in GIMP 2.10, 24 MP RGBA 8-bit")
        for preset in PRESETS:
            ours, copy = gimp.race_ms([call("frosted-glass", f"preset={preset}"), COPY])
            report.within(preset, ours, "copy", copy, 2)
        for words, depth in [("preset=shower-door", "small"), ("radius=0 scatter=900", "-1")]:
            ours, copy = gimp.race_ms([call("frosted-glass", words, depth), COPY])
            report.within(words, ours, "copy", copy, 3)
        for pattern in "reeded", "hammered":
            ours, copy = gimp.race_ms([call("frosted-glass", f"radius=0 pattern={pattern}"), COPY])
            report.row(f"{pattern}, with no blur", ours, {"copy": copy})

        report.section("Peak memory of patterned glass, 24 MP RGBA 8-bit")
        for words, depth in [("preset=hammered", "-1"), ("preset=shower-door", "small"),
                             ("radius=0 pattern=hammered pattern-size=999", "-1")]:
            peak, limit = gimp.peak_mb(call("frosted-glass", words, depth)), 96 + 150
            report.row(words, peak, None, f"target {limit}", limit / peak, "MB")


SECTIONS = {"glass": glass}
