#!/usr/bin/python3 -B
# SPDX-License-Identifier: GPL-3.0-or-later
"""Usage: xvfb-run -a -s '-screen 0 1920x1080x24' dialog.py PLUG-IN SCENE-PROGRAM

Times both dialogs inside GIMP on a 24 MP 8-bit layer, with a depth layer of the same size for Color
Spread, and prints lines of a name, a tab and milliseconds:

- first picture: from the Script-Fu call until the preview has drawn; the median of three.
- slider: from the change of the radius until its picture is drawn; the median of a sweep.
- cancel: from Escape, during the final render, until the call returns; the median of three.
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

sys.path.insert(0, str(Path(__file__).parent.parent / "gimp-dialog"))
from session import Gimp, keys, window_manager, xdotool  # noqa: E402

FILTERS = {"Frosted Glass": "plug-in-frosted-glass", "Color Spread": "plug-in-color-spread"}


def open_dialog(gimp, procedure):
    """Returns the time to the first picture, and a function that waits for the call to end."""
    answers = []
    start = time.monotonic()
    drawn, _ = gimp.redrawn(lambda: answers.append(
        gimp.send(f'({procedure} RUN-INTERACTIVE image photo -1 "")')))
    time.sleep(0.5)
    return drawn - start, answers[0]


def sweep(gimp):
    """Moves the slider that has the focus from end to end."""
    presses = ["Home"] + ["ctrl+Right"] * 10
    return median([gimp.redrawn(lambda key=key: keys(key))[1] for key in presses])


def cancel(finished):
    xdotool("key", "Return", "sleep", 0.15)
    start = time.monotonic()
    xdotool("key", "--delay", 0, "Escape")
    assert finished() == "(#f)", "the render ended before it could be cancelled"
    return time.monotonic() - start


def measure(gimp, procedure):
    times = {"first picture": [], "cancel": []}
    for _ in range(3):
        first, finished = open_dialog(gimp, procedure)
        times["first picture"].append(first)
        times["cancel"].append(cancel(finished))
    _, finished = open_dialog(gimp, procedure)
    keys("shift+Tab")
    times["slider, fitted"] = [sweep(gimp)]
    gimp.redrawn(lambda: keys("ctrl+1"))
    times["slider, at 100%"] = [sweep(gimp)]
    keys("Escape")
    finished()
    return times


def main(plug_in, scene_program):
    with tempfile.TemporaryDirectory() as folder, window_manager():
        subprocess.run([scene_program, folder, "750", "500"], check=True)
        gimp = Gimp(plug_in, folder)
        try:
            gimp.open_as_layers(f"{folder}/color.png", f"{folder}/depth.png")
            gimp.run("""(gimp-context-set-interpolation INTERPOLATION-LINEAR)
                        (gimp-image-scale image 6000 4000)""")
            for title, procedure in FILTERS.items():
                for name, seconds in measure(gimp, procedure).items():
                    print(f"{title}: {name}\t{1000 * median(seconds):.1f}", flush=True)
        finally:
            gimp.quit()


if __name__ == "__main__":
    main(*sys.argv[1:])
