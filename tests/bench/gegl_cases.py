# SPDX-License-Identifier: GPL-3.0-or-later
"""The GEGL operations, from one buffer to another, beside GEGL's own in the same graph."""

import ctypes

SIZE = (4000, 3000)


def best_ms(run, chain, picture, times=3):
    return min(run.core.gegl_ms(chain, picture) for _ in range(times))


def operations(run):
    gegl = ctypes.CDLL("libgegl-0.4.so.0")
    gegl.gegl_load_module_directory(bytes(run.build / "plug-in/gegl"))
    picture = run.core.picture(SIZE, "uint8")
    run.report.section("GEGL operation, 12 MP RGBA 8-bit")
    # 16 is the peers' best radius, and 38 the dearest of ours.
    for radius in sorted([16, 38] + run.radii(16, 60, 300)):
        ours = best_ms(run, f"frostbloom:frosted-glass radius={radius}", picture, 5)
        lens = best_ms(run, f"gegl:lens-blur radius={radius}", picture, 1 if radius > 32 else 2)
        gaussian = best_ms(run, f"gegl:gaussian-blur std-dev-x={radius / 2} std-dev-y={radius / 2}",
                           picture, 2)
        run.report.faster(f"r = {radius}", ours, {"lens-blur": lens}, 5)
        run.report.faster(f"r = {radius}", ours, {"gaussian-blur": gaussian}, 2)
    run.report.row("Color Spread", best_ms(run, "frostbloom:color-spread", picture))


SECTIONS = {"gegl": operations}
