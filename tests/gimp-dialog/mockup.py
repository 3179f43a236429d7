#!/usr/bin/python3 -B
# SPDX-License-Identifier: GPL-3.0-or-later
"""Usage: mockup.py BUILD-FOLDER PICTURE, on a display of its own.

A mock-up of three cards and a title over the scene. cards.py tests with it. Run by itself, this
draws the picture for docs/cards.md: the mock-up, its cards moved, and their frosts updated."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from session import GIMP_3, Gimp, filter_call, window_manager

os.environ["GIMP_FONTS"] = "1"


class Card(NamedTuple):
    """Lengths are in 300ths of the image's width."""
    look: str
    place: tuple[int, int]
    moved: tuple[int, int]
    size: tuple[int, int] | None = None  # the title has none
    corner: int = 0


# From the bottom up, by the names of their layers and of the Script-Fu variables for those.
CARDS = {
    "pale": Card("preset=frosted-card", (14, 84), (176, 66), (104, 78), 8),
    "dark": Card("preset=acrylic", (186, 96), (22, 108), (96, 72), 8),
    "pill": Card("preset=liquid-glass", (84, 146), (92, 116), (126, 36), 18),
    "title": Card("preset=glass-text", (14, 8), (110, 4)),
}


def move(gimp, name, place, scale=1):
    gimp.run(f"(gimp-layer-set-offsets {name} {place[0] * scale} {place[1] * scale})")


def add(gimp, name, scale=1):
    """Puts that white shape on top of `image`, where it is the active layer."""
    card = CARDS[name]
    if card.size:
        size = " ".join(str(side * scale) for side in card.size)
        arguments = f'"" {size} RGBA-IMAGE' if GIMP_3 else f'{size} RGBA-IMAGE ""'
        new = f"(gimp-layer-new image {arguments} 100 LAYER-MODE-NORMAL)"
        corner = card.corner * scale
        paint = f"""
            (gimp-image-select-round-rectangle image CHANNEL-OP-REPLACE 0 0 {size} {corner} {corner})
            (gimp-drawable-edit-fill {name} FILL-WHITE)
            (gimp-selection-none image)"""
    else:
        font = '(car (gimp-font-get-by-name "Sans-serif Bold"))' if GIMP_3 else '"Sans-serif Bold"'
        new = f'(gimp-text-layer-new image "Lotus" {font} {56 * scale} UNIT-PIXEL)'
        paint = f"(gimp-text-layer-set-color {name} '(255 255 255))"
    gimp.run(f"""(define {name} (car {new}))
                 (gimp-image-insert-layer image {name} 0 0)
                 {paint}
                 (gimp-item-set-name {name} "{name}")
                 (gimp-image-set-active-layer image {name})""")
    move(gimp, name, card.place, scale)


def frost(gimp, name):
    words = CARDS[name].look + " source=below card-opacity=0"
    gimp.run(filter_call("frosted-glass", "RUN-NONINTERACTIVE", -1, words, name))


def draw(build, picture):
    from PIL import Image
    scale, build = 4, Path(build).resolve()
    with tempfile.TemporaryDirectory() as folder, window_manager():
        subprocess.run([build / "tests/scene/frostbloom-scene", folder, str(300 * scale),
                        str(200 * scale)], check=True)
        gimp = Gimp(next(build.glob("plug-in/gimp?/frostbloom")), folder)

        def look():
            gimp.run(f"""(let* ((copy (car (gimp-image-duplicate image)))
                                (flat (car (gimp-image-flatten copy))))
                (file-png-save2 RUN-NONINTERACTIVE copy flat "{folder}/seen.png" "" 0 0 0 0 0 0 0 0 0))""")
            return Image.open(f"{folder}/seen.png").convert("RGB")

        try:
            gimp.run(f'(define image (car (gimp-file-load RUN-NONINTERACTIVE "{folder}/color.png" "")))')
            for name in CARDS:
                add(gimp, name, scale)
                frost(gimp, name)
            before = look()
            for name, card in CARDS.items():
                move(gimp, name, card.moved, scale)
            gimp.run("(plug-in-frostbloom-update RUN-NONINTERACTIVE image)")
            after = look()
        finally:
            gimp.quit()
    gap = 4 * scale
    both = Image.new("RGB", (2 * before.width + gap, before.height), "white")
    both.paste(before)
    both.paste(after, (before.width + gap, 0))
    both.reduce(2).save(picture, quality=85, subsampling=0)


if __name__ == "__main__":
    draw(*sys.argv[1:])
