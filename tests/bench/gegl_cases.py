# SPDX-License-Identifier: GPL-3.0-or-later
"""The GEGL operations, from one buffer to another, beside GEGL's own in the same graph."""

import ctypes

import features
import photos
import targets
from report import at_least
from timing import best_of


def properties(core, feature, photo):
    """An operation has no presets, and casts no shadow."""
    words = feature.words_for(photo)
    for name, look in core.presets(feature.filter).items():
        words = f" {words} ".replace(f" preset={name} ", f" {look} ")
    return " ".join(word for word in words.split() if not word.startswith("shadow"))


def operations(run):
    ctypes.CDLL("libgegl-0.4.so.0").gegl_load_module_directory(bytes(run.build / "plug-in/gegl"))

    def best_ms(chain, photo):
        return best_of(lambda: run.core.gegl_ms(chain, photo.rgba))

    def measure(feature, photo):
        return [best_ms(f"frostbloom:{feature.filter} {properties(run.core, feature, photo)}", photo)]

    run.report.table("The GEGL operation beside GEGL's own, 12 MP RGBA 8-bit", "ms", "lens-blur",
                     "× lens-blur", "gaussian-blur", "× gaussian-blur")
    scene = photos.scene(run, 12)
    for operation in "frostbloom:frosted-glass", "gegl:lens-blur", "gegl:gaussian-blur":
        run.core.gegl_ms(operation, scene.rgba[:8])  # babl chooses its conversions on first use
    # The targets hold from 16, which is lens-blur's best radius.
    for radius in sorted([16, 30] + run.radii(30, 64, 200)):
        ms = best_ms(f"frostbloom:frosted-glass radius={radius}", scene)
        lens = best_ms(f"gegl:lens-blur radius={radius}", scene)
        gaussian = best_ms(f"gegl:gaussian-blur std-dev-x={radius / 2} std-dev-y={radius / 2}", scene)
        run.report.row(f"r = {radius}", ms, lens, at_least(lens / ms, targets.LENS_BLUR), gaussian,
                       at_least(gaussian / ms, targets.GAUSSIAN_BLUR))
    features.measure_each(run, "The GEGL operations, RGBA 8-bit", ["ms"], measure, 12,
                          features.without_host(run), sample=12)
