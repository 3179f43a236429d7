# SPDX-License-Identifier: GPL-3.0-or-later
"""What large radii give up for speed: every pixel against the disc in double precision."""

import numpy as np
import scipy.fft
import scipy.signal

from bridge import padded
from report import at_most


def exact_kernel(radius):
    reach = int(radius) + 1
    x, y = np.meshgrid(*[(np.arange(-reach, reach + 2) - 0.5) / radius] * 2)
    width, height = np.minimum(abs(x), 1), np.minimum(abs(y), 1)
    level = np.minimum(width, np.sqrt(1 - height ** 2))

    def under(to):
        return (to * np.sqrt(1 - to ** 2) + np.arcsin(to)) / 2

    corners = np.sign(x * y) * (level * height + under(width) - under(level))
    return np.diff(np.diff(corners, axis=0), axis=1) / np.pi


def exact_blur(picture, kernel):
    with scipy.fft.set_workers(-1):
        return scipy.signal.fftconvolve(np.pad(picture, len(kernel) // 2, "symmetric"), kernel, "valid")


def levels(linear):
    return 255 * np.where(linear < 0.0031308, 12.92 * linear,
                          1.055 * np.maximum(linear, 1e-9) ** (1 / 2.4) - 0.055)


def pictures(run, radius):
    yield "the scene", run.core.picture((900, 600), "float32", 1)
    side = int(3 * radius)
    y, x = np.mgrid[:side, :side] - side // 2
    yield "white shapes on black", np.maximum(abs(x), abs(y)) < 0.4 * radius
    yield "white shapes on black", np.hypot(x, y) < 0.9 * radius
    yield "white shapes on black", np.cos(np.pi * (x + side // 2) ** 2 / side / 2) > 0
    for disc in np.hypot(x, y) < radius, np.hypot(x, y) >= radius:
        yield "a white or black disc of the blur's own radius", disc
    # Faint ones are left to coarse cells, and strong ones are not.
    depth = radius - np.hypot(x, y)
    for contrast in 0.2, 0.3, 0.45, 0.7:
        yield "faint discs and rings of that radius", contrast * np.clip(depth + 0.5, 0, 1)
        for frequency in 0.35, 0.8:
            yield "faint discs and rings of that radius", contrast * (1 + np.sin(frequency * depth)) / 2
    for frequency in 1.2, 1.7, 2.2, 2.7:
        yield "rings of full contrast around it", (1 + np.sin(frequency * depth)) / 2
        yield "square-wave rings around it", np.sin(frequency * depth) > 0
    for side in 96, 128, 200, 256, 384, 512, 768, 1024:
        y, x = np.mgrid[:side, :side] - side / 2
        yield "zone plates", 0.5 + 0.5 * np.cos(np.pi * (x * x + y * y) / side)


def accuracy(run):
    worst = {}
    for radius in run.some(run.radii(*np.geomspace(26, 400, 25))):
        kernel = exact_kernel(radius)
        for kind, picture in pictures(run, radius):
            if radius <= 56:  # only a large picture is refined at such a radius
                picture = np.pad(picture, [(0, max(1024 - side, 0)) for side in picture.shape], "symmetric")
            picture = padded(picture.astype("float32"))
            ours, exact = padded(picture), exact_blur(picture.astype(float), kernel)
            run.core.render("frosted-glass", f"radius={radius}", picture, ours)
            figures = abs(ours - exact).max(), np.sqrt(np.mean((levels(ours) - levels(exact)) ** 2))
            worst[kind] = np.maximum(worst.get(kind, 0), figures)
    run.report.table("Error against the true disc, over 24 radii from 26 to 400",
                     "largest, ‰", "RMS, levels")
    for kind, (largest, rms) in worst.items():
        run.report.row(kind, at_most(1000 * largest, 4), at_most(rms, 0.5))
