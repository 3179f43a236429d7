#!/usr/bin/python3
# SPDX-License-Identifier: GPL-3.0-or-later
"""Usage: matte-constants.py BUILD [ROUNDS]

Fits fb_matte_constants (core/matte/alpha.c) by coordinate descent, through the benchmark's bridge.
FROSTBLOOM_TEST_DATA names the real pictures.

The loss is the alpha error on five of the photos of hair, both with their own maps and with maps
that are blurred and bent as a phone's are, plus the error of a path-traced furry ball in depth of
field. The other four photos are held out, and only reported."""

import ctypes
import pathlib
import re
import sys

import cv2
import numpy as np

TESTS = pathlib.Path(__file__).resolve().parent.parent
sys.path.insert(0, str(TESTS / "bench"))
from bridge import Core  # noqa: E402
from outline_cases import Fur, hair_photos  # noqa: E402

# These are stepped by adding, and the others by multiplying.
ADDED = {"shift": 0.3, "linearity": 0.5, "far_weight": 0.25}
LIMITS = {"linearity": (0, 1), "far_weight": (0.1, 0.9), "snap": (0.008, 0.1), "falloff": (0.005, 0.3)}


def bent(depth):
    draw = np.random.RandomState(1)
    y, x = np.indices(depth.shape, "float32")
    dx, dy = (cv2.resize(draw.randn(16, 16).astype("float32"), depth.shape[::-1],
                         interpolation=cv2.INTER_CUBIC) for _ in range(2))
    return cv2.remap(cv2.GaussianBlur(depth, (0, 0), 1), x + dx, y + dy, cv2.INTER_LINEAR,
                     borderMode=cv2.BORDER_REPLICATE)


def main():
    core = Core(pathlib.Path(sys.argv[1]))
    header = (TESTS.parent / "core/matte/private.h").read_text()
    fields = header[:header.index("} FbMatteConstants")].split("typedef struct")[1]
    names = [name for line in re.findall(r"float ([^;]*);", fields) for name in line.split(", ")]
    values = (ctypes.c_float * len(names)).in_dll(core.library, "fb_matte_constants")
    photos, fur = hair_photos(), Fur()

    def measure(some):
        return (np.mean([photo.error(core, photo.depth) for photo in some]),
                np.mean([photo.error(core, bent(photo.depth)) for photo in some]))

    def loss():
        own, misplaced = measure(photos[::2])
        return own + misplaced / 2 + 1.2 * 10 ** (-fur.psnr(core, fur.small_map) / 20)

    best = loss()
    for size in 0.7 ** np.arange(int(sys.argv[2]) if len(sys.argv) > 2 else 3):
        for i, name in enumerate(names):
            for step in size, -size:
                improved = False
                while True:
                    old = values[i]
                    new = old + step * ADDED[name] if name in ADDED else old * 2 ** step
                    values[i] = np.clip(new, *LIMITS.get(name, (-np.inf, np.inf)))
                    tried = loss()
                    if tried > best - 3e-5:
                        values[i] = old
                        break
                    best, improved = tried, True
                if improved:
                    break
        print(", ".join(f".{name} = {value:.2g}F" for name, value in zip(names, values)))
        print("Own and bent maps: fitted %.4f %.4f," % measure(photos[::2]),
              "held out %.4f %.4f." % measure(photos[1::2]),
              f"Fur {fur.psnr(core, fur.small_map):.2f} dB.", flush=True)


if __name__ == "__main__":
    main()
