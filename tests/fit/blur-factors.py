#!/usr/bin/python3
# SPDX-License-Identifier: GPL-3.0-or-later
"""Fits the downsampling factors, sharpening strengths and thresholds of the blur again.

It models a large disc blur: area-weighted tent downsampling, an exact disc, limited sharpening and
bilinear upsampling. The error peaks where detail lines the disc's outline, so it is measured at the
center of radial pictures of full contrast. The model has one opaque channel, round discs, and no
picture edges.

All before the sharpening is linear. So the weights of each low-resolution sum are binned by their
distance from the center, and one matrix product then gives that sum for every picture.
"""

import functools

import numpy as np
import scipy.sparse

# ---- The constants under test, which must be kept as plan.c and refine.c of core/blur have them.

TOLERANCE, VARYING_TOLERANCE = 0.004, 0.01
FINE_STRENGTH, COARSE_STRENGTH, VARYING_STRENGTH = 0.35, 0.24, 0.38
FADE_START, FADE_END = 0.0038, 0.0055  # The error estimates between which the fine level fades in.
PEAK_WEIGHT = 0.2  # The model leaves out that a peak near black counts for more.
ESTIMATE_BAND = (-1.75, 0.75)  # The estimate sums this annulus about the outline, in coarse samples.


def fine_factors(radius):
    """The downsampling factors of the fine level, across and down."""
    if radius <= 100:
        return 1, 1 if radius <= 38 else radius / 52 + 0.48
    return (max(radius / 110 + 0.72, radius / 80),) * 2


# Radii and their coarse factors. Those that are not whole stand for what a small picture makes of them.
COARSE_LEVELS = [(26, 2), (30, 2), (38, 2), (56, 2), (56.5, 3), (57, 2.8), (64, 3), (64, 2.99), (90, 3),
                 (125, 3), (126, 5), (130, 4.8), (210, 5), (211, 7), (220, 6.9), (320, 7)]


def residual_weight(factor):
    return 0.19 if factor == 2 else 0.3 if factor <= 3 else 0.35


def varying_factors(radius):
    return (1, 2) if radius < 64 else (max(2, radius / 44),) * 2


# ---- The pictures

BINS = 32  # A picture is a function of the distance from the center, in this many steps a pixel.
STRENGTHS = np.arange(0, 0.605, 0.01)


def disc(radius_x, radius_y, x, y):
    """The share of an ellipse's area in each pixel of the columns x and the rows y."""
    x, y = np.meshgrid(np.append(x - 0.5, x[-1] + 0.5) / radius_x,
                       np.append(y - 0.5, y[-1] + 0.5) / radius_y)
    width, height = np.minimum(abs(x), 1), np.minimum(abs(y), 1)
    level = np.minimum(width, np.sqrt(1 - height ** 2))

    def under(to):
        return (to * np.sqrt(1 - to ** 2) + np.arcsin(to)) / 2

    corners = np.sign(x * y) * (level * height + under(width) - under(level))
    return np.diff(np.diff(corners, axis=0), axis=1) / np.pi


class Pictures:
    """The worst pictures for a radius, as columns of radial profiles, and their exact blurs."""

    def __init__(self, radius):
        self.radius = radius
        self.reach = int(1.25 * radius) + 16
        self.pixels = np.arange(-self.reach, self.reach + 1)
        self.distance = np.hypot(*np.meshgrid(self.pixels, self.pixels))
        self.bins = np.rint(BINS * self.distance).astype(int)
        self.kernel = disc(radius, radius, self.pixels, self.pixels)

        distance = (np.arange(self.bins.max() + 1) / BINS)[:, None].astype(np.float32)
        inside = radius - distance
        frequency, phase = (a.ravel().astype(np.float32) for a in np.meshgrid(
            np.linspace(0.1, np.pi, 48), np.arange(8) * np.pi / 4))
        rings = np.sin(frequency * inside + phase)
        # Each zone plate has one of the rings' frequencies and phases where the outline passes.
        plates = np.sin(frequency * inside * (radius + distance) / (2 * radius) + phase)
        edges = np.clip(2 * (inside + np.linspace(-2, 2, 17, dtype=np.float32)), -1, 1)
        smooth = np.hstack([rings, plates, edges, -edges])
        self.profiles = 0.5 + 0.5 * np.hstack([smooth, np.sign(rings)])
        self.smooth = slice(smooth.shape[1])  # This leaves out the square-wave rings.
        self.exact = self.weigh(self.bins.ravel(), self.kernel.reshape(1, -1))[0]

    def weigh(self, bins, weights):
        """Each picture's weighted sum of the pixels in `bins`, for each row of `weights`."""
        low, high = bins.min(), bins.max() + 1
        binned = np.array([np.bincount(bins - low, row, high - low) for row in weights], np.float32)
        return (binned @ self.profiles[low:high]).astype(float)


pictures_for = functools.lru_cache(maxsize=3)(Pictures)


# ---- The pipeline


class Axis:
    """The low-resolution samples along one axis. Sample 0 is the last before the center pixel."""

    def __init__(self, pictures, factor, phase):
        # A whole factor allows only some phases, so this takes the closest that a real pixel has.
        positions = (np.arange(256) + 0.5) / factor - 0.5
        position = positions[np.argmin(abs(positions % 1 - phase))]
        self.factor, self.share = factor, position % 1
        last = int(pictures.reach / factor) + 4
        self.samples = np.arange(-last, last + 1)
        self.centers = (self.samples - self.share) * factor
        # Each pixel lies under the tents of three samples at most.
        nearest = np.rint(pictures.pixels / factor + self.share).astype(int) + last
        self.taps = nearest + np.arange(-1, 2)[:, None]
        self.weights = self.tent(pictures.pixels - self.centers[self.taps])

    def tent(self, offset):
        """The tent's area over the pixel at `offset`. A factor of 1 passes pixels unchanged."""
        if self.factor == 1:
            return 1.0 * (abs(offset) < 0.5)
        low, high = (np.clip((offset + side) / self.factor, -1, 1) for side in (-0.5, 0.5))
        return high - high * abs(high) / 2 - low + low * abs(low) / 2


CORNERS = [(0, 0), (1, 0), (0, 1), (1, 1)]
STENCIL = [(i, j) for i in range(-2, 4) for j in range(-2, 4) if i in (0, 1) or j in (0, 1)]
PHASES = [(0, 0), (0.5, 0.5), (0, 0.5), (0.25, 0.25), (0.75, 0.75), (0.25, 0.75)]


def limited(sums, strength):
    """The correction along one axis from five sums in a row, and its limit."""
    far_before, before, _, after, far_after = sums[2] - np.array(sums)
    most = np.minimum(np.maximum(abs(before), abs(far_before)),
                      np.maximum(abs(after), abs(far_after)))
    return np.clip(strength * (before + after), -most, most), most


class Level:
    """The blur of each picture's center, at one pair of factors and one phase of the samples."""

    def __init__(self, pictures, factors, phase):
        self.pictures = pictures
        self.x, self.y = x, y = [Axis(pictures, *pair) for pair in zip(factors, phase)]
        # Away from the outline, the weights are those of the exact disc.
        rows, columns = np.nonzero(abs(pictures.distance - pictures.radius) < 6 * max(factors) + 1)
        low = disc(pictures.radius / x.factor, pictures.radius / y.factor, x.samples, y.samples)
        taps, weights = y.taps[:, rows], y.weights[:, rows]
        exact = pictures.kernel[rows, columns]
        wide = {i: (low[:, np.clip(x.taps - i, 0, len(x.samples) - 1)] * x.weights).sum(1)
                for i in range(-2, 4)}
        excess = [(wide[i].take((taps - j) * len(pictures.pixels) + columns, mode="clip")
                   * weights).sum(0) - exact for i, j in STENCIL]
        sums = pictures.exact + pictures.weigh(pictures.bins[rows, columns], excess)
        self.sums = dict(zip(STENCIL, sums))

    def upsampled(self, sample):
        x, y = self.x.share, self.y.share
        return sum((x if i else 1 - x) * (y if j else 1 - y) * sample(i, j) for i, j in CORNERS)

    def error(self, strength):
        def sharpened(i, j):
            value, steps = self.sums[i, j], range(-2, 3)
            lost, most = limited([self.sums[i, j + k] for k in steps], strength)
            if self.x.factor > 1:
                across, limit = limited([self.sums[i + k, j] for k in steps], strength)
                lost, most = lost + across, np.maximum(most, limit)
            most = np.minimum(most, 0.75 * abs(value))
            return value + np.clip(lost, -most, most)

        return self.upsampled(sharpened) - self.pictures.exact

    def lost_detail(self):
        """The estimate's first term: how far samples are from their middle pixels, along the outline."""
        pictures, x, y = self.pictures, self.x, self.y
        radius = pictures.radius / x.factor
        i, j = np.meshgrid(x.samples, y.samples)

        def annulus(column, row):
            beyond = np.hypot(i - column, j - row) - radius
            return (beyond >= ESTIMATE_BAND[0]) & (beyond < ESTIMATE_BAND[1])

        shares = self.upsampled(annulus) / (np.pi * radius ** 2)
        rows, columns = np.nonzero(shares)
        center_x, center_y = x.centers[columns, None], y.centers[rows, None]
        near = np.arange(-int(x.factor) - 2, int(x.factor) + 3)
        u, v = (np.floor(center + 0.5 + 1e-9).astype(int) + near for center in (center_x, center_y))
        weights = y.tent(v - center_y)[:, :, None] * x.tent(u - center_x)[:, None, :]
        weights[:, len(near) // 2, len(near) // 2] -= 1
        bins = pictures.bins[v[:, :, None] + pictures.reach, u[:, None, :] + pictures.reach]
        samples = np.repeat(np.arange(len(rows)), len(near) ** 2)
        residual = scipy.sparse.csr_matrix((weights.ravel(), (samples, bins.ravel())),
                                           (len(rows), len(pictures.profiles)), np.float32)
        return shares[rows, columns] @ abs(residual @ pictures.profiles)

    def peak(self):
        """Its second term: the size of the Laplacian of the sums."""
        sums = self.sums
        return self.upsampled(lambda i, j: abs(sums[i - 1, j] + sums[i + 1, j] + sums[i, j - 1]
                                               + sums[i, j + 1] - 4 * sums[i, j]))


def levels_of(pictures, factors):
    return [Level(pictures, factors, phase) for phase in PHASES]


def errors_of(levels, strength):
    return np.array([level.error(strength) for level in levels])


# ---- The fits


def largest_factor(pictures, factors, strength, tolerance, chosen):
    """The last factor before the first that fails, in steps of 3% from well below the formula's.

    The error does not grow steadily with the factor, so bisection could step over a failure. A
    whole factor has fewer phases than those near it, so it can pass above the factor found here.
    """
    passed = float("nan")
    factor = max(factors[1] * 1.03 ** -8, 1.01)
    while factor < 1.6 * factors[1]:
        levels = levels_of(pictures, (1 if factors[0] == 1 else factor, factor))
        if abs(errors_of(levels, strength)[:, chosen]).max() > tolerance:
            break
        passed, factor = factor, factor * 1.03
    return passed


def report_factors(title, radii, formula, strength, tolerance, with_square_waves):
    print(f"\n{title}: within {tolerance} at a sharpening strength of {strength}, "
          f"{'with' if with_square_waves else 'without'} square-wave rings")
    print("                downsampling factor   error at the formula's     best sharpening\n"
          "radius   axes    formula    largest     smooth   square-wave   strength     error")
    overall = 0
    for radius in radii:
        pictures, factors = pictures_for(radius), formula(radius)
        chosen = slice(None) if with_square_waves else pictures.smooth
        levels = levels_of(pictures, factors)
        errors = abs(errors_of(levels, strength))
        by_strength = np.array([abs(errors_of(levels, s)[:, chosen]).max() for s in STRENGTHS])
        overall = np.maximum(overall, by_strength)
        largest = largest_factor(pictures, factors, strength, tolerance, chosen)
        print(f"{radius:6g}{'rows' if factors[0] == 1 else 'both':>7}{factors[1]:11.2f}"
              f"{largest:11.2f}{errors[:, pictures.smooth].max():11.4f}"
              f"{errors[:, pictures.smooth.stop:].max():14.4f}"
              f"{STRENGTHS[by_strength.argmin()]:11.2f}{by_strength.min():10.4f}", flush=True)
    print(f"The best single strength is {STRENGTHS[overall.argmin()]:.2f}, "
          f"with an error of {overall.min():.4f}.")


def blended_error(coarse, fine, estimate):
    """The largest error of the blend at any contrast, to which all three are near proportional."""
    contrast = np.linspace(0.02, 1, 99)[:, None, None]
    share = np.clip((contrast * estimate - FADE_START) / (FADE_END - FADE_START), 0, 1)
    return abs(contrast * (coarse + share * (fine - coarse))).max()


def least_residual_weight(errors, lost, peaks):
    """With this, the estimate is no less than any error that it has to catch."""
    return ((abs(errors) - peaks) / np.maximum(lost, 1e-9))[abs(errors) > TOLERANCE].max(initial=0)


def report_coarse():
    peak_weights = 0, 0.1, 0.2, 0.3
    print(f"\nCoarse level: a sharpening strength of {COARSE_STRENGTH}, and the fine level from an "
          f"error estimate of {FADE_START} to {FADE_END}")
    print("                        residual's weight; least at a peak's of     error of the blend\n"
          "radius  factor   error    used" + "".join(f"{weight:8}" for weight in peak_weights)
          + "    smooth  square-wave")
    for radius, factor in COARSE_LEVELS:
        pictures = pictures_for(radius)
        smooth, square = pictures.smooth, slice(pictures.smooth.stop, None)
        levels = levels_of(pictures, (factor, factor))
        coarse = errors_of(levels, COARSE_STRENGTH)
        factors = fine_factors(radius)
        fine = 0 * coarse if factors == (1, 1) else errors_of(levels_of(pictures, factors), FINE_STRENGTH)
        lost = np.array([level.lost_detail() for level in levels])
        peaks = np.array([level.peak() for level in levels])
        used = residual_weight(factor)
        estimates = used * lost + PEAK_WEIGHT * peaks
        least = [least_residual_weight(coarse[:, smooth], lost[:, smooth], weight * peaks[:, smooth])
                 for weight in peak_weights]
        # Any phase of the fine level can meet any of the coarse level.
        blends = [max(blended_error(coarse[:, k], one[k], estimates[:, k]) for one in fine)
                  for k in (smooth, square)]
        print(f"{radius:6g}{factor:8.2f}{abs(coarse[:, smooth]).max():8.4f}{used:8.2f}"
              + "".join(f"{weight:8.2f}" for weight in least)
              + f"{blends[0]:10.4f}{blends[1]:13.4f}", flush=True)


def main():
    report_factors("Fine level", (40, 56, 80, 100, 101, 104.8, 120, 160, 240, 320), fine_factors,
                   FINE_STRENGTH, TOLERANCE, False)
    report_factors("Varying blur", (32, 48, 64, 90, 134, 200), varying_factors,
                   VARYING_STRENGTH, VARYING_TOLERANCE, True)
    report_coarse()


if __name__ == "__main__":
    main()
