#!/usr/bin/python3 -B
# SPDX-License-Identifier: GPL-3.0-or-later
"""Usage: dialogs.py BUILD-FOLDER SCENE-PROGRAM [TEST...], on a display of its own.

Uses the installed plug-in as a person would: through GIMP's menus, the keyboard and the mouse."""

import re
import subprocess
import sys
from pathlib import Path

from session import filter_call, find_window, geometry, keys, wait_for, xdotool
from user import FROST, SPREAD, main, ok_is_the_script, words_of

sys.path.append(str(Path(__file__).resolve().parent.parent / "support"))
import models  # noqa: E402

TO_VARY = ["Tab"] * 6  # from the radius


def move_radius_slider(user):
    user.gimp.redrawn(lambda: keys("shift+Tab", "Page_Up"))


def test_color_spread_after_open_as_layers(user):
    before = user.state()
    user.choose(*SPREAD)
    assert "window id" in user.window_property("WM_TRANSIENT_FOR")
    move_radius_slider(user)
    user.click(370, 370)
    script, after = ok_is_the_script(user, before)
    assert after[1] == "(0 2)", "the depth layer still covers the result"
    for key in ["center-x", "center-y", "radius", "depth-type"]:
        assert key + "=" in words_of(script), script


def test_frosted_glass_through_a_selection(user):
    user.gimp.run(r"""
        (gimp-item-set-name photo "a \"b\" \\ 照片")
        (gimp-layer-set-offsets photo -20 10)
        (gimp-image-select-ellipse image CHANNEL-OP-REPLACE 30 30 200 140)
        (gimp-image-set-active-layer image photo)""")
    before = user.state()
    user.choose(*FROST)
    move_radius_slider(user)
    script, _ = ok_is_the_script(user, before)
    assert "radius=" in words_of(script), script


def test_dragging_the_gradient(user):
    user.gimp.run("(gimp-image-set-active-layer image photo)")
    before = user.state()
    user.choose(*FROST)
    user.gimp.redrawn(lambda: keys(*TO_VARY, "Down"))
    left, top, _, _ = geometry(user.dialog)
    x, y = left + 398, top + 336  # the middle of the picture, where the gradient starts
    user.gimp.redrawn(lambda: xdotool("mousemove", x, y, "mousedown", 1, "sleep", 0.1,
                                      "mousemove", x - 60, y - 50, "sleep", 0.1, "mouseup", 1))
    script, _ = ok_is_the_script(user, before)
    assert "vary=gradient start-x=" in words_of(script), script


def test_click_to_focus_after_open_as_layers(user):
    before = user.state()
    user.choose(*FROST)
    user.gimp.redrawn(lambda: keys(*TO_VARY, "End"))
    user.click(370, 390)
    script, after = ok_is_the_script(user, before)
    assert after[1] == "(0 2)", "the depth layer still covers the result"
    assert "vary=depth focus-x=" in words_of(script), script


def test_depth_from_a_mask_in_another_image(user):
    user.gimp.run("""
        (define other (car (gimp-image-duplicate image)))
        (define top (car (gimp-image-get-active-layer other)))
        (define mask (car (gimp-layer-create-mask top ADD-MASK-COPY)))
        (gimp-layer-add-mask top mask)""")
    before = user.state()
    user.await_dialog(SPREAD[0], lambda: user.gimp.send(
        filter_call("color-spread", "RUN-INTERACTIVE", "mask", "radius=40")))
    script, _ = ok_is_the_script(user, before)
    assert "gimp-layer-get-mask" in script, script


def test_new_layer_is_one_undo_step(user):
    before = user.state()
    finished = user.call(SPREAD[0], "output=layer")
    user.close("Return")
    finished()
    assert user.state() == (before[0], "(0 3)")
    user.undo_to(before)


def test_cancel_changes_nothing(user):
    user.gimp.run("(gimp-image-clean-all image)")
    before = user.state()
    for entry in [FROST, SPREAD]:
        user.choose(*entry)
        move_radius_slider(user)
        user.close("Escape")
    assert user.state() == before
    assert user.gimp.run("(gimp-image-is-dirty image)") == "(0)"
    assert not list(user.folder.glob("frostbloom/*"))


def test_closing_at_any_moment(user):
    """Before the first picture, while OK reads the layer, and while it renders."""
    user.gimp.run("""(gimp-context-set-interpolation INTERPOLATION-NONE)
                     (gimp-image-scale image 4500 3000) (gimp-image-clean-all image)""")
    before = user.state()
    words = "smoothness=99 radius=900"
    finished = user.gimp.send(filter_call(FROST[0], "RUN-INTERACTIVE", -1, words))
    xdotool("windowactivate", "--sync", wait_for("the dialog", lambda: find_window(FROST[0])),
            "key", "Escape")
    assert finished() == "(#f)"
    for delay, key in [(0, "Escape"), (0.03, "alt+F4"), (0.12, "Escape")]:
        finished = user.call(FROST[0], words)
        xdotool("key", "Return", "sleep", delay, "key", key)
        assert finished() == "(#f)", f"the call was not cancelled after {delay} s"
    assert user.state() == before
    assert user.gimp.run("(gimp-image-is-dirty image)") == "(0)"


def test_painting_while_the_dialog_is_open_is_kept(user):
    user.gimp.run("(gimp-image-set-active-layer image photo)")
    user.choose(*FROST)
    user.gimp.run("(gimp-drawable-fill photo FILL-WHITE)")
    white = user.state()
    user.close("Return")
    assert user.state() == white


def test_repeat_and_reshow(user):
    before = user.state()
    user.choose(*SPREAD)
    xdotool("type", "33")
    user.click(370, 370)
    first = words_of(user.copy_script())
    user.close("Return")
    after = user.state()
    user.undo_to(before)
    user.press_in_gimp("ctrl+f")
    wait_for("Repeat", lambda: user.state() == after, 10)
    user.choose(SPREAD[0], "ctrl+shift+f")
    assert words_of(user.copy_script()) == first
    user.close("Escape")

    # In 8 bits the scene's map has only a few dark levels. Nobody has seen that on this image.
    user.open_as_layers()
    user.press_in_gimp("ctrl+f")
    xdotool("sleep", 1.5)
    assert user.state() == before, "Repeat took a doubtful map"


def test_any_photo_has_depth(user):
    models.runtime()
    user.restart(FROSTBLOOM_DEPTH_MODEL=models.channel_model(path=user.folder / "red.onnx"))
    user.open_alone()
    before = user.state()
    user.choose(*SPREAD)
    user.click(370, 370)
    first = words_of(user.copy_script())
    assert all(word in first for word in ["depth-source=photo", "center-z=", "radius="]), first
    ok_is_the_script(user, before)
    assert "radius" not in (user.folder / "frostbloom/color-spread-last-values.ini").read_text()
    user.choose(SPREAD[0], "ctrl+shift+f")
    assert words_of(user.copy_script()) == first
    user.close("Escape")

    user.open_alone("(gimp-image-flip image ORIENTATION-HORIZONTAL)")
    before = user.state()
    user.press_in_gimp("ctrl+f")
    wait_for("Repeat", lambda: user.state() != before, 20)
    user.await_end()
    repeated = user.state()
    user.undo_to(before)
    user.gimp.run(filter_call(SPREAD[0], "RUN-NONINTERACTIVE", -1, "depth-source=photo aim=subject"))
    assert user.state() == repeated, "on another photo, Repeat aims at its subject"


def test_restart_in_chinese_with_a_decimal_comma(user):
    user.choose(*FROST)
    xdotool("type", "12.5")
    user.close("Return")
    subprocess.run(["localedef", "-i", "de_DE", "-f", "UTF-8", user.folder / "de_DE.UTF-8"],
                   check=True)
    user.restart(LOCPATH=str(user.folder), LC_ALL="de_DE.UTF-8", LANGUAGE="zh_CN")
    user.open_as_layers()
    user.choose(*FROST)
    assert "毛玻璃" in user.window_property("_NET_WM_NAME")
    assert words_of(user.copy_script()) == "radius=12.5"
    xdotool("type", "7,25")
    user.close("Return")
    assert "radius=7.25" in (user.folder / "frostbloom/frosted-glass-last-values.ini").read_text()


def assert_says(user, words, *presses):
    """The keys must bring up a problem, and leave the dialog open."""
    start = len(user.gimp.log())
    keys(*presses)
    wait_for(words, lambda: re.search("Showed a problem: .*" + words, user.gimp.log()[start:]), 20)
    assert geometry(user.dialog)


def test_layer_deleted_while_the_dialog_is_open(user):
    for layer in ["depth", "photo"]:
        name = user.gimp.run(f"(car (gimp-item-get-name {layer}))").strip('"')
        user.choose(*SPREAD)
        user.gimp.run(f"(gimp-image-remove-layer image {layer}) (gimp-image-clean-all image)")
        assert_says(user, name + ".*deleted", "Return")
        user.close("Escape")
        assert user.gimp.run("(gimp-image-is-dirty image)") in ("(0)", "(#f)")


def test_image_closed_while_the_dialog_is_open(user):
    user.gimp.run("(gimp-image-clean-all image)")
    user.choose(*FROST)
    user.press_in_gimp("ctrl+w")
    xdotool("sleep", 0.5, "windowactivate", "--sync", user.dialog)
    assert_says(user, "has been closed", "Return")
    user.close("Escape")


def test_image_scaled_while_the_dialog_is_open(user):
    user.gimp.run("(gimp-image-set-active-layer image photo)")
    user.choose(*FROST)
    user.gimp.run("(gimp-image-scale image 90 60)")
    assert_says(user, "changed size", *TO_VARY, "End")  # varying by depth reads the layers again
    user.close("Escape")


def test_unlocking_while_the_dialog_is_open(user):
    user.gimp.run("(gimp-image-set-active-layer image photo)")
    before = user.state()
    user.choose(*FROST)
    user.gimp.run("(gimp-item-set-lock-content photo TRUE)")
    assert_says(user, "locked", "Return")
    user.press_in_gimp("shift")
    user.gimp.run("(gimp-item-set-lock-content photo FALSE)")
    user.gimp.redrawn(lambda: xdotool("windowactivate", "--sync", user.dialog))
    user.close("alt+o")
    assert user.state()[0] != before[0]


if __name__ == "__main__":
    main(globals(), *sys.argv[1:])
