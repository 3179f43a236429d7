#!/usr/bin/python3
# SPDX-License-Identifier: GPL-3.0-or-later
"""Usage: matte-constants.py BUILD [ROUNDS]

Fits fb_matte_constants (core/matte/alpha.c) by coordinate descent, through the benchmark's bridge.
FROSTBLOOM_TEST_DATA names the real pictures.

The loss is the alpha error on five of the photos of hair, both with their own maps and as a
phone would give them, as JPEGs with blurred and bent maps and a sharp, busy background, plus the error of a path-traced furry ball in depth of
field. The other four photos are held out, and only reported."""

import ctypes
import itertools
import pathlib
import re
import sys

import cv2
import numpy as np

TESTS = pathlib.Path(__file__).resolve().parent.parent
sys.path.insert(0, str(TESTS / "bench"))
from bridge import Core  # noqa: E402
from outline_cases import Fur, data_folder, hair_photos  # noqa: E402

# These are stepped by adding, and the others by multiplying.
ADDED = {"shift": 0.3, "linearity": 0.5, "far_weight": 0.25}
LIMITS = {"linearity": (0, 1), "far_weight": (0.1, 0.9), "snap": (0.008, 0.1), "falloff": (0.005, 0.3), "chroma_noise": (5e-5, 1),
          "busy": (0.01, 0.022),  # any more, and the scene's pond leaves specks around the lotus
          "inward": (0.1, 0.75),  # any more, and dark lines inside a subject show in its mask
          "uncertainty": (0.3, 2)}  # any less, and an outline without contrast shows the texels


def as_from_phone(hair, background):
    alpha = hair.alpha[..., None].astype("float32")
    light, solid = (hair.photo / np.float32(255)) ** 2.2, alpha ** 8 + 1e-6
    inside = cv2.GaussianBlur(light * solid, (0, 0), 8) / cv2.GaussianBlur(solid, (0, 0), 8)[..., None]
    behind = cv2.resize(cv2.imread(str(background))[..., ::-1], alpha.shape[1::-1],
                        interpolation=cv2.INTER_AREA) / 255
    mixed = alpha * (alpha * light + (1 - alpha) * inside) + (1 - alpha) * behind ** 2.2
    hair.photo[:] = 255 * mixed ** (1 / 2.2) + 0.5
    _, jpeg = cv2.imencode(".jpg", hair.photo[..., ::-1], [cv2.IMWRITE_JPEG_QUALITY, 88])
    hair.photo[:] = cv2.imdecode(jpeg, cv2.IMREAD_COLOR)[..., ::-1]
    depth = hair.depth
    draw = np.random.RandomState(1)
    y, x = np.indices(depth.shape, "float32")
    dx, dy = (cv2.resize(draw.randn(16, 16).astype("float32"), depth.shape[::-1],
                         interpolation=cv2.INTER_CUBIC) for _ in range(2))
    hair.depth = cv2.remap(cv2.GaussianBlur(depth, (0, 0), 1), x + dx, y + dy, cv2.INTER_LINEAR,
                           borderMode=cv2.BORDER_REPLICATE)
    return hair


def speckled_error(core, hair):
    """A speck of sharp background, away from the subject, shows more than a lost hair does."""
    error = hair.error(core)
    return error + abs(hair.mask - hair.alpha)[~hair.band].sum() / hair.band.sum()


def main():
    core = Core(pathlib.Path(sys.argv[1]))
    header = (TESTS.parent / "core/matte/private.h").read_text()
    fields = header[:header.index("} FbMatteConstants")].split("typedef struct")[1]
    names = [name for line in re.findall(r"float ([^;]*);", fields) for name in line.split(", ")]
    values = (ctypes.c_float * len(names)).in_dll(core.library, "fb_matte_constants")
    backgrounds = itertools.cycle(sorted(data_folder().glob("estimated/*.jpg")))
    photos = list(zip(hair_photos(), map(as_from_phone, hair_photos(), backgrounds)))
    fur = Fur()

    def measure(some):
        return tuple(np.mean([(given.error(core), speckled_error(core, phone)) for given, phone in some], 0))

    def loss():
        own, misplaced = measure(photos[::2])
        return own + misplaced / 3 + 2 * 10 ** (-fur.psnr(core, fur.small_map) / 20)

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
        print("As given, and as from a phone: fitted %.4f %.4f," % measure(photos[::2]),
              "held out %.4f %.4f." % measure(photos[1::2]),
              f"Fur {fur.psnr(core, fur.small_map):.2f} dB.", flush=True)


if __name__ == "__main__":
    main()
