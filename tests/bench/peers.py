# SPDX-License-Identifier: GPL-3.0-or-later
"""The same blur in OpenCV, GEGL and SciPy, each with all its threads."""

import math

import cv2
import numpy as np
import scipy.fft
import scipy.signal

from report import best_ms


def disc_kernel(radius):
    reach = math.ceil(radius - 0.5)
    y, x = np.ogrid[-reach:reach + 1, -reach:reach + 1]
    kernel = np.clip(radius + 0.5 - np.hypot(x, y), 0, 1).astype("float32")
    return kernel / kernel.sum()


def grid_kernel(radius, n):
    reach = math.ceil(radius)
    steps = np.arange(-n, n + 1, 2)
    tents = np.clip(1 - abs(radius * steps[:, None] / n - np.arange(-reach, reach + 1)), 0, 1)
    kernel = tents.T @ (steps[:, None] ** 2 + steps ** 2 <= n * n) @ tents
    return (kernel / kernel.sum()).astype("float32")


def opencv_ms(picture, result, kernel):
    return best_ms(lambda: cv2.filter2D(picture, -1, kernel, result, borderType=cv2.BORDER_REFLECT))


def scipy_ms(picture, kernel):
    with scipy.fft.set_workers(-1):
        return best_ms(
            lambda: scipy.signal.fftconvolve(picture, kernel[:, :, None], "same", axes=(0, 1)))


def blur_times(core, picture, result, radius, smoothness=100):
    kernel = disc_kernel(radius) if smoothness == 100 else grid_kernel(radius, smoothness)
    times = {"OpenCV": opencv_ms(picture, result, kernel), "SciPy": scipy_ms(picture, kernel)}
    # Its time grows with the radius, and past this it is far behind the other two.
    if smoothness == 100 and radius <= 130:
        times["lens-blur"] = core.gegl_ms(f"gegl:lens-blur radius={radius}", picture)
    return times
