# SPDX-License-Identifier: GPL-3.0-or-later
"""The one table of features, which each interface is timed on."""

import functools
from typing import NamedTuple, Optional

import photos
import targets
from bridge import Refused

FROST, SPREAD = "frosted-glass", "color-spread"
FINISHES = ("light=perceptual tint-opacity=20 saturation=150 brightness=110 grain=20 scatter=6 "
            "dither=true rim=60 refraction=60 bevel=60 dispersion=40")
SPHERES = "also=20,80,10;80,75,12;50,90,8 except=55,60,4"


class Feature(NamedTuple):
    filter: str
    words: str
    target: Optional[float] = None  # from Script-Fu, in times the copy
    depth: bool = False  # is it given the photo's map?
    title: str = ""  # in place of the words
    setup: str = ""  # what the host must supply: a "card" or a "selection"
    main: bool = False  # the slow interfaces never leave it out

    @property
    def name(self):
        name = self.title or self.words
        if self.filter == FROST:
            return name
        return f"Color Spread, {name}" + ("" if self.depth else ", no depth")

    def words_for(self, photo):
        return f"{self.words} depth-file={photo.map_file}" if self.depth else self.words

    def renderer(self, core, photo):
        return functools.partial(core.render, self.filter, self.words_for(photo), photo.rgba,
                                 photo.result)


def presets(core):
    """Color Spread's are timed with depth and without."""
    main = {"portrait", "bathroom-window", "reeded"}
    for name, words in core.presets(FROST).items():
        depth = "vary=depth" in words
        yield Feature(FROST, f"preset={name}", targets.HEAVY if depth else targets.LOOK, depth,
                      main=name in main)
    for name, words in core.presets(SPREAD).items():
        yield Feature(SPREAD, f"preset={name}", targets.LOOK)
        yield Feature(SPREAD, f"preset={name}",
                      targets.SURFACES if "path=surface" in words else targets.LOOK, True)


def table(run):
    small, middling, large = run.radii(1, 30, 120, 3000)
    lens, wide_lens = run.radii(8, 100, 1000)
    plain, look, surfaces, heavy = targets.PLAIN_BLUR, targets.LOOK, targets.SURFACES, targets.HEAVY
    return [
        Feature(FROST, f"radius={small}", plain),
        Feature(FROST, "radius=30", plain, main=True),
        Feature(FROST, f"radius={middling}", plain),
        Feature(FROST, f"radius={large}", plain),
        Feature(FROST, "radius=57 aspect=0.1"),
        Feature(FROST, "radius=101 edge=wrap"),
        Feature(FROST, "smoothness=99"),
        Feature(FROST, "scatter=900", heavy, main=True),
        Feature(FROST, "scatter=1000 refraction=1000", heavy),
        Feature(FROST, "radius=0 pattern=hammered pattern-size=999"),
        # A bevel's cost grows with its outline, so a speckled selection would take longer.
        Feature(FROST, FINISHES, title="every finish"),
        Feature(FROST, f"{FINISHES} sample=selection", title="every finish, in a selection",
                setup="selection"),
        Feature(FROST, "source=below preset=frosted-card", title="a frosted card", setup="card",
                main=True),
        Feature(FROST, "source=below preset=liquid-glass", title="a card of liquid glass",
                setup="card"),
        Feature(FROST, "vary=depth radius=170", heavy, True, main=True),
        Feature(FROST, f"vary=depth radius={lens} highlights=70 blades=7", heavy, True),
        Feature(FROST, f"vary=depth radius={wide_lens} photo-grain=100 aim=subject", heavy, True),
        Feature(FROST, "vary=depth radius=30 aspect=100", heavy, True),
        Feature(SPREAD, "radius=25", look),  # with no words, a dialog would take the last look
        Feature(SPREAD, "radius=25", look, True, main=True),
        Feature(SPREAD, "depth-edges=hard", look, True),
        Feature(SPREAD, "aim=subject", look, True),
        Feature(SPREAD, SPHERES, look, True, "five spheres"),
        Feature(SPREAD, "path=surface", surfaces, True, main=True),
        Feature(SPREAD, f"path=surface {SPHERES}", surfaces, True, "five spheres along surfaces"),
        Feature(SPREAD, "outside-blur=1.2", heavy, True, main=True),
        Feature(SPREAD, f"outside-blur={run.radii(2, 15)[0]}", heavy, True),
        *presets(run.core),
    ]


def without_host(run):
    return [feature for feature in table(run) if not feature.setup]


def in_the_core(run):
    """With the frames of an export, which the core renders without their encoder."""
    return [*without_host(run),
            Feature(SPREAD, "frames=35 frame-size=1080p", depth=True, main=True)]


def measure_each(run, title, columns, measure, megapixels, offered, sample=None, small=True):
    """Reports measure(feature, photo) on the scene, on a real portrait, and on a small picture.

    The portrait is for the main features that use depth. A slow interface gives a `sample`: then
    the scene gets the main features and that many others, and the small picture only others.
    """
    if run.match:
        offered = [feature for feature in offered if run.match.search(feature.name)]
    everything = run.full or run.match
    main = [feature for feature in offered if feature.main or everything]
    others = [feature for feature in offered if feature not in main]

    def drawn(purpose, usual):
        if everything or not sample:
            return offered
        chosen = usual + run.draw(title, purpose).sample(others, sample)
        return [feature for feature in offered if feature in chosen]

    trials = [(photos.scene, megapixels, drawn("large", main)),
              (photos.portrait, megapixels, [feature for feature in main if feature.depth]),
              (photos.scene, 0.5, drawn("small", []) if small else [])]
    for make_photo, size, chosen in trials:
        if not chosen or not (photo := make_photo(run, size)):
            continue
        run.report.table(f"{title}: {photo.title}", *columns)
        for feature in chosen:
            try:
                run.report.row(feature.name, *measure(feature, photo))
            except Refused as reason:
                run.report.failure(feature.name, reason)
