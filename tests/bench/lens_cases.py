# SPDX-License-Identifier: GPL-3.0-or-later
"""How close lamps come to a path-traced lens."""

import cv2
import numpy as np
import OpenImageIO

from accuracy import levels
from bridge import padded
from photos import real_pictures
from report import at_least

# The scenes' lens is 50 mm at f/0.8, and blurs by APERTURE · |1/FOCUS − 1/z| pixels.
APERTURE, FOCUS = 41.67, 1.9


def read_scene(path):
    """Linear light and z, from Blender's multilayer EXR."""
    image = OpenImageIO.ImageBuf(str(path))
    pixels, names = image.get_pixels(OpenImageIO.FLOAT), image.spec().channelnames

    def channel(ending):
        return pixels[..., next(i for i, name in enumerate(names) if name.endswith(ending))]

    return np.dstack([channel(f"Combined.{c}") for c in "RGB"]), channel("Depth.Z")


def as_bytes(linear):
    return np.round(levels(np.clip(linear, 0, 1))).astype("uint8")


def through_lens(core, picture, z, words):
    """8-bit sRGB."""
    radius = APERTURE * abs(1 / FOCUS - 1 / z).max()
    result = padded(picture)
    core.render("frosted-glass", f"vary=depth depth-type=distance focus-z={FOCUS} focus-range=0 "
                f"radius={radius} {words}", padded(picture), result, padded(z))
    return result if result.dtype == "uint8" else as_bytes(result)


def smoothed_psnr(ours, truth):
    """Smoothing the difference discounts the path tracer's noise."""
    difference = cv2.GaussianBlur(ours.astype(float) - truth, (0, 0), 1.5)[24:-24, 24:-24]
    return 10 * np.log10(255 ** 2 / np.mean(difference ** 2))


def lights(run):
    folder = real_pictures() / "lens"
    run.report.table("Lamps against a path-traced lens", "smoothed PSNR, dB")
    light, z = read_scene(folder / "lights-sharp.exr")
    truth = cv2.imread(str(folder / "lights-lens.png"))[..., ::-1]
    for case, picture, highlights, target in [
        ("float", light, 0, 39.25),
        ("float, highlights=70", light, 70, 39.25),
        ("8-bit", as_bytes(light), 0, None),
        ("8-bit, highlights=50", as_bytes(light), 50, None),
        ("8-bit, highlights=70", as_bytes(light), 70, 32),
    ]:
        psnr = smoothed_psnr(through_lens(run.core, picture, z, f"highlights={highlights}"), truth)
        run.report.row(case, at_least(psnr, target))
