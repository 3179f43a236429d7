# SPDX-License-Identifier: GPL-3.0-or-later
"""Outlines: how close a matte comes to measured alpha and to a path-traced lens, and what it costs."""

import os
import pathlib

import cv2
import numpy as np

from bridge import padded
from lens_cases import APERTURE, FOCUS, as_bytes, read_scene, through_lens
from report import best_ms


def data_folder():
    folder = os.environ.get("FROSTBLOOM_TEST_DATA")
    return pathlib.Path(folder) if folder else None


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


def hair_photos():
    return [HairPhoto(str(path)[:-len("-photo.png")])
            for path in sorted(data_folder().glob("hair/*-photo.png"))]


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


def closed_form_ms(photos):
    """pymatting on a trimap 6 px either side of the map's edge, if it is installed."""
    try:
        from pymatting import estimate_alpha_cf
    except ImportError:
        return None
    total = 0
    for photo in photos:
        near = (cv2.resize(photo.depth, photo.alpha.shape[::-1]) > 120).astype("uint8")
        disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (13, 13))
        trimap = (cv2.erode(near, disc) + cv2.dilate(near, disc)) / 2
        total += min(best_ms(lambda: estimate_alpha_cf(photo.photo / 255, trimap), 0) for _ in "12")
    return total / len(photos)


def outlines(run):
    report, core = run.report, run.core
    report.section("Outlines")
    if not data_folder():
        print("  skipped: FROSTBLOOM_TEST_DATA names no folder of real pictures")
        return
    photos, fur = hair_photos(), Fur()
    for words, target in ("depth-edges=hard", None), ("", 5.3):
        error = 100 * np.mean([photo.error(core, words) for photo in photos])
        report.row(f"hair, mean alpha error {words}", error, unit="%",
                   goal=f"target {target}" if target else "", margin=target and target / error)
    for case, z, words, target in [("exact map", fur.z, "", 30.1),
                                   ("quarter-size map, hard", fur.small_map, "depth-edges=hard", None),
                                   ("quarter-size map", fur.small_map, "", 28.5)]:
        psnr = fur.psnr(core, z, words)
        report.row(f"fur, {case}", psnr, unit="dB", goal=f"target {target}" if target else "",
                   margin=target and psnr / target)

    hard, matted = (np.mean([best_ms(lambda: photo.render(core, words), 0.2)
                             for photo in photos]) for words in ("depth-edges=hard", ""))
    peer = closed_form_ms(photos)
    if peer:
        report.faster("hair, the time that a matte adds", matted - hard, {"closed form": peer}, 20)
    else:
        report.row("hair, the time that a matte adds", matted - hard, goal="pymatting is absent")


SECTIONS = {"outlines": outlines}
