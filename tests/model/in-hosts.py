#!/usr/bin/python3
# SPDX-License-Identifier: GPL-3.0-or-later
"""Usage: in-hosts.py MODULE PLUG-IN GIMP-MAJOR [TEST...]

Depth from the photo in scripts, folder runs and the GEGL operations. The model takes red for near."""

import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from unittest import mock

import numpy as np
from PIL import Image

TESTS = Path(__file__).resolve().parent.parent
sys.path += [str(TESTS / "support"), str(TESTS / "batch")]
import models  # noqa: E402
from job import Job, quoted, run_jobs, start_gimp  # noqa: E402
from tap import real_pictures, run_in_folders  # noqa: E402

MODULE, PLUG_IN = map(os.path.abspath, sys.argv[1:3])
GIMP_3 = sys.argv[3] == "3"
HELPER = os.environ["FROSTBLOOM_DEPTH_HELPER"]
AIMED = "depth-source=photo aim=subject"


def start(model=True):
    """Gives the test a cache of its own, and a helper that notes each of its starts."""
    os.environ.pop("FROSTBLOOM_DEPTH_MODEL", None)
    os.environ["FROSTBLOOM_DEPTH_HELPER"] = HELPER
    if model:
        os.environ["FROSTBLOOM_ONNXRUNTIME"] = models.runtime()
        os.environ["FROSTBLOOM_DEPTH_MODEL"] = os.path.abspath(models.channel_model())
    Path("starts").touch()
    Path("helper").write_text(f'#!/bin/sh\necho >>{shlex.quote(os.path.abspath("starts"))}\n'
                              f'exec {shlex.quote(HELPER)} "$@"\n')
    Path("helper").chmod(0o755)
    os.environ["FROSTBLOOM_DEPTH_HELPER"] = os.path.abspath("helper")
    os.environ["XDG_CACHE_HOME"] = os.path.abspath("cache")


def starts():
    return len(Path("starts").read_text())


def save_photo(path, x, mode="RGB"):
    """An orange ball at (x, 100), before a green wall."""
    rows, columns = np.mgrid[:200, :300]
    inside = np.hypot(columns - x, rows - 100) < 45
    pixels = np.where(inside[..., None], (240, 120, 20), (30, 140, 60)).astype("uint8")
    Path(path).parent.mkdir(exist_ok=True)
    Image.fromarray(pixels).convert(mode).save(path)


def is_colored(path, x, y):
    pixel = Image.open(path).convert("RGB").getpixel((x, y))
    return max(pixel) - min(pixel) > 30


def assert_only_the_ball(path, x):
    assert all(is_colored(path, x + dx, 100 + dy) for dx, dy in ((0, 0), (38, 0), (-38, 0), (0, 38)))
    assert not is_colored(path, 150, 10) and not is_colored(path, 300 - x, 100)


def script(path, words, result, before=""):
    """Without a path, it filters the image that is open."""
    load = quoted(str(path)) + ("" if GIMP_3 else ' ""')
    image = f"(car (gimp-file-load RUN-NONINTERACTIVE {load}))" if path else "1"
    call = (f"#:image image #:drawables (vector layer) #:settings {quoted(words)}" if GIMP_3
            else f"RUN-NONINTERACTIVE image layer -1 {quoted(words)}")
    save = quoted(result) if GIMP_3 else f'layer {quoted(result)} ""'
    return (f"(let* ((image {image})"
            f"       (layer (car (gimp-image-flatten image))))"
            f"  {before} (plug-in-color-spread {call}) (gimp-file-save RUN-NONINTERACTIVE image {save}))")


def gimp(*scripts):
    return start_gimp(PLUG_IN, *scripts).communicate()[0]


def test_script_estimates_once():
    start()
    save_photo("photo.png", 70)
    log = gimp(script("photo.png", AIMED, "first.png"), script("photo.png", AIMED, "second.png"))
    assert Path("second.png").exists(), log
    assert_only_the_ball("first.png", 70)
    assert Image.open("first.png").tobytes() == Image.open("second.png").tobytes()
    assert starts() == 1


def test_script_without_a_model_names_the_command():
    start(model=False)
    save_photo("photo.png", 70)
    log = gimp(script("photo.png", AIMED, "out.png"))
    assert "--setup" in log and not Path("out.png").exists(), log
    assert starts() == 0


def test_script_uses_the_phones_map_until_a_crop():
    start(model=False)
    photo = real_pictures() / "phones/android-gdepth.jpg"
    edits = {"whole.png": "", "flipped.png": "(gimp-image-flip image ORIENTATION-HORIZONTAL)",
             "cropped.png": "(gimp-image-crop image 600 800 0 0)"}
    # GIMP 3 knows the file of an image that its user opens, but not of one that a script loads.
    # There, the script has to name it.
    with mock.patch.dict(os.environ, GIMP_OPEN=str(photo) if GIMP_3 else ""):
        log = "".join(gimp(script(None if GIMP_3 else photo, AIMED, name, edit))
                      for name, edit in edits.items())
    log += gimp(script(photo, f"depth-file={shlex.quote(str(photo))} aim=subject", "named.png"))
    assert Path("flipped.png").exists() and "--setup" in log and not Path("cropped.png").exists(), log
    whole, flipped = (np.ptp(np.asarray(Image.open(name).convert("RGB")), axis=2) > 0
                      for name in ("whole.png", "flipped.png"))
    assert Image.open("named.png").tobytes() == Image.open("whole.png").tobytes()
    assert 0.05 < whole.mean() < 0.8
    assert (whole != flipped[:, ::-1]).mean() < 0.08


def test_folder_uses_the_phones_map():
    start(model=False)
    job = Job(f"{real_pictures()}/phones/android*.jpg", words=AIMED, name="color-spread")
    run_jobs(PLUG_IN, job)
    colored = np.ptp(np.asarray(Image.open("out/android-gdepth.jpg").convert("RGB")), axis=2) > 8
    assert 0.02 < colored.mean() < 0.8, job.lines


def test_folder_loads_the_model_once():
    start()
    places = {"a.png": 60, "b.png": 235, "c.png": 80, "d.png": 220}
    for name, x in places.items():
        save_photo(f"in/{name}", x, "RGBA" if name == "d.png" else "RGB")
    job = Job("in", words=f"{AIMED} jobs=2", name="color-spread")
    run_jobs(PLUG_IN, job)
    for name, x in places.items():
        assert_only_the_ball(f"out/{name}", x)
    assert starts() == 1


def test_folder_without_a_model_is_refused_at_once():
    start(model=False)
    save_photo("in/a.png", 60)
    job = Job("in", words="depth-source=estimate", name="color-spread")
    run_jobs(PLUG_IN, job)
    assert job.outcomes() == {"": "error"} and "--setup" in job.reason(), job.lines


def test_estimate_settles_which_end_is_near():
    """A bare ramp shows nothing by itself. The photo's red says that the left is near."""
    start()
    ramp = np.tile(np.linspace(250, 5, 300).astype("uint8"), (200, 1))
    Image.fromarray(np.dstack([ramp, ramp * 0 + 90, ramp * 0 + 200])).save("photo.png")
    Image.fromarray(ramp).save("near.png")
    Image.fromarray(255 - ramp).save("far.png")
    words = "center-x=3 radius=40 fade=0 noise=0"
    log = gimp(*[script("photo.png", f"depth-file={name}.png {words}", f"by-{name}.png") for name in ("near", "far")],
               script("photo.png", f"depth-file=near.png depth-type=inverse {words}", "right.png"),
               script("photo.png", f"depth-file=near.png depth-type=inverse depth-invert=true {words}", "wrong.png"))
    assert Path("by-far.png").exists(), log
    right, wrong, *found = (np.ptp(np.asarray(Image.open(f"{name}.png")), axis=2) > 0
                            for name in ("right", "wrong", "by-near", "by-far"))
    assert (right != wrong).mean() > 0.05
    assert all((each != right).mean() < 0.01 for each in found)
    del os.environ["FROSTBLOOM_DEPTH_MODEL"]
    assert "which end is near" in gimp(script("photo.png", "depth-file=near.png", "out.png"))


def test_gegl_operation_needs_no_file():
    start()
    save_photo("photo.png", 230)
    Path("data/gegl-0.4/plug-ins").mkdir(parents=True)
    shutil.copy(MODULE, "data/gegl-0.4/plug-ins")
    subprocess.run(["gegl", "photo.png", "-o", "out.png", "--", "frostbloom:color-spread", *AIMED.split()],
                   env={**os.environ, "XDG_DATA_HOME": os.path.abspath("data")}, timeout=120, check=True,
                   capture_output=True)
    assert_only_the_ball("out.png", 230)
    assert starts() == 1


run_in_folders(globals(), sys.argv[4:])
