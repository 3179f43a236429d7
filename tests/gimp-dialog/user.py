# SPDX-License-Identifier: GPL-3.0-or-later
"""A person at the installed plug-in, and the runner of the tests that play one."""

import re
import subprocess
import sys
import tempfile
import traceback
from pathlib import Path

from session import (GIMP_3, Gimp, clipboard, filter_call, find_window, geometry, keys, output_of,
                     wait_for, window_manager, xdotool)

sys.path.append(str(Path(__file__).resolve().parent.parent / "support"))
from tap import Skip  # noqa: E402

FROST = ("frosted-glass", "alt+r b r")
SPREAD = ("color-spread", "alt+r a d")
LENS = ("depth-of-field", "alt+r b d")
UPDATE_FROSTS = "alt+r b o"


class User:
    def __init__(self, build, scene_program, folder):
        self.folder = Path(folder)
        subprocess.run(["meson", "install", "--quiet", "--no-rebuild", "-C", build,
                        "--destdir", self.folder / "root"], check=True)
        subprocess.run([scene_program, self.folder, "300", "200"], check=True)
        self.plug_in = next((self.folder / "root").rglob("plug-ins/frostbloom/frostbloom"))
        self.gimp = Gimp(self.plug_in, folder)
        self.dialog = None
        self.environment = {}

    def restart(self, **environment):
        self.gimp.quit()
        self.environment = environment
        self.gimp = Gimp(self.plug_in, self.folder, **environment)

    def forget_last_values(self):
        for path in self.folder.glob("frostbloom/*"):
            path.unlink()

    def open_as_layers(self):
        self.gimp.open_as_layers(self.folder / "color.png", self.folder / "depth.png")
        self.gimp.run("(gimp-display-new image)")

    def open_alone(self, change=""):
        """The photo with no depth layer, after the Script-Fu in `change`."""
        self.gimp.run(f"""
            (define image (car (gimp-file-load RUN-NONINTERACTIVE "{self.folder}/color.png" "")))
            (define photo (car (gimp-image-get-active-layer image)))
            (define depth photo)
            {change}
            (gimp-display-new image)""")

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

    def choose_preset(self, initial):
        """The first whose name starts with that letter."""
        keys("alt+p")
        xdotool("sleep", 0.3)
        self.gimp.redrawn(lambda: keys("End", initial, "Return"))

    def problems(self):
        """All that the dialogs have shown since GIMP started."""
        return re.findall("Showed a problem: (.*)", self.gimp.log())

    def window_property(self, name):
        return output_of("xprop", "-id", self.dialog, name)

    def click(self, x, y):
        left, top, _, _ = geometry(self.dialog)
        self.gimp.redrawn(lambda: xdotool("mousemove", left + x, top + y, "click", 1))

    def copy_script(self):
        keys("alt+y")
        return wait_for("the script", clipboard)

    def words_at(self, role, presses):
        """The settings that the dialog opens on, which must work."""
        problems = self.problems()
        self.choose(role, presses)
        words = words_of(self.copy_script())
        self.close("Escape")
        assert self.problems() == problems, self.problems()
        return words

    def close(self, *presses):
        keys(*presses)
        wait_for("the dialog to close", lambda: not geometry(self.dialog))
        self.await_end()

    def await_end(self):
        """Script-Fu is answered while the plug-in is still changing the image."""
        def is_plug_in(process):
            try:
                return (process / "exe").samefile(self.plug_in)
            except OSError:
                return False
        wait_for("the plug-in to end",
                 lambda: not any(is_plug_in(process) for process in Path("/proc").glob("[0-9]*")))

    def pixels(self, layer, image="image"):
        path = self.folder / "pixels.png"
        self.gimp.run(
            f'(file-png-save2 RUN-NONINTERACTIVE {image} {layer} "{path}" "" 0 0 0 0 0 0 0 0 0)')
        png = path.read_bytes()
        return hash(png[png.index(b"IDAT"):])  # the chunks before it hold the time

    def state(self):
        """The photo's pixels, whether the depth shows, and the number of layers."""
        return self.pixels("photo"), self.gimp.run(f"""
            (list (car (gimp-item-get-visible depth))
                  ({"vector-length" if GIMP_3 else "begin"} (car (gimp-image-get-layers image))))""")

    def undo_to(self, state):
        self.press_in_gimp("ctrl+z")
        wait_for("one undo to restore the image", lambda: self.state() == state, 10)


def words_of(script):
    quoted = re.search(r'"(.*)"\)\s+\(gimp-displays-flush', script)[1]
    return re.sub(r"\\(.)", r"\1", quoted)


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


def run(user, name, test):
    try:
        if user.environment:
            user.restart()
        user.forget_last_values()
        user.open_as_layers()
        test(user)
        # libgimp 3 warns in gimp_flush() if GIMP hangs up on a plug-in that has already answered.
        complaints = re.findall(r".*(?:\(frostbloom:\d+\): (?!.*DEBUG|.*gimp_flush)|crashed).*",
                                user.gimp.log())
        assert not complaints, complaints
        print("ok -", name, flush=True)
    except Skip as reason:
        print(f"ok - {name} # SKIP {reason}", flush=True)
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
