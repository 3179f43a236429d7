# SPDX-License-Identifier: GPL-3.0-or-later
"""The core on its own: pixels from memory to memory, with nothing kept from one render to the next."""

import cv2
import numpy as np

import features
import peers
import photos
import targets
from bridge import padded
from features import FROST, SPREAD
from report import at_least, at_most
from timing import best_ms

SIZE = (4000, 3000)


class Subject:
    """A picture, and memory for results."""

    def __init__(self, run, size=None, dtype="float32", channels=4, source=None):
        self.core, self.size = run.core, size or run.scaled(*SIZE)
        self.picture = run.core.picture(self.size, dtype, channels, source)
        self.result = padded(self.picture)

    def copy_ms(self):
        return best_ms(lambda: self.core.copy(self.picture, self.result))

    def ms(self, words, depth=None, name=FROST):
        return best_ms(lambda: self.core.render(name, words, self.picture, self.result, depth))


def beside_peers(ms, peer_ms, factor, copy_ms=None):
    """The time, and how many times as fast it is. Or how many times as long as a copy, where that
    target will do and is nearer."""
    faster = at_least(peer_ms / ms, factor)
    if copy_ms and (copies := at_most(ms / copy_ms, targets.NEAR_COPY)).distance < faster.distance:
        return ms, peer_ms / ms, copies
    return ms, faster, None


def blur(run):
    """Detail costs Frostbloom time at middling radii. The peers' times do not depend on the
    picture, so they are taken on the scene alone."""
    noise = np.random.default_rng(run.seed).integers(256, size=(*run.scaled(*SIZE)[::-1], 3),
                                                     dtype="uint8")
    subjects = {"the scene": Subject(run), "white noise": Subject(run, source=noise)}
    if portrait := photos.portrait(run, 12):
        subjects["a portrait"] = Subject(run, source=portrait.pixels)
    scene = subjects["the scene"]
    # 30 is the default, and the target rises at the other three.
    between = (1, 2), (2.5, 6), (11, 22), (38, 54), (80, 130), (160, 300), (700, 2000)
    radii = run.some(sorted([8, 30, 64, 400] + [run.radii(*bounds)[0] for bounds in between]))
    times = peers.times(run, peers.convolution, scene.picture, [(radius, 100) for radius in radii])
    # Its time grows with the radius, and past this it is far behind the others.
    times["GEGL lens-blur"] = [run.core.gegl_ms(f"gegl:lens-blur radius={radius}", scene.picture)
                               if radius <= 100 else None for radius in radii]
    copy_ms = scene.copy_ms()
    run.report.table("Disc blur, 12 MP RGBA float: the peers", *times, "a copy")
    fastest = {}
    for radius, *row in zip(radii, *times.values()):
        run.report.row(f"r = {radius}", *row, copy_ms)
        fastest[radius] = min(filter(None, row))
    for name, subject in subjects.items():
        run.report.table(f"Disc blur, 12 MP RGBA float: {name}", "ms", "× as fast", "× a copy")
        for radius in radii:
            run.report.row(f"r = {radius}", *beside_peers(
                subject.ms(f"radius={radius}"), fastest[radius], targets.disc(radius),
                copy_ms if radius < 8 else None))


def grid(run):
    subject, draw = Subject(run), run.draw("smoothness")
    blurs = run.some(sorted([(radius, 99) for radius in run.radii(1.5, 6, 40, 300)]
                            + [(radius, draw.randint(2, 50)) for radius in run.radii(3, 40, 600)]))
    times, copy_ms = peers.times(run, peers.convolution, subject.picture, blurs), subject.copy_ms()
    run.report.table("Smoothness below 100, 12 MP RGBA float", "fastest peer", "ms", "× as fast",
                     "× a copy")
    for (radius, smoothness), *row in zip(blurs, *times.values()):
        words = f"radius={radius} smoothness={smoothness}"
        run.report.row(words, min(row),
                       *beside_peers(subject.ms(words), min(row), targets.GRID, copy_ms))


def blades(run):
    """A polygon is cheapest if it is symmetric both ways, as a hexagon is at an angle of 0."""
    subject, draw = Subject(run), run.draw("blades")
    depth = run.core.depth(subject.size)
    run.report.table("Blades, 12 MP RGBA float", "round", "ms", "× round")
    blurs = [f"radius={radius}" for radius in run.radii(4, 30, 120, 600)]
    blurs += [f"vary=depth radius={radius}" for radius in run.radii(8, 240)]
    for words in blurs:
        round_ms = subject.ms(words, depth)
        for shape in ("blades=6", "blades=7",
                      f"blades={draw.randint(3, 16)} blade-angle={draw.randint(1, 89)}"):
            ms = subject.ms(f"{words} {shape}", depth)
            run.report.row(f"{words} {shape}", round_ms, ms, at_most(ms / round_ms, targets.BLADES))


def varying(run):
    subject = Subject(run)
    depth = run.core.depth(subject.size)
    farness = padded((1 - depth.min() / depth).astype("float32"))
    noise = padded(np.random.default_rng(run.seed).random(depth.shape, "float32"))
    run.report.table("Radius from a map, 12 MP RGBA float", "GEGL lens-blur", "ms", "× as fast")
    for radius in run.radii(2, 8, 32, 128):
        for name, source, factor in [("the scene's depth", farness, targets.MAP),
                                     ("white noise", noise, targets.NOISY_MAP)]:
            peer = run.core.gegl_ms(f"gegl:lens-blur radius={radius}", subject.picture, source)
            ms = subject.ms(f"vary=map radius={radius}", source)
            run.report.row(f"r = {radius}, {name}", peer, ms, at_least(peer / ms, factor))


def spread(run):
    subject = Subject(run)
    size, copy_ms = subject.size, subject.copy_ms()
    depth, nearness = run.core.depth(size), photos.nearness(run.core, size)

    def sensor(sides):
        holes = np.random.default_rng(run.seed).random((120, 160), "float32")
        millimeters = (1000 * run.core.depth(sides)).clip(0, 60000).astype("uint16")
        return millimeters * (cv2.resize(holes, sides, interpolation=cv2.INTER_CUBIC) > 0.15)

    glow = "noise=25 fade=15 boundary-opacity=80 boundary-style=glow"
    distance, inverse = "depth-type=distance", "depth-type=inverse"
    run.report.table("Color Spread with hard outlines, 12 MP RGBA float", "ms", "× a copy")
    for case, words, source in [
        ("no depth", "", None),
        ("float depth and noise", distance, depth),
        ("float depth, automatic type", "", depth),
        ("float depth, a wide noisy glow", glow, depth),
        ("float depth, that glow with ground noise", f"{glow} noise-space=ground", depth),
        ("float depth, fading over every surface", "fade=500", depth),
        ("float depth, 6000 × 4500", distance, run.core.depth(run.scaled(6000, 4500))),
        ("8-bit RGBA depth", inverse, cv2.cvtColor(nearness, cv2.COLOR_GRAY2RGBA)),
        ("turbo colors", "", cv2.applyColorMap(nearness, cv2.COLORMAP_TURBO)[..., ::-1]),
        ("16-bit with holes", distance, sensor(size)),
        ("16-bit with holes, 640 × 480", distance, sensor((640, 480))),
        ("8-bit, 768 × 576", inverse, photos.nearness(run.core, (768, 576))),
        ("8-bit, 2000 × 1500", inverse, photos.nearness(run.core, run.scaled(2000, 1500))),
    ]:
        ms = subject.ms(f"{words} depth-edges=hard", None if source is None else padded(source), SPREAD)
        run.report.row(case, ms, at_most(ms / copy_ms, targets.SPREAD))


def variants(run):
    """What should cost little: options, denormal values and other precisions. Transparent pixels
    cost more than opaque ones, and so `edge=transparent` more than the other modes."""
    subject, faint = Subject(run), Subject(run)
    faint.picture[..., :3] *= 1e-39
    radii = run.radii(4, 64, 1000)
    options = "edge=wrap", "edge=extend", "edge=transparent", "aspect=0.1", "mix=50"
    run.report.table("Options, 12 MP RGBA float", "plain", *options, "denormals")
    for words in (f"radius={radius}" for radius in radii):
        run.report.row(words, *(subject.ms(f"{words} {option}") for option in ("", *options)),
                       faint.ms(words))

    run.report.table("Precisions, 12 MP", f"radius={radii[1]}", "Color Spread")
    for dtype, channels in [("uint8", 1), ("uint8", 3), ("uint8", 4), ("uint16", 3), ("uint16", 4),
                            ("float16", 4), ("float32", 3), ("float32", 4)]:
        other = Subject(run, None, dtype, channels)
        run.report.row(f"{channels} × {dtype}", other.ms(f"radius={radii[1]}"), other.ms("", None, SPREAD))

    depth = run.core.depth(subject.size)
    blurs = "radius=4", "radius=30", "radius=256", "smoothness=99", "vary=gradient"
    run.report.table("Instruction sets, 12 MP RGBA float", *blurs, "Color Spread")
    for name in "baseline", "avx2":
        if run.core.force_isa(name):
            run.report.row(name, *map(subject.ms, blurs),
                           subject.ms("depth-type=distance", depth, SPREAD))


def sizes(run):
    blurs = [f"radius={radius}" for radius in run.radii(4, 40, 1000)]
    run.report.table("Sizes, RGBA 8-bit: a pixel's time, over that at 24 MP", *blurs)

    def per_pixel(size):
        subject = Subject(run, size, "uint8")
        return np.array([subject.ms(words) for words in blurs]) / size[0] / size[1]

    usual = per_pixel(run.size(24e6))
    for size, limit in [((256, 256), None), (run.size(2e6), None), (run.size(24e6, 600), None),
                        (run.size(24e6, 1 / 600), None), (run.size(240e6), targets.HUGE)]:
        run.report.row("%d × %d" % size, *(at_most(ratio, limit) for ratio in per_pixel(size) / usual))


def each_feature(run):
    def measure(feature, photo):
        return [best_ms(feature.renderer(run.core, photo))]

    features.measure_each(run, "The core, RGBA 8-bit", ["ms"], measure, 12, features.in_the_core(run))
