#!/usr/bin/python3 -B
# SPDX-License-Identifier: GPL-3.0-or-later
"""Usage: builds.py BARE MOVED [TEST...], on a display of its own. build-aux/test-options makes both.

BARE is a plug-in folder that was built without OpenEXR, libheif and the depth model. MOVED has the
model's helper, and no longer lies where it was installed."""

import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import OpenImageIO
from PIL import Image

TESTS = Path(__file__).resolve().parent.parent
sys.path += [str(TESTS / "support"), str(TESTS / "gimp-dialog")]
import tap  # noqa: E402
from session import (GIMP_3, RUN_GIMP, Gimp, filter_call, find_window, keys, wait_for,  # noqa: E402
                     window_manager, xdotool)

BARE, MOVED = map(Path, sys.argv[1:3])
NO_EXR, NO_HEIF = "built without OpenEXR", "built without libheif"
NO_MODEL = "built without depth from the photo"
REFUSED = {"depth-file=depth.exr": NO_EXR, "depth-file=phone.heic": NO_HEIF,
           "depth-source=estimate": NO_MODEL, "depth-source=photo": NO_MODEL}
OPEN = """(define image (car (gimp-file-load RUN-NONINTERACTIVE "photo.png" "")))
          (define photo (car (gimp-image-get-active-layer image)))"""


def start():
    """A new user, with a photo and depth maps in the current folder."""
    for name in [name for name in os.environ if name.startswith("FROSTBLOOM_")]:
        del os.environ[name]
    os.environ.update({f"XDG_{kind}_HOME": os.path.abspath(kind.lower())
                       for kind in ("CONFIG", "DATA", "CACHE")}, LC_ALL="C.UTF-8", LANGUAGE="")
    Image.new("RGB", (240, 160), "orange").save("photo.png")
    Image.linear_gradient("L").resize((240, 160)).save("depth.png")
    assert OpenImageIO.ImageBuf(np.ones((160, 240, 1), "float32")).write("depth.exr")
    Path("phone.heic").write_bytes(b"\0\0\0\x18ftypheic\0\0\0\0mif1heic")


def run(*words, **environment):
    return subprocess.run(words, env=os.environ | environment, stdout=subprocess.PIPE,
                          stderr=subprocess.STDOUT, encoding="utf-8", timeout=600, check=False)


def script(folder, words, before=""):
    call = filter_call("color-spread", "RUN-NONINTERACTIVE", -1, words)
    return run(RUN_GIMP, folder / "frostbloom", "--", f"(begin {OPEN} {before} {call})").stdout


def folder_run(picture, words):
    return run(RUN_GIMP, BARE / "frostbloom", "--run", BARE / "frostbloom-batch", "color-spread",
               picture, "out", words)


def test_scripts_are_told_what_is_left_out():
    start()
    for words, message in REFUSED.items():
        log = script(BARE, words)
        assert message in log, log
    if not GIMP_3:  # which lets a script name only an XCF as the image's file
        log = script(BARE, "depth-source=embedded", '(gimp-image-set-filename image "phone.heic")')
        assert NO_HEIF in log, log


def test_folder_runs_are_told_what_is_left_out():
    start()
    cases = [("photo.png", words, message) for words, message in REFUSED.items()]
    for picture, words, message in cases + [("depth.exr", "", NO_EXR), ("photo.png", "format=exr", NO_EXR)]:
        done = folder_run(picture, words)
        assert done.returncode != 0 and message in done.stdout and not list(Path().glob("out/*")), done


def test_all_else_works():
    start()
    done = folder_run("photo.png", "depth-file=depth.png depth-type=inverse radius=30")
    assert done.returncode == 0, done
    colored = np.ptp(np.asarray(Image.open("out/photo.png").convert("RGB")), axis=2) > 0
    assert 0.01 < colored.mean() < 0.9


def test_dialog_tells_what_is_left_out():
    def see(name, words, message):
        begin = len(gimp.log())
        ended = gimp.send(filter_call(name, "RUN-INTERACTIVE", -1, words))
        xdotool("windowactivate", "--sync", wait_for("the dialog", lambda: find_window(name)))
        wait_for(message, lambda: re.search(f"Showed a problem: .*{message}", gimp.log()[begin:]))
        keys("Escape")
        ended()

    start()
    with window_manager():
        gimp = Gimp(BARE / "frostbloom", Path.cwd())
        try:
            gimp.run(OPEN)
            for words, message in REFUSED.items():
                see("color-spread", words, message)
            see("depth-of-field", "", NO_MODEL)  # where other builds offer the download
        finally:
            gimp.quit()


def test_moved_plug_in_finds_its_helper():
    start()
    log = script(MOVED, "depth-source=estimate")
    assert f"'{MOVED}/frostbloom-depth' --setup" in log, log


def test_moved_commands_find_their_translations():
    start()
    subprocess.run(["localedef", "-i", "C", "-f", "UTF-8", "./zh_CN.UTF-8"], check=True)
    for command in "frostbloom-batch", "frostbloom-depth":
        done = run(command, "--help", PATH=str(MOVED), LOCPATH=os.getcwd(), LC_ALL="zh_CN.UTF-8")
        assert "显示版本" in done.stdout, done


def test_moved_plug_in_offers_its_gegl_operations():
    if not GIMP_3:
        raise tap.Skip("only the plug-in for GIMP 3 copies them")
    start()
    script(MOVED, "")
    done = run("gegl", "photo.png", "-o", "out.png", "--", "frostbloom:color-spread", "depth-source=estimate")
    assert f"'{MOVED}/frostbloom-depth' --setup" in done.stdout, done


tap.run_in_folders(globals(), sys.argv[3:])
