#!/usr/bin/python3 -B
# SPDX-License-Identifier: GPL-3.0-or-later
"""GIMP 3 and the dialog under Sway, with no screen and no X server."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

TESTS = Path(__file__).resolve().parent.parent
sys.path += [str(TESTS / "support"), str(TESTS / "gimp-dialog")]
import tap
from session import Gimp, output_of, wait_for

PLUG_IN, SCENE = (Path(path).resolve() for path in sys.argv[1:3])


@contextmanager
def compositor():
    if not (shutil.which("sway") and shutil.which("wtype")):
        raise tap.Skip("sway or wtype is not installed")
    with tempfile.TemporaryDirectory() as folder:
        config = Path(folder, "config")
        config.write_text("xwayland disable\nswaybg_command -\noutput * resolution 1366x768\n")
        os.environ.pop("DISPLAY", None)
        os.environ.update(XDG_RUNTIME_DIR=folder, WLR_BACKENDS="headless", WLR_RENDERER="pixman",
                          GDK_BACKEND="wayland", SWAYSOCK=f"{folder}/sway")
        with subprocess.Popen(["sway", "--config", config], stderr=subprocess.DEVNULL) as sway:
            try:
                socket = wait_for("Sway", lambda: next(Path(folder).glob("wayland-?"), None))
                os.environ["WAYLAND_DISPLAY"] = socket.name
                # Without a keyboard that stays, no window keeps the focus between two presses.
                with subprocess.Popen(["wtype", "-s", "900000"]) as keyboard:
                    try:
                        yield
                    finally:
                        keyboard.terminate()
            finally:
                sway.terminate()


def press(*keys):
    # GTK overlooks the last key of the keymap that wtype makes, so that is a spare one.
    words = [word for key in (*keys, "Shift_L") for word in ("-s", "700", "-k", key)]
    subprocess.run(["wtype", *words], check=True)


def windows():
    return output_of("swaymsg", "--type", "get_tree")


def test_dialog_from_the_menu():
    subprocess.run([SCENE, ".", "300", "200"], check=True)
    with compositor():
        gimp = Gimp(PLUG_IN, Path.cwd(), WAYLAND_DEBUG="client")
        try:
            gimp.open_as_layers(Path.cwd() / "color.png", Path.cwd() / "depth.png")
            gimp.run("(gimp-image-clean-all image) (gimp-display-new image)")
            wait_for("the image window", lambda: "color" in windows())
            gimp.redrawn(lambda: press("F10", "r", "b", "r"))

            # The dialog takes up the handle that GIMP's window was given, and becomes its child.
            log = wait_for("a parent", lambda: "set_parent_of" in gimp.log() and gimp.log())
            exported = re.findall(r'zxdg_exported_v\d.\d+\.handle\("(.*)"\)', log)
            assert re.findall(r'\.import\w*\(.*"(.*)"\)', log)[-1] in exported
            assert not re.search(r"zxdg_imported_v\d.\d+\.destroyed", log)

            wait_for("the dialog", lambda: "Frosted Glass" in windows())
            press("Return")
            wait_for("the result", lambda: gimp.run("(car (gimp-image-is-dirty image))") in ("1", "#t"))
            assert not re.findall(r"\(frostbloom:\d+\): (?!.*DEBUG|.*gimp_flush).*", gimp.log())
        finally:
            (gimp.folder / "quit").touch()
    gimp.process.wait(60)


tap.run_in_folders(globals(), sys.argv[3:])
