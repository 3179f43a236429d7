# SPDX-License-Identifier: GPL-3.0-or-later
"""The one table of features, which each interface is timed on."""

from typing import NamedTuple, Optional

import targets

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
        return ", ".join(filter(None, ["Color Spread", name, "" if self.depth else "no depth"]))

    def words_for(self, photo):
        return f"{self.words} depth-file={photo.map_file}" if self.depth else self.words


def presets(core):
    """Color Spread's are timed with depth and without."""
    main = {"portrait", "bathroom-window", "reeded", "frosted-card"}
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
        Feature(FROST, "smoothness=99"),
        Feature(FROST, "scatter=900", heavy, main=True),
        Feature(FROST, "scatter=1000 refraction=1000", heavy),
        Feature(FROST, "radius=0 pattern=hammered pattern-size=999"),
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
        Feature(SPREAD, "", look),
        Feature(SPREAD, "", look, True, main=True),
        Feature(SPREAD, "depth-edges=hard", look, True),
        Feature(SPREAD, "aim=subject", look, True),
        Feature(SPREAD, SPHERES, look, True, "five spheres"),
        Feature(SPREAD, "path=surface", surfaces, True, main=True),
        Feature(SPREAD, f"path=surface {SPHERES}", surfaces, True, "five spheres along surfaces"),
        Feature(SPREAD, "outside-blur=1.2", heavy, True, main=True),
        Feature(SPREAD, f"outside-blur={wide_lens}px", heavy, True),
        *presets(run.core),
    ]
