# SPDX-License-Identifier: GPL-3.0-or-later
"""A GIMP with its window open, driven through xdotool and through Script-Fu."""

import os
import re
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

RUN_GIMP = Path(__file__).parent.parent / "gimp" / "run-gimp"

# Evaluates each numbered file as it appears, and answers in another. An error is an answer too.
SERVER = """
(let next ((n 0))
  (let ((path (string-append "{folder}/" (number->string n))))
    (cond ((file-exists? "{folder}/quit") n)
          ((file-exists? path)
           (let ((value (catch 'failed
                          (eval (call-with-input-file path read) (interaction-environment)))))
             (call-with-output-file (string-append path ".answer")
               (lambda (port) (write value port) (newline port))))
           (next (+ n 1)))
          (else (usleep 5000) (next n)))))
"""


def wait_for(what, condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"Timed out waiting for {what}"
        time.sleep(0.01)
    return value


def output_of(*words):
    return subprocess.run([str(word) for word in words], capture_output=True, encoding="utf-8",
                          check=False, timeout=30).stdout


GIMP_3 = " 3." in output_of("gimp-console", "--version")


def literal(text):
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def filter_call(name, mode, depth, words, layer="photo"):
    """Script-Fu that calls a filter on a layer of `image`."""
    if GIMP_3:
        return (f"(plug-in-{name} #:run-mode {mode} #:image image #:drawables (vector {layer}) "
                f"#:depth {depth} #:settings {literal(words)})")
    return f"(plug-in-{name} {mode} image {layer} {depth} {literal(words)})"


def xdotool(*words):
    return output_of("xdotool", *words)


def keys(*names):
    xdotool("key", "--delay", 60, *names)


def find_window(role):
    windows = re.findall(r"0x\w+", output_of("xprop", "-root", "_NET_CLIENT_LIST"))
    return next((window for window in windows
                 if f'"{role}' in output_of("xprop", "-id", window, "WM_WINDOW_ROLE")), None)


def geometry(window):
    """x, y, width and height on the screen; nothing once the window is gone."""
    text = output_of("xwininfo", "-id", window)
    return [int(number) for number in re.findall(r"(?:Absolute .*|Width|Height):\s+(-?\d+)", text)]


@contextmanager
def window_manager():
    with subprocess.Popen(["openbox"], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as wm:
        try:
            yield
        finally:
            wm.terminate()


def clipboard():
    # With no target named, xclip falls back on Latin-1 if it asks just before the copy is made.
    return output_of("xclip", "-out", "-selection", "clipboard", "-target",
                     "text/plain;charset=utf-8")


class Frame(NamedTuple):
    """A picture that a preview has drawn."""
    time: float  # monotonic
    delay: float  # since it was asked for, in seconds
    draft: bool


class Gimp:
    """`folder` holds its log, and the user's presets and last values."""

    def __init__(self, plug_in, folder, run_gimp=RUN_GIMP, **environment):
        self.folder = Path(folder) / f"gimp-{time.monotonic_ns()}"
        self.folder.mkdir()
        self.sent = 0
        environment = {**os.environ, "XDG_CONFIG_HOME": str(folder), "NO_AT_BRIDGE": "1",
                       "G_MESSAGES_DEBUG": "Frostbloom", **environment}
        with open(self.folder / "log", "wb") as log:
            self.process = subprocess.Popen(
                [run_gimp, "--gui", plug_in, "--", SERVER.format(folder=self.folder)],
                env=environment, stdout=log, stderr=log)

    def send(self, scheme):
        """Returns a function that waits for the value, as text."""
        path = self.folder / str(self.sent)
        self.sent += 1
        path.with_suffix(".new").write_text(f"(begin {scheme}\n)", encoding="utf-8")
        path.with_suffix(".new").rename(path)
        answer = path.with_suffix(".answer")

        def read():
            text = answer.read_text(encoding="utf-8") if answer.exists() else ""
            return text.endswith("\n") and text.strip()

        return lambda: wait_for(scheme, read)

    def run(self, scheme):
        value = self.send(scheme)()
        assert value != "failed", f"{scheme}\n{self.log()[-2000:]}"
        return value

    def log(self):
        text = (self.folder / "log").read_text(encoding="utf-8", errors="replace")
        return "\n".join(line for line in text.splitlines() if line and "pixmap" not in line)

    def frames(self):
        found = re.findall(r"Drew a (frame|draft) at (\d+) us, (\d+) us", self.log())
        return [Frame(int(at) / 1e6, int(delay) / 1e6, kind == "draft")
                for kind, at, delay in found]

    def placeholders(self):
        """When the original was drawn while depth was on its way."""
        return [int(at) / 1e6 for at in re.findall(r"Drew a placeholder at (\d+) us", self.log())]

    def redrawn(self, action):
        """Does `action`, waits for an exact preview, and returns the frames drawn meanwhile."""
        count = len(self.frames())
        action()
        wait_for("the preview", lambda: any(not frame.draft for frame in self.frames()[count:]))
        return self.frames()[count:]

    def open_as_layers(self, photo, depth):
        """Defines `image`, `photo` and `depth`, as File > Open as Layers leaves them."""
        self.run(f"""
            (define image (car (gimp-file-load RUN-NONINTERACTIVE "{photo}" "")))
            (define photo (car (gimp-image-get-active-layer image)))
            (define depth (car (gimp-file-load-layer RUN-NONINTERACTIVE image "{depth}")))
            (gimp-image-insert-layer image depth 0 0)""")

    def quit(self):
        (self.folder / "quit").touch()
        keys("Escape")  # in case a dialog is still open
        self.process.wait(60)
