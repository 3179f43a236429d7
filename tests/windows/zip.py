#!/usr/bin/python3 -B
# SPDX-License-Identifier: GPL-3.0-or-later
"""The unpacked zip under Wine, as a user has it: folder runs, the on-canvas filters and the depth
helper. build-aux/windows/test starts this in the user's GIMP folder, whose name has
Chinese letters, a space and brackets."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

from PIL import Image, ImageChops

sys.path.append(str(Path(__file__).resolve().parent.parent / "support"))
import models
import tap

GIMP = sys.argv[1]
PROFILE = Path.cwd()
OWN = PROFILE / "plug-ins/frostbloom"
WORK = PROFILE / "照片 [2]"
ON_WINDOWS = os.environ["GIMP3_DIRECTORY"] + "\\" + WORK.name


def wine(*words, **environment):
    # Not through a pipe: GLib starts a bus that outlives GIMP, and would keep it open.
    with open("log", "wb") as log:
        done = subprocess.run(["wine", *words], env={**os.environ, **environment}, timeout=600,
                              check=False, stdout=log, stderr=log)
    done.stdout = Path("log").read_text(encoding="utf-8", errors="replace")
    print(done.stdout, file=sys.stderr)
    return done


def gimp(scheme, **environment):
    return wine(GIMP, "--no-data", "--no-fonts", "--batch-interpreter=plug-in-script-fu-eval", "--quit",
                "--batch", scheme, **environment)


def folder_run(name, output, settings, pattern="*.png", **environment):
    texts = name, f"{ON_WINDOWS}\\{pattern}", f"{ON_WINDOWS}\\{output}", settings
    arguments = " ".join(json.dumps(text, ensure_ascii=False) for text in texts)
    return gimp(f"(plug-in-frostbloom-batch RUN-NONINTERACTIVE {arguments})", **environment)


def same(first, second):
    return not ImageChops.difference(*(Image.open(WORK / name).convert("RGB")
                                       for name in (first, second))).getbbox()


def make_pictures():
    (WORK / "深度").mkdir(parents=True)
    photo = Image.merge("RGB", [Image.effect_noise((240, 160), 90) for _ in "rgb"])
    photo.save(WORK / "海.png")
    exif = Image.Exif()
    exif[0x013B] = "The artist"
    photo.save(WORK / "山.JPG", exif=exif)
    Image.linear_gradient("L").resize(photo.size).save(WORK / "深度/海.tif")


def test_folder_run_with_depth_files():
    done = folder_run("color-spread", "结果", "'depth-pattern=深度\\{name}.*' depth-type=linear radius=30")
    assert done.returncode == 0 and "海.png" in done.stdout
    assert not same("结果/海.png", "海.png")


def test_metadata_is_kept_and_results_are_replaced():
    for _ in range(2):
        assert folder_run("frosted-glass", "结果", "radius=5 overwrite=true", "*.jpg").returncode == 0
    assert Image.open(WORK / "结果/山.JPG").getexif()[0x013B] == "The artist"


def test_on_canvas_filter_matches_the_folder_run():
    assert folder_run("frosted-glass", "磨砂", "radius=9").returncode == 0  # GIMP's first start
    width, height = 64, 48
    raw = f"{ON_WINDOWS}\\canvas".replace("\\", "/")
    done = gimp(f"""
        (let* ((image (car (gimp-image-new {width} {height} 0)))
               (layer (car (gimp-layer-new image "" {width} {height} 0 100 28))))
          (gimp-image-insert-layer image layer 0 0)
          (gimp-drawable-fill layer 3)
          (gimp-image-select-rectangle image 2 0 0 32 {height})
          (gimp-drawable-edit-fill layer 0)
          (gimp-selection-none image)
          (define copy (car (gimp-layer-copy layer)))
          (gimp-image-insert-layer image copy 0 0)
          (gimp-drawable-merge-new-filter layer "frostbloom:frosted-glass" "" 62 1.0 #:radius 9)
          (plug-in-frosted-glass #:run-mode 1 #:image image #:drawables (vector copy) #:settings "radius=9")
          (call-with-output-file "{raw}" (lambda (port)
            (for-each (lambda (each) (write (gimp-drawable-get-pixel each 30 20) port) (newline port))
                      (list layer copy)))))""")
    assert "GParamSpec type unsupported" not in done.stdout
    on_canvas, by_plug_in = (WORK / "canvas").read_text().splitlines()
    assert on_canvas == by_plug_in and 0 < int(on_canvas.strip("()").split()[0]) < 255


def test_depth_from_the_photo():
    if wine(OWN / "frostbloom-depth.exe", "--setup", "--only=runtime").returncode != 0:
        raise tap.Skip("ONNX Runtime could not be downloaded")
    shutil.copy(models.channel_model(), WORK / "模型.onnx")
    done = folder_run("color-spread", "估计", "depth-source=estimate radius=30",
                      FROSTBLOOM_DEPTH_MODEL=f"{ON_WINDOWS}\\模型.onnx")
    assert done.returncode == 0 and not same("估计/海.png", "海.png")


make_pictures()
tap.run_in_folders(globals(), sys.argv[2:])
