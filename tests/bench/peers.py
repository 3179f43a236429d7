# SPDX-License-Identifier: GPL-3.0-or-later
"""The same work in OpenCV, SciPy and pymatting, each with all its threads.

Each function gives times by the peer's name and version. Run as a program, this calls one of them
for times(), so that a second Python's newer libraries are timed on the same pixels in the same run.
"""

import json
import math
import pickle
import subprocess
import sys

import cv2
import numpy as np
import scipy.fft
import scipy.signal

from timing import best_ms, once_ms


def named(library, version):
    return f"{library} {'.'.join(version.split('.')[:2])}"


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


def convolution(picture, blurs):
    """filter2D and fftconvolve, for each radius and smoothness."""
    picture, result = picture.copy(), picture.copy()  # on huge pages
    kernels = [disc_kernel(radius) if smoothness == 100 else grid_kernel(radius, smoothness)
               for radius, smoothness in blurs]

    def opencv(kernel):
        cv2.filter2D(picture, -1, kernel, result, borderType=cv2.BORDER_REFLECT)

    def fourier(kernel):
        with scipy.fft.set_workers(-1):
            scipy.signal.fftconvolve(picture, kernel[:, :, None], "same", axes=(0, 1))

    return {name: [best_ms(lambda: blur(kernel)) for kernel in kernels]
            for name, blur in [(named("OpenCV", cv2.__version__), opencv),
                               (named("SciPy", scipy.__version__), fourier)]}


def closed_form(photos, trimaps):
    """The mean time for a photo, if pymatting is installed."""
    try:
        import pymatting
    except ImportError:
        return {}
    pymatting.estimate_alpha_cf(photos[0] / 255, trimaps[0])  # loads its compiled code
    return {named("pymatting", pymatting.__version__): float(np.mean(
        [once_ms(lambda: pymatting.estimate_alpha_cf(photo / 255, trimap))
         for photo, trimap in zip(photos, trimaps)]))}


def times(run, function, *arguments):
    results = function(*arguments)
    if run.second_python:
        results |= json.loads(subprocess.check_output(
            [run.second_python, "-B", __file__, function.__name__], input=pickle.dumps(arguments)))
    return results


if __name__ == "__main__":
    json.dump(globals()[sys.argv[1]](*pickle.load(sys.stdin.buffer)), sys.stdout)
