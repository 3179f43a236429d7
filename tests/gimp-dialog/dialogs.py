#!/usr/bin/python3 -B
# SPDX-License-Identifier: GPL-3.0-or-later
"""Usage: dialogs.py BUILD-FOLDER SCENE-PROGRAM [TEST...], on a display of its own.

Uses the installed plug-in as a person would: through GIMP's menus, the keyboard and the mouse."""

import re
import subprocess
import sys
import tempfile
import traceback
from pathlib import Path

from session import (GIMP_3, Gimp, clipboard, filter_call, find_window, geometry, keys, output_of,
                     wait_for, window_manager, xdotool)

FROST = ("frosted-glass", "alt+r b r")
SPREAD = ("color-spread", "alt+r a d")


class User:
    def __init__(self, build, scene_program, folder):
        self.folder = Path(folder)
        subprocess.run(["meson", "install", "--quiet", "--no-rebuild", "-C", build,
                        "--destdir", self.folder / "root"], check=True)
        subprocess.run([scene_program, self.folder, "300", "200"], check=True)
        self.plug_in = next((self.folder / "root").rglob("plug-ins/frostbloom/frostbloom"))
        self.gimp = Gimp(self.plug_in, folder)
        self.dialog = None

    def restart(self, **environment):
        self.gimp.quit()
        self.gimp = Gimp(self.plug_in, self.folder, **environment)

    def forget_last_values(self):
        for path in self.folder.glob("frostbloom/*"):
            path.unlink()

    def open_as_layers(self):
        self.gimp.open_as_layers(self.folder / "color.png", self.folder / "depth.png")
        self.gimp.run("(gimp-display-new image)")

    def press_in_gimp(self, presses):
        window = wait_for("the image window", lambda: find_window("gimp-image-window"))
        xdotool("windowactivate", "--sync", window, "sleep", 0.3)
        xdotool("key", "--delay", 300, *presses.split())

    def await_dialog(self, role, action):
        self.gimp.redrawn(action)
        self.dialog = wait_for(role, lambda: find_window(role))
        xdotool("windowactivate", "--sync", self.dialog)

    def choose(self, role, presses):
        self.await_dialog(role, lambda: self.press_in_gimp(presses))

    def call(self, role, words):
        """Returns a function that waits for the call to end."""
        answers = []
        self.await_dialog(role, lambda: answers.append(
            self.gimp.send(filter_call(role, "RUN-INTERACTIVE", -1, words))))
        return answers[0]

    def window_property(self, name):
        return output_of("xprop", "-id", self.dialog, name)

    def click(self, x, y):
        left, top, _, _ = geometry(self.dialog)
        self.gimp.redrawn(lambda: xdotool("mousemove", left + x, top + y, "click", 1))

    def copy_script(self):
        keys("alt+y")
        return wait_for("the script", clipboard)

    def close(self, *presses):
        keys(*presses)
        wait_for("the dialog to close", lambda: not geometry(self.dialog))
        xdotool("sleep", 0.3)

    def state(self):
        """The photo's pixels, whether the depth shows, and the number of layers."""
        path = self.folder / "pixels.png"
        rest = self.gimp.run(f"""
            (file-png-save2 RUN-NONINTERACTIVE image photo "{path}" "" 0 0 0 0 0 0 0 0 0)
            (list (car (gimp-item-get-visible depth))
                  ({"vector-length" if GIMP_3 else "begin"} (car (gimp-image-get-layers image))))""")
        png = path.read_bytes()
        return hash(png[png.index(b"IDAT"):]), rest  # the chunks before it hold the time

    def undo_to(self, state):
        self.press_in_gimp("ctrl+z")
        wait_for("one undo to restore the image", lambda: self.state() == state, 10)


def words_of(script):
    return re.search(r'"([^"]*)"\)\s+\(gimp-displays-flush', script)[1]


def ok_is_the_script(user, before):
    """Returns the script, and the state that OK left."""
    script = user.copy_script()
    user.close("Return")
    after = user.state()
    assert after[0] != before[0], "OK changed nothing"
    user.undo_to(before)
    user.gimp.run(script)
    assert user.state() == (after[0], before[1]), script
    return script, after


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

    user.open_as_layers()
    user.press_in_gimp("ctrl+f")
    wait_for("Repeat", lambda: user.state()[1] == "(0 2)", 10)
    repeated = user.state()
    user.undo_to(before)
    user.gimp.run(filter_call("color-spread", "RUN-NONINTERACTIVE", "depth", "radius=33"))
    assert user.state()[0] == repeated[0], "on another image, Repeat keeps the look alone"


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
    assert_says(user, "changed size", "alt+v", "End")  # varying by depth reads the layers again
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


def run(user, name, test):
    try:
        user.forget_last_values()
        user.open_as_layers()
        test(user)
        # libgimp 3 warns in gimp_flush() if GIMP hangs up on a plug-in that has already answered.
        complaints = re.findall(r".*(?:\(frostbloom:\d+\): (?!.*DEBUG|.*gimp_flush)|crashed).*",
                                user.gimp.log())
        assert not complaints, complaints
        print("ok -", name, flush=True)
    except AssertionError:
        traceback.print_exc()
        print("not ok -", name, flush=True)
        user.restart()


def main(functions, build, scene_program, *wanted):
    tests = {name[5:]: test for name, test in functions.items()
             if name.startswith("test_") and (not wanted or name[5:] in wanted)}
    print(f"1..{len(tests)}")
    with tempfile.TemporaryDirectory() as folder, window_manager():
        user = User(build, scene_program, folder)
        try:
            for name, test in tests.items():
                run(user, name, test)
        finally:
            user.gimp.quit()


if __name__ == "__main__":
    main(globals(), *sys.argv[1:])
