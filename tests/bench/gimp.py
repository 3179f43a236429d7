# SPDX-License-Identifier: GPL-3.0-or-later
"""A Script-Fu prompt in a running GIMP, which times calls from the plug-in's start to GIMP's merge."""

import concurrent.futures
import contextlib
import os
import pathlib
import re
import signal
import subprocess
import tempfile
import time

from bridge import Refused
from timing import once_ms

ROOT = pathlib.Path(__file__).resolve().parent.parent.parent
RUN_GIMP = ROOT / "tests/gimp/run-gimp"

# Each piece of code has a pipe of its own, which GIMP waits on.
PROMPT = """
(let next ((n 0))
  (gimp-message
    (call/cc (lambda (answer)
      (set! *error-hook* (lambda (reason . details) (answer (string-append "<failed> " reason))))
      (eval (call-with-input-file (string-append "{folder}/" (number->string n)) read)
            (interaction-environment))
      "<done>")))
  (next (+ n 1)))"""


def fresh_copy(photo, setup=""):
    """Script-Fu that defines `image` as a duplicate of `photo-image`, with undo on, and `layer` as
    the one to filter. See Feature.setup."""
    width, height = photo.size
    return """(define image (car (gimp-image-duplicate photo-image)))
              (define layer (car (gimp-image-get-active-layer image)))""" + {
        "": "",
        "selection": f"""(gimp-image-select-round-rectangle image CHANNEL-OP-REPLACE 20 20
                           {width - 40} {height - 40} {width // 15} {width // 15})""",
        "card": f"""(define layer (car (gimp-layer-new-from-drawable layer image)))
                    (gimp-image-insert-layer image layer 0 0)
                    (gimp-layer-resize layer {width * 2 // 5} {height * 2 // 5}
                                       {-width // 6} {-height // 6})
                    (gimp-drawable-fill layer FILL-WHITE)""",
    }[setup]


def opening(name, path):
    """Script-Fu that defines NAME-image, and NAME as its layer."""
    return f"""(define {name}-image (car (gimp-file-load RUN-NONINTERACTIVE "{path}" "{path}")))
               (define {name} (car (gimp-image-get-active-layer {name}-image)))"""


class Gimp:
    """GIMP 2.10."""

    title = "GIMP 2.10"
    copy = "(plug-in-copy-pixels 1 image layer)"

    def __init__(self, run):
        self.folder = pathlib.Path(tempfile.mkdtemp(dir=run.folder))
        self.count, self.photo = 0, None
        os.mkfifo(self.folder / "0")
        self.process = subprocess.Popen([*self.command(run), "--", PROMPT.format(folder=self.folder)],
                                        stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)

    def command(self, run):
        return [RUN_GIMP, run.build / "plug-in/gimp2/frostbloom", run.build / "tests/bench/copy-pixels"]

    def call(self, name, words, depth="-1"):
        return f'(plug-in-{name} 1 image layer {depth} "{words}")'

    def gaussian(self, sigma):
        size = 3.33 * sigma  # where the curve falls to 1/255
        return f"(plug-in-gauss 1 image layer {size} {size} 0)"

    def __enter__(self):
        return self

    def __exit__(self, failure, *details):
        if failure:
            kill_descendants(self.process)
        else:
            self.send("(gimp-quit 1)")
        self.process.communicate()

    def send(self, code):
        self.count += 1
        os.mkfifo(self.folder / str(self.count))
        while self.process.poll() is None:
            try:
                pipe = os.open(self.folder / str(self.count - 1), os.O_WRONLY | os.O_NONBLOCK)
            except OSError:  # GIMP is not yet waiting on it
                time.sleep(0.001)
                continue
            with open(pipe, "w") as file:
                file.write(f"(begin {code})")
            return

    def run(self, code):
        self.send(code)
        said = []
        for line in self.process.stderr:
            if "<done>" in line:
                return
            if "<failed>" in line:
                raise Refused(line.partition("<failed>")[2].strip())
            said.append(line)
        raise RuntimeError(f"GIMP ended at {code}\n{''.join(said)}")

    def load(self, name, picture):
        """`picture` is a Photo."""
        path = picture.save(self.folder / f"{name}.tiff")
        self.run(opening(name, path))
        path.unlink()

    def use(self, photo, alpha=True):
        """Makes this the photo that calls are timed on."""
        if photo is self.photo:
            return
        if self.photo:
            self.run("(gimp-image-delete photo-image)")
        self.photo = photo
        self.load("photo", photo)
        if alpha:
            self.run("(gimp-layer-add-alpha photo)")

    def time_ms(self, code, setup=""):
        self.run(fresh_copy(self.photo, setup))
        try:
            return once_ms(lambda: self.run(code))
        finally:
            self.run("(gimp-image-delete image)")

    def best_ms(self, code, rounds, setup=""):
        return min(self.time_ms(code, setup) for _ in range(rounds))

    def watch(self, code, setup=""):
        """The time, which the watching lengthens a little, and the plug-in's peak memory in MB."""
        with concurrent.futures.ThreadPoolExecutor() as pool:
            call, peak = pool.submit(self.time_ms, code, setup), 0
            while not call.done():
                peak = max(peak, peak_mb(self.process))
                time.sleep(0.01)
            return call.result(), peak or None


class Gimp3(Gimp):
    """This system's GIMP 3, or else that of build-aux/debian13."""

    title = "GIMP 3"
    copy = "(plug-in-copy-pixels #:image image #:drawable layer)"

    def command(self, run):
        programs = ["plug-in/gimp3/frostbloom", "tests/bench/copy-pixels"]
        system, build = [], run.build
        if not (build / programs[0]).exists():
            system, build = [ROOT / "build-aux/debian13"], pathlib.Path("build/benchmark")
            script = 'source build-aux/common.sh && configure "$0" && ninja -C "$0" "$@"'
            subprocess.run([*system, "bash", "-c", script, build, *programs], check=True,
                           stdout=subprocess.DEVNULL)
        return [*system, "env", f"GIMP_TIMEOUT={os.environ['GIMP_TIMEOUT']}", RUN_GIMP,
                *(build / name for name in programs)]

    def call(self, name, words, depth="-1"):
        return (f'(plug-in-{name} #:image image #:drawables (vector layer) #:depth {depth} '
                f'#:settings "{words}")')

    def gaussian(self, sigma):
        return (f'(gimp-drawable-merge-new-filter layer "gegl:gaussian-blur" 0 LAYER-MODE-REPLACE 1'
                f' "std-dev-x" {sigma} "std-dev-y" {sigma})')


def read_proc(name):
    try:
        return pathlib.Path("/proc", name).read_text()
    except OSError:  # the process has ended
        return ""


def descendants(pid):
    for child in read_proc(f"{pid}/task/{pid}/children").split():
        yield int(child)
        yield from descendants(child)


def peak_mb(gimp_process):
    """The most memory that the plug-in has held so far, or 0 if it is not running."""
    statuses = (read_proc(f"{pid}/status") for pid in descendants(gimp_process.pid))
    return max((int(kb) * 1024 / 1e6 for status in statuses if status.startswith("Name:\tfrostbloom\n")
                for kb in re.findall(r"VmHWM:\s+(\d+)", status)), default=0)


def kill_descendants(process):
    for pid in list(descendants(process.pid)):
        with contextlib.suppress(OSError):
            os.kill(pid, signal.SIGKILL)
