# SPDX-License-Identifier: GPL-3.0-or-later
"""The dialogs inside GIMP, under Xvfb at 1920 × 1080. The times are read from the preview's log.

- First picture: from the Script-Fu call until the preview has drawn, if only the original while
  depth is on its way. The better of two openings.
- Fitted, and at 100%: from a step of the radius until a picture of it is drawn, which may be a
  draft. The median of five steps, and then the slowest of all ten.
- Exact: the longest that any of those steps took to its exact picture.
- Cancel: from Escape, during the final render, until the call returns. It is blank if the render
  was over by then.
"""

import contextlib
import os
import statistics
import subprocess
import sys
import time

import features
import targets
from gimp import ROOT, fresh_copy, kill_descendants, opening
from report import at_most

sys.path.insert(0, str(ROOT / "tests/gimp-dialog"))
import session  # noqa: E402


@contextlib.contextmanager
def desktop(run):
    """GIMP with its window open, on a display of its own."""
    with subprocess.Popen(["Xvfb", "-displayfd", "1", "-screen", "0", "1920x1080x24", "-noreset"],
                          stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            os.environ["DISPLAY"] = f":{server.stdout.readline().strip()}"
            with session.window_manager():
                gimp = session.Gimp(run.build / "plug-in/gimp2/frostbloom", run.folder)
                try:
                    gimp.run("#t")
                    yield gimp
                finally:
                    kill_descendants(gimp.process)
                    gimp.process.wait()
        finally:
            server.terminate()


class Dialog:
    """It is open, and has drawn its exact picture. `before` is Script-Fu to run first."""

    def __init__(self, gimp, name, words, before=""):
        call = session.filter_call(name, "RUN-INTERACTIVE", -1, words, "layer")
        self.gimp, start = gimp, time.monotonic()

        def send():
            self.finished = gimp.send(before + call)

        frames = gimp.redrawn(send)
        first = min([frames[0].time, *(at for at in gimp.placeholders() if at > start)])
        self.first_ms, self.exact_ms = 1000 * (first - start), 1000 * (frames[-1].time - start)
        time.sleep(0.3)  # for the window to get the focus

    def steps(self, count):
        """For each, the milliseconds until a picture, and until the exact one."""
        changes = [self.gimp.redrawn(lambda: session.keys("Up")) for _ in range(count)]
        return [(1000 * frames[0].delay, 1000 * frames[-1].delay) for frames in changes]

    def close(self):
        session.keys("Escape")
        self.finished()

    def cancel_ms(self):
        session.xdotool("key", "Return", "sleep", 0.1)
        start = time.monotonic()
        session.xdotool("key", "--delay", 0, "Escape")
        return 1000 * (time.monotonic() - start) if self.finished() == "(#f)" else None


def dialog(run):
    count, loaded = 2 if run.quick else 5, []
    run.scale = max(run.scale, 0.3)  # so that a large photo is larger than the preview

    def measure(feature, photo):
        if photo not in loaded:
            loaded.append(photo)
            gimp.run(opening("photo", photo.save(run.folder / "photo.tiff")))
        gimp.run(fresh_copy(photo, feature.setup))
        first = Dialog(gimp, feature.filter, feature.words_for(photo))
        fitted = first.steps(count)
        enlarged = []
        if photo.large:  # a small one is fitted at 100%
            gimp.redrawn(lambda: session.keys("ctrl+1"))
            enlarged = first.steps(count)
        first.close()
        second = Dialog(gimp, feature.filter, feature.words_for(photo))
        cancel_ms = second.cancel_ms()
        gimp.run("(gimp-image-delete image)")
        shown, exact = zip(*fitted, *enlarged)
        return [ms and at_most(ms, limit) for ms, limit in [
            (min(first.first_ms, second.first_ms), targets.FIRST_PICTURE_MS),
            (statistics.median(shown[:count]), targets.SLIDER_MS),
            (statistics.median(shown[count:]) if enlarged else None, targets.SLIDER_MS),
            (max(shown), targets.SLIDER_MS),
            (max(exact), targets.EXACT_PICTURE_MS),
            (cancel_ms, targets.CANCEL_MS)]]

    with desktop(run) as gimp:
        features.measure_each(run, "The dialog in GIMP 2.10, RGB 8-bit",
                              ["first picture", "fitted", "at 100%", "slowest", "exact", "cancel"],
                              measure, 24, features.table(run), sample=2)
