#!/usr/bin/python3 -B
# SPDX-License-Identifier: GPL-3.0-or-later
"""Frosted Glass's cards and handles, in GIMP. It is run as dialogs.py is."""

import sys

from session import geometry, keys, wait_for, xdotool
from user import FROST, main, ok_is_the_script, words_of

TO_SOURCE = ["Tab"] * 6  # from the radius


def opacity(user, layer):
    return round(float(user.gimp.run(f"(car (gimp-layer-get-opacity {layer}))")))


def frost_under_card(user):
    """The layer named `depth` is the card. Returns the state before."""
    user.gimp.run("(gimp-layer-resize depth 120 80 -40 -40)")
    before = user.state()
    user.choose(*FROST)
    user.gimp.redrawn(lambda: keys(*TO_SOURCE, "Down"))
    assert words_of(user.copy_script()) == "source=below card-opacity=8"
    user.close("alt+o")
    wait_for("the frost", lambda: user.state() == (before[0], "(1 3)"))
    assert opacity(user, "depth") == 8
    return before


def test_card_is_one_undo_step(user):
    user.undo_to(frost_under_card(user))
    assert opacity(user, "depth") == 100


def test_repeat_after_moving_the_card(user):
    frost_under_card(user)
    frost = '(car (gimp-image-get-layer-by-name image "Frost under depth.png"))'
    user.gimp.run("(gimp-layer-set-offsets depth 150 90) (gimp-layer-set-opacity depth 25)")
    first = user.gimp.run(frost)
    user.press_in_gimp("ctrl+f")
    wait_for("a new frost", lambda: user.gimp.run(frost) not in (first, "-1"))
    assert user.state()[1] == "(1 3)"
    assert opacity(user, "depth") == 25


def test_repeat_on_a_photo_blurs_it(user):
    frost_under_card(user)
    user.gimp.run("(gimp-image-set-active-layer image photo)")
    before = user.state()
    user.press_in_gimp("ctrl+f")
    wait_for("Repeat", lambda: user.state()[0] != before[0])
    assert user.state()[1] == before[1] and opacity(user, "photo") == 100


def test_dragging_the_gradient(user):
    user.gimp.run("(gimp-image-set-active-layer image photo)")
    before = user.state()
    user.choose(*FROST)
    user.gimp.redrawn(lambda: keys(*TO_SOURCE, "Tab", "Down"))
    left, top, _, _ = geometry(user.dialog)
    x, y = left + 416, top + 336  # the middle of the picture, where the gradient starts
    user.gimp.redrawn(lambda: xdotool("mousemove", x, y, "mousedown", 1, "sleep", 0.1,
                                      "mousemove", x - 60, y - 50, "sleep", 0.1, "mouseup", 1))
    script, _ = ok_is_the_script(user, before)
    assert "vary=gradient start-x=" in words_of(script), script


def test_click_to_focus_after_open_as_layers(user):
    before = user.state()
    user.choose(*FROST)
    user.gimp.redrawn(lambda: keys(*TO_SOURCE, "Tab", "End"))
    user.click(370, 390)
    script, after = ok_is_the_script(user, before)
    assert after[1] == "(0 2)", "the depth layer still covers the result"
    assert "vary=depth focus-x=" in words_of(script), script


if __name__ == "__main__":
    main(globals(), *sys.argv[1:])
