#!/usr/bin/python3 -B
# SPDX-License-Identifier: GPL-3.0-or-later
"""Usage: xvfb-run -a -s '-screen 0 1366x768x24' screenshots.py BUILD-FOLDER

Makes the screenshots of the manual and the README, by working the dialogs in GIMP on the scene.
The folder must be fully built."""

import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import ImageGrab

ROOT = Path(__file__).resolve().parents[2]
sys.path.append(str(ROOT / "tests" / "gimp-dialog"))
from mockup import add  # noqa: E402
from session import geometry, keys, window_manager, xdotool  # noqa: E402
from user import FROST, LENS, SPREAD, User  # noqa: E402

SCALE = 4  # of the mock-up's units
PREVIEW = (0, 0, 797, 655)  # the dialog's left part
AWAY = (500, 672)  # a place in the dialog where the pointer brings up no tooltip


def point(user, x, y, *then):
    """Moves the pointer to that place in the dialog, and goes on with xdotool's words."""
    left, top, _, _ = geometry(user.dialog)
    xdotool("mousemove", left + x, top + y, "sleep", 0.2, *then)


def shoot(user, name, part=None):
    xdotool("sleep", 3)
    left, top, width, height = geometry(user.dialog)
    picture = ImageGrab.grab((left, top, left + width, top + height)).crop(part)
    picture.save(ROOT / "docs/images" / f"{name}.jpg", quality=78, subsampling=0, optimize=True)


def open_scene(user, change=""):
    user.open_alone('(gimp-item-set-name photo "pond")' + change)


def depth_words(user):
    return f"depth-file={user.folder / 'depth.png'} depth-type=reciprocal"


def color_spread(user):
    open_scene(user)
    user.call(SPREAD[0], depth_words(user) + " center-x=50 center-y=52 radius=27 fade=3 noise=0")
    for key, x, y in (("shift", 730, 492), ("ctrl", 258, 432)):
        user.gimp.redrawn(lambda: point(user, x, y, "keydown", key, "click", 1, "keyup", key))
    point(user, 330, 480)
    shoot(user, "dialog-color-spread")
    user.close("Escape")


def presets_and_animation(user):
    open_scene(user)
    user.call(SPREAD[0], depth_words(user))
    point(user, *AWAY)
    keys("alt+p")
    xdotool("sleep", 5)  # for the thumbnails
    shoot(user, "dialog-presets")
    keys("Escape")
    user.close("Escape")
    user.call(SPREAD[0], depth_words(user) + " frames=36")
    point(user, *AWAY)
    shoot(user, "dialog-animation")
    user.close("Escape")


def depth_of_field(user):
    open_scene(user)
    user.call(LENS[0], depth_words(user) + " units=percent")
    point(user, *AWAY)
    shoot(user, "dialog-depth-of-field")
    user.click(45, 23)
    point(user, 330, 23, "click", 1)
    point(user, 568, 296, "mousedown", 1)
    for x, y in ((585, 312), (605, 318), (626, 314)):
        point(user, x, y)
    shoot(user, "preview-focus", PREVIEW)
    keys("Escape")
    xdotool("mouseup", 1)
    user.close("Escape")


def patterned_glass(user):
    open_scene(user, "(gimp-image-select-rectangle image CHANNEL-OP-REPLACE 560 0 640 800)")
    user.call(FROST[0], "preset=reeded units=percent")
    point(user, *AWAY)
    shoot(user, "dialog-patterned-glass")
    user.close("Escape")


def card(user):
    open_scene(user)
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
    point(user, *AWAY)
    shoot(user, "dialog-card")
    user.close("Escape")


def main(build):
    scene_program = Path(build) / "tests/scene/frostbloom-scene"
    with tempfile.TemporaryDirectory() as folder, window_manager():
        user = User(build, scene_program, folder)
        try:
            subprocess.run([scene_program, folder, str(300 * SCALE), str(200 * SCALE)], check=True)
            for dialog in (color_spread, presets_and_animation, depth_of_field, patterned_glass,
                           card):
                dialog(user)
        finally:
            user.gimp.quit()


if __name__ == "__main__":
    main(*sys.argv[1:])
