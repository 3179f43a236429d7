# SPDX-License-Identifier: GPL-3.0-or-later
"""The core on its own: pixels from memory to memory."""

import random

import cv2
import numpy as np

import peers
from bridge import padded
from report import best_ms

SIZE = (4000, 3000)


class Subject:
    """A picture, and memory for results."""

    def __init__(self, run, size=SIZE, dtype="float32", channels=4, source=None):
        self.core = run.core
        self.picture = run.core.picture(size, dtype, channels, source)
        self.result = padded(self.picture)
        self.copy_ms = best_ms(lambda: self.core.copy(self.picture, self.result))

    def ms(self, name, words, depth=None):
        return best_ms(lambda: self.core.render(name, words, self.picture, self.result, depth))

    def frost_ms(self, words, depth=None):
        return self.ms("frosted-glass", words, depth)

    def peers(self, radius, smoothness=100):
        return peers.blur_times(self.core, self.picture, self.result, radius, smoothness)


def blur(run):
    subject = Subject(run)
    run.report.section(f"Disc blur, 12 MP RGBA float (a copy takes {subject.copy_ms:.1f} ms)")
    curves = {}
    # The method changes after 38, 56, 100 and 240, and the target at 64.
    for radius in sorted([16, 38, 56, 64, 100, 241]
                         + run.radii(1, 2, 3.5, 8, 16, 100, 240, 500, 2000)):
        times, ours = subject.peers(radius), subject.frost_ms(f"radius={radius}")
        factor = 2 if radius < 8 else 6 if radius < 64 else 20
        run.report.faster(f"r = {radius}", ours, times, factor,
                          subject.copy_ms if radius < 8 else None)
        for name, ms in {"Frostbloom": ours, **times}.items():
            curves.setdefault(name, []).append((radius, ms))
    if run.plot:
        draw_plot(curves, subject.copy_ms, run.plot)


def draw_plot(curves, copy_ms, path):
    import matplotlib.figure  # slow to load, and seldom wanted
    figure = matplotlib.figure.Figure(figsize=(7.5, 4), layout="constrained")
    axes = figure.subplots()
    for name, points in curves.items():
        axes.loglog(*zip(*points), ".-", label=name, linewidth=2.5 if name == "Frostbloom" else 1.2)
    axes.axhline(copy_ms, color="gray", linestyle=":", label="copying the pixels")
    axes.set(xlabel="Radius in pixels", ylabel="Milliseconds for 12 MP RGBA float")
    for axis in axes.xaxis, axes.yaxis:
        axis.set_major_formatter("{x:g}")
    axes.grid(alpha=0.3)
    axes.legend(ncols=2)
    figure.savefig(path, dpi=110)


def pictures(run):
    """From 56 to 240 px, detail costs time. The peers' does not depend on it."""
    sources = {"the scene": None,
               "white noise": np.random.default_rng(run.seed).integers(256, size=(3000, 4000, 3),
                                                                       dtype="uint8")}
    if run.photo:
        sources["the photograph"] = cv2.cvtColor(cv2.imread(run.photo), cv2.COLOR_BGR2RGB)
    subjects = {name: Subject(run, source=source) for name, source in sources.items()}
    run.report.section("Disc blur of other pictures, 12 MP RGBA float")
    for radius in [64] + run.radii(64, 100, 160, 240):
        times = subjects["the scene"].peers(radius)
        for name, subject in subjects.items():
            run.report.faster(f"r = {radius}, {name}", subject.frost_ms(f"radius={radius}"), times, 20)


def grid(run):
    subject = Subject(run)
    run.report.section("Smoothness below 100, 12 MP RGBA float")
    draw = random.Random(run.seed)
    for radius in run.radii(1.5, 6, 40, 200, 1000):
        for smoothness in draw.randint(2, 50), 99:
            run.report.faster(f"r = {radius}, smoothness {smoothness}",
                              subject.frost_ms(f"radius={radius} smoothness={smoothness}"),
                              subject.peers(radius, smoothness), 3, subject.copy_ms)


def spread(run):
    subject = Subject(run)
    run.report.section("Color Spread, 12 MP RGBA float")
    depth = run.core.depth(SIZE)
    glow = "noise=25 fade=15 boundary-opacity=80 boundary-style=glow"
    for case, words, source in [
        ("no depth", "", None),
        ("float depth and noise", "depth-type=distance", depth),
        ("the same, auto type", "", depth),
        ("the same, wide noisy glow", glow, depth),
        ("the same, ground noise", f"{glow} noise-space=ground", depth),
        ("the same, fading over every surface", "fade=500", depth),
    ]:
        run.report.within(case, subject.ms("color-spread", words, source), "copy", subject.copy_ms, 3)


def depth_maps(run):
    subject = Subject(run)
    run.report.section("Color Spread with depth that needs preparing, 12 MP RGBA float")

    def nearness(size):
        return (255 / run.core.depth(size)).clip(0, 255).astype("uint8")

    def sensor(size):
        holes = np.random.default_rng(run.seed).random((120, 160), "float32")
        millimeters = (1000 * run.core.depth(size)).clip(0, 60000).astype("uint16")
        return millimeters * (cv2.resize(holes, size, interpolation=cv2.INTER_CUBIC) > 0.15)

    for case, words, source in [
        ("8-bit RGBA", "depth-type=inverse", cv2.cvtColor(nearness(SIZE), cv2.COLOR_GRAY2RGBA)),
        ("turbo colors", "", cv2.applyColorMap(nearness(SIZE), cv2.COLORMAP_TURBO)[..., ::-1]),
        ("16-bit with holes", "depth-type=distance", sensor(SIZE)),
        ("the same, 640 × 480", "depth-type=distance", sensor((640, 480))),
        ("8-bit 768 × 576", "depth-type=inverse", nearness((768, 576))),
        ("8-bit 2000 × 1500", "depth-type=inverse", nearness((2000, 1500))),
        ("float 6000 × 4500", "depth-type=distance", run.core.depth((6000, 4500))),
    ]:
        run.report.within(case, subject.ms("color-spread", words, padded(source)), "copy",
                          subject.copy_ms, 3)


def varying(run):
    subject = Subject(run)
    run.report.section("Radius from a map, 12 MP RGBA float")
    depth = run.core.depth(SIZE)
    farness = padded((1 - depth.min() / depth).astype("float32"))
    noise = padded(np.random.default_rng(run.seed).random(depth.shape, "float32"))
    for radius in run.radii(2, 8, 32, 128):
        for name, source in ("", farness), (", white noise", noise):
            peer = run.core.gegl_ms(f"gegl:lens-blur radius={radius}", subject.picture, source)
            run.report.faster(f"r = {radius}{name}",
                              subject.frost_ms(f"vary=map radius={radius}", source),
                              {"lens-blur": peer}, 5)
    for radius in run.radii(8, 64, 1000):
        for mode in "gradient", "depth":
            run.report.row(f"vary={mode}, r = {radius}",
                           subject.frost_ms(f"vary={mode} radius={radius}", depth))


def options(run):
    subject = Subject(run)
    run.report.section("Edge modes, aspect and mix, 12 MP RGBA float")
    for radius in run.radii(4, 64, 1000):
        plain = {"plain": subject.frost_ms(f"radius={radius}")}
        for words in "edge=wrap", "edge=extend", "edge=transparent", "aspect=0.1", "mix=50":
            run.report.row(f"r = {radius}, {words}", subject.frost_ms(f"radius={radius} {words}"),
                           plain)


def formats(run):
    radius, = run.radii(64, 1000)
    run.report.section(f"Precisions, 12 MP, r = {radius}")
    for dtype, channels in [("uint8", 1), ("uint8", 3), ("uint8", 4), ("uint16", 3), ("uint16", 4),
                            ("float16", 4), ("float32", 3), ("float32", 4)]:
        subject = Subject(run, SIZE, dtype, channels)
        run.report.row(f"{channels} × {dtype}", subject.frost_ms(f"radius={radius}"),
                       {"Color Spread": subject.ms("color-spread", "")})


def sizes(run):
    for radius in run.radii(4, 40, 1000):
        run.report.section(f"Sizes, RGBA 8-bit, r = {radius}: nanoseconds a pixel")
        usual = None
        for size in [run.size(24e6), (256, 256), run.size(2e6), run.size(24e6, 600),
                     run.size(24e6, 1 / 600), run.size(240e6)]:
            ms = Subject(run, size, "uint8").frost_ms(f"radius={radius}")
            ns = ms * 1e6 / size[0] / size[1]
            usual = usual or ns
            huge = size[0] * size[1] > 2e8
            run.report.row("%d × %d" % size, ns, None,
                           f"{ns / usual:.2f}× 24 MP" + " (target 1.3)" * huge,
                           1.3 * usual / ns if huge else None, "ns")


def instruction_sets(run):
    subject = Subject(run)
    depth = run.core.depth(SIZE)
    for name in "baseline", "avx2":  # the best comes last, and stays
        if run.core.force_isa(name):
            run.report.section(f"Instruction set {name}, 12 MP RGBA float")
            for radius in 4, 16, 256:
                run.report.row(f"r = {radius}", subject.frost_ms(f"radius={radius}"))
            for words in "smoothness=99", "vary=gradient":
                run.report.row(f"r = 30, {words}", subject.frost_ms(words))
            run.report.row("Color Spread", subject.ms("color-spread", "depth-type=distance", depth))


def denormals(run):
    subject = Subject(run)
    run.report.section("Denormal values, 12 MP RGBA float")
    radii = run.radii(1, 38, 1000)
    plain = [subject.frost_ms(f"radius={radius}") for radius in radii]
    subject.picture[..., :3] *= 1e-39
    for radius, ms in zip(radii, plain):
        run.report.row(f"r = {radius}", subject.frost_ms(f"radius={radius}"), {"plain": ms})


SECTIONS = {"blur": blur, "pictures": pictures, "grid": grid, "vary": varying, "spread": spread,
            "depth": depth_maps, "options": options, "formats": formats, "sizes": sizes,
            "denormals": denormals, "isa": instruction_sets}
