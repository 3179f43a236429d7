# SPDX-License-Identifier: GPL-3.0-or-later
"""The photos that features are timed on: 8-bit pixels, and a phone's depth map in a file."""

import functools
import os
import pathlib

import cv2
import numpy as np

from bridge import padded
from report import Skipped


def data_folder():
    folder = os.environ.get("FROSTBLOOM_TEST_DATA")
    return pathlib.Path(folder) if folder else None


def real_pictures():
    """For a section that cannot do without them."""
    if not data_folder():
        raise Skipped("FROSTBLOOM_TEST_DATA names no folder of real pictures.")
    return data_folder()


class Photo:
    """`pixels` are RGB or gray. Targets are for the `large` photos."""

    def __init__(self, pixels, map_file=None, title="", large=False):
        self.pixels, self.map_file, self.title, self.large = pixels, map_file, title, large
        self.size = pixels.shape[1::-1]

    def megabytes(self, bytes_per_pixel):
        return self.size[0] * self.size[1] * bytes_per_pixel / 1e6

    @functools.cached_property
    def rgba(self):
        return padded(cv2.cvtColor(self.pixels, cv2.COLOR_RGB2RGBA))

    @functools.cached_property
    def result(self):
        return padded(self.rgba)

    def save(self, path):
        """A TIFF is not compressed, so that GIMP opens it quickly."""
        stored = cv2.cvtColor(self.pixels, cv2.COLOR_RGB2BGR) if self.pixels.ndim == 3 else self.pixels
        cv2.imwrite(str(path), stored, [cv2.IMWRITE_TIFF_COMPRESSION, 1, cv2.IMWRITE_JPEG_QUALITY, 92])
        return path


def nearness(core, size):
    """The scene's depth, as a phone or a model stores it."""
    return (255 / core.depth(size)).clip(0, 255).astype("uint8")


def scene(run, megapixels, aspect=1.5):
    """The ray-traced scene, which has far more outlines than a portrait. Its shape, its grain and
    the lamps that clip in it are drawn from the seed."""
    width, height = size = run.size(megapixels * 1e6, aspect)
    draw = np.random.default_rng(run.seed)
    grain = np.tile(draw.integers(5, size=(509, 509, 3), dtype="uint8"),
                    (height // 509 + 1, width // 509 + 1, 1))[:height, :width]
    rgb = cv2.add(cv2.resize(run.core.scene[0], size), grain)
    for x, y, radius in draw.random((200, 3)) * (width, height, width / 300):
        cv2.circle(rgb, (int(x), int(y)), int(radius), (255, 255, 255), -1)
    map_width = min(768, max(width // 4, 128))
    map_file = run.folder / f"map-{megapixels}.pgm"
    cv2.imwrite(str(map_file), nearness(run.core, (map_width, round(map_width * height / width))))
    return Photo(rgb, map_file, f"the scene, {megapixels} MP", megapixels >= 12)


def portrait(run, megapixels):
    """An iPhone's portrait of a pug, with the map inside its file. None without the real pictures."""
    if not data_folder():
        return None
    bgr = cv2.imread(str(data_folder() / "iphone-pug/colour.jpg"))
    scale = run.scale * (megapixels * 1e6 / bgr[..., 0].size) ** 0.5
    rgb = cv2.cvtColor(cv2.resize(bgr, None, fx=scale, fy=scale), cv2.COLOR_BGR2RGB)
    return Photo(rgb, data_folder() / "phones/iphone.heic", f"a portrait, {megapixels} MP", True)
