#!/usr/bin/python3 -B
# SPDX-License-Identifier: GPL-3.0-or-later
"""Usage: xvfb-run -a -s '-screen 0 1366x768x24' screenshots.py BUILD-FOLDER

Makes the pictures of docs/preview.md and the README, by working the dialogs in GIMP on the scene.
The folder must be fully built."""

import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image, ImageGrab

ROOT = Path(__file__).resolve().parents[2]
sys.path.append(str(ROOT / "tests" / "gimp-dialog"))
from mockup import add  # noqa: E402
from session import geometry, keys, window_manager, xdotool  # noqa: E402
from user import FROST, LENS, SPREAD, User  # noqa: E402

SCALE = 4  # of the mock-up's units


def point(user, x, y, *then):
    """Moves the pointer to that place in the dialog, and goes on with xdotool's words."""
    left, top, _, _ = geometry(user.dialog)
    xdotool("mousemove", left + x, top + y, "sleep", 0.2, *then)


def shoot(user):
    xdotool("sleep", 2)
    left, top, width, height = geometry(user.dialog)
    return ImageGrab.grab((left, top, left + width, top + height))


def save_png(picture, name):
    picture.quantize(256, Image.Quantize.LIBIMAGEQUANT).save(ROOT / "docs/images" / name,
                                                             optimize=True)


def depth_words(user):
    return f"depth-file={user.folder / 'depth.png'} depth-type=reciprocal"


def color_spread(user):
    user.open_alone()
    user.call(SPREAD[0], depth_words(user) + " center-x=50 center-y=52 radius=27 fade=3 noise=0")
    for key, x, y in (("shift", 730, 492), ("ctrl", 258, 432)):
        user.gimp.redrawn(lambda: point(user, x, y, "keydown", key, "click", 1, "keyup", key))
    point(user, 330, 480)
    save_png(shoot(user), "dialog-color-spread.png")
    user.close("Escape")


def depth_of_field(user):
    user.open_alone()
    user.call(LENS[0], depth_words(user))
    user.click(45, 23)
    point(user, 330, 23, "click", 1)
    point(user, 568, 296, "mousedown", 1)
    for x, y in ((585, 312), (605, 318), (626, 314)):
        point(user, x, y)
    shoot(user).crop((0, 0, 797, 655)).save(ROOT / "docs/images/preview-focus.jpg", quality=82)
    keys("Escape")
    xdotool("mouseup", 1)
    user.close("Escape")


def frosted_glass(user):
    user.open_alone()
    add(user.gimp, "pale", SCALE)
    user.gimp.run("""
        (define title (car (gimp-text-layer-new image "Lotus pond" "Sans-serif Bold" 56 UNIT-PIXEL)))
        (gimp-image-insert-layer image title 0 0)
        (gimp-text-layer-set-color title '(255 255 255))
        (gimp-layer-set-offsets pale 130 290)
        (gimp-layer-set-offsets title 165 320)
        (gimp-image-set-active-layer image pale)""")
    user.choose(*FROST)
    user.choose_preset("f")
    point(user, 1000, 640)
    save_png(shoot(user), "dialog-frosted-glass.png")
    user.close("Escape")


def main(build):
    scene_program = Path(build) / "tests/scene/frostbloom-scene"
    with tempfile.TemporaryDirectory() as folder, window_manager():
        user = User(build, scene_program, folder)
        try:
            subprocess.run([scene_program, folder, str(300 * SCALE), str(200 * SCALE)], check=True)
            for dialog in (color_spread, depth_of_field, frosted_glass):
                dialog(user)
        finally:
            user.gimp.quit()


if __name__ == "__main__":
    main(*sys.argv[1:])
