# SPDX-License-Identifier: GPL-3.0-or-later
"""Outlines: how close a matte comes to measured alpha and to a path-traced lens, and what it costs."""

import cv2
import numpy as np

import peers
import targets
from bridge import padded
from lens_cases import APERTURE, FOCUS, as_bytes, read_scene, through_lens
from photos import data_folder, real_pictures
from report import at_least, at_most
from timing import best_ms


class HairPhoto:
    """A photo with measured alpha, and a map of a quarter of its size that lacks the thin hair."""

    def __init__(self, stem):
        self.photo = padded(cv2.imread(f"{stem}-photo.png")[..., ::-1])
        self.depth, alpha, band = (cv2.imread(f"{stem}-{part}.png", cv2.IMREAD_GRAYSCALE)
                                   for part in ("depth", "alpha", "band"))
        self.alpha, self.band = alpha / 255, band > 127
        self.mask = padded(np.zeros(alpha.shape, "float32"))
        inside = cv2.distanceTransform((self.depth > 190).astype("uint8"), cv2.DIST_L2, 3)
        y, x = (np.array(np.unravel_index(inside.argmax(), inside.shape)) + 0.5) / inside.shape * 100
        self.words = ("output=mask depth-type=inverse far=100 fov=20 units=scene radius=2 fade=0 "
                      f"noise=0 depth-fit=stretch center-x={x} center-y={y}")

    def render(self, core, words=""):
        core.render("color-spread", f"{self.words} {words}", self.photo, self.mask, padded(self.depth))

    def error(self, core, words=""):
        self.render(core, words)
        return abs(self.mask[self.band] - self.alpha[self.band]).mean()

    def trimap(self):
        """Unknown for 6 px either side of the map's edge."""
        near = (cv2.resize(self.depth, self.alpha.shape[::-1]) > 120).astype("uint8")
        disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (13, 13))
        return (cv2.erode(near, disc) + cv2.dilate(near, disc)) / 2


def hair_photos():
    return [HairPhoto(str(path)[:-len("-photo.png")])
            for path in sorted(real_pictures().glob("hair/*-photo.png"))]


class Fur:
    """A furry ball, sharp and through a lens. Outlines are within 6 px of a 3 px jump in the blur."""

    def __init__(self):
        light, self.z = read_scene(data_folder() / "lens/fur-sharp.exr")
        self.photo = as_bytes(light)
        self.truth = cv2.imread(str(data_folder() / "lens/fur-lens.png"))[..., ::-1]
        self.small_map = 1 / cv2.resize(1 / self.z, None, fx=0.25, fy=0.25,
                                        interpolation=cv2.INTER_AREA)
        radius = APERTURE * abs(1 / FOCUS - 1 / self.z)
        square = np.ones((3, 3), "uint8")
        level = cv2.dilate(radius, square) - cv2.erode(radius, square) <= 3
        self.outlines = cv2.distanceTransform(level.astype("uint8"), cv2.DIST_L2, 5) <= 6
        self.outlines[:24] = self.outlines[-24:] = self.outlines[:, :24] = self.outlines[:, -24:] = 0

    def psnr(self, core, z, words=""):
        errors = through_lens(core, self.photo, z, words)[self.outlines].astype(float)
        return 10 * np.log10(255 ** 2 / np.mean((errors - self.truth[self.outlines]) ** 2))


def outlines(run):
    report, core, photos, fur = run.report, run.core, hair_photos(), Fur()
    hard = "depth-edges=hard"
    report.table("Outlines, from maps of a quarter the size", "hard", "matte", "exact map")
    errors = [100 * np.mean([photo.error(core, words) for photo in photos]) for words in (hard, "")]
    report.row("hair: mean error of alpha, %", errors[0], at_most(errors[1], 5.3))
    report.row("fur through a lens: PSNR, dB", fur.psnr(core, fur.small_map, hard),
               at_least(fur.psnr(core, fur.small_map), 28.5), at_least(fur.psnr(core, fur.z), 30.1))

    photos = run.some(photos)
    added = np.mean([best_ms(lambda: photo.render(core)) - best_ms(lambda: photo.render(core, hard))
                     for photo in photos])
    times = peers.times(run, peers.closed_form, [photo.photo for photo in photos],
                        [photo.trimap() for photo in photos])
    report.table("Matting those photos of hair", "ms", *times, "× as fast")
    report.row("the time that a matte adds", added, *times.values(),
               at_least(min(times.values()) / added, targets.MATTE) if times else "pymatting is absent")
