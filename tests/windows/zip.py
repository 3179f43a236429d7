#!/usr/bin/python3 -B
# SPDX-License-Identifier: GPL-3.0-or-later
"""Usage: zip.py GIMP LOCAL-APP-DATA RUNTIME-WHEEL [TEST...]

The unpacked zip under Wine, as a user has it: folder runs, their command, exports, the on-canvas
filters, the translations and the depth helper. build-aux/windows/test starts this in the user's GIMP
folder, whose name has Chinese letters, a space and brackets."""

import contextlib
import http.server
import json
import math
import os
import shutil
import subprocess
import sys
import threading
from pathlib import Path

from PIL import Image, ImageChops, ImageSequence

sys.path.append(str(Path(__file__).resolve().parent.parent / "support"))
import models
import tap

GIMP, LOCAL_APP_DATA, WHEEL = sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3])
PROFILE = Path.cwd()
OWN = PROFILE / "plug-ins/frostbloom"
WORK = PROFILE / "照片 [2]"
ON_WINDOWS = os.environ["GIMP3_DIRECTORY"] + "\\" + WORK.name

# Wine makes a console only for a program that has a terminal. Without one, it answers GLib's question
# for the code page with an error that Windows does not give, and GLib stops in a message box. GLib
# asks whenever LANG names no encoding, as when GIMP has been set to a language.
SCREEN, TERMINAL = os.openpty()


def wine(*words, **environment):
    # Not through a pipe: GLib starts a bus that outlives GIMP, and would keep it open.
    with open("log", "wb") as log:
        done = subprocess.run(["wine", *words], env={**os.environ, **environment}, timeout=200,
                              check=False, stdin=TERMINAL, stdout=log, stderr=log)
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


def command(*words, **environment):
    return wine(OWN / "frostbloom-batch.exe", *words, **environment)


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


def test_the_command_tells_how_the_run_went():
    done = command("frosted-glass", f"{ON_WINDOWS}\\*.png", f"{ON_WINDOWS}\\命令", "radius=5")
    assert done.returncode == 0 and not same("命令/海.png", "海.png")
    assert done.stdout.splitlines() == [f"[1/1] {ON_WINDOWS}\\海.png: Done.",
                                        "Written: 1. Skipped: 0. Failed: 0."]
    done = command("frosted-glass", f"{ON_WINDOWS}\\*.gif", f"{ON_WINDOWS}\\命令")
    assert done.returncode == 1 and "No picture matches" in done.stdout
    assert command("frosted-glass").returncode == 2


def test_the_command_gets_a_bare_pattern_whole():
    # On Windows it is the program's C library that may expand one, and not the shell.
    with contextlib.chdir(WORK):
        done = command("frosted-glass", "*.*G", "两张", "radius=5")
    assert done.returncode == 0
    assert {path.name for path in (WORK / "两张").iterdir()} == {"海.png", "山.JPG"}


def test_the_command_on_a_chinese_windows():
    done = command("frosted-glass", f"{ON_WINDOWS}\\海.png", f"{ON_WINDOWS}\\国", LANG="zh_CN.UTF-8")
    assert done.returncode == 0 and "海.png: 已完成。" in done.stdout


def test_gimp_in_chinese():
    (PROFILE / "gimprc").write_text('(language "zh_CN")\n')
    try:
        done = command("frosted-glass", f"{ON_WINDOWS}\\*.png", f"{ON_WINDOWS}\\中文", "radius=5")
    finally:
        (PROFILE / "gimprc").unlink()
    assert done.returncode == 0 and "已完成。" in done.stdout


def test_a_stored_preset():
    presets = LOCAL_APP_DATA / "frostbloom/frosted-glass-presets.ini"
    presets.parent.mkdir(exist_ok=True)
    presets.write_text("[Frostbloom]\nversion=1\n[Preset 1]\nname=磨砂\nsettings=radius=7\n",
                       encoding="utf-8", newline="\r\n")  # as Notepad leaves it
    assert folder_run("frosted-glass", "预设", "preset=磨砂").returncode == 0
    assert folder_run("frosted-glass", "半径", "radius=7").returncode == 0
    assert same("预设/海.png", "半径/海.png") and not same("预设/海.png", "海.png")


def test_openexr_is_written_and_read():
    # Only black and white, which stay the same in linear light.
    Image.open(WORK / "深度/海.tif").point(lambda z: 255 * (z > 100)).save(WORK / "深度/米.tif")
    assert folder_run("frosted-glass", "深度", "radius=0 format=exr", "深度\\米.tif").returncode == 0
    for kind in "exr", "tif":
        settings = f"depth-file='{ON_WINDOWS}\\深度\\米.{kind}' depth-type=linear radius=30"
        assert folder_run("color-spread", kind, settings).returncode == 0
    assert same("exr/海.png", "tif/海.png") and not same("exr/海.png", "海.png")


def test_depth_from_a_heic_photo():
    shutil.copy(tap.real_pictures() / "phones/iphone.heic", WORK / "深度/狗.heic")
    with Image.open(tap.real_pictures() / "iphone-pug/colour.jpg") as photo:
        photo.reduce(photo.width // 400).save(WORK / "狗.tif")
    done = folder_run("color-spread", "手机", "'depth-pattern=深度\\{name}.heic' radius=30", "狗.tif")
    assert done.returncode == 0 and not same("手机/狗.tif", "狗.tif")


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


def test_animations_are_exported():
    for kind in "gif", "webp":
        settings = json.dumps(f"frames=5 export='{ON_WINDOWS}\\动画.{kind}'", ensure_ascii=False)
        done = gimp(f"""
            (let* ((image (car (gimp-image-new 64 48 0)))
                   (layer (car (gimp-layer-new image "" 64 48 0 100 28))))
              (gimp-image-insert-layer image layer 0 0)
              (gimp-context-set-foreground '(220 60 20))
              (gimp-drawable-fill layer 0)
              (plug-in-color-spread #:run-mode 1 #:image image #:drawables (vector layer)
                                    #:settings {settings}))""")
        assert done.returncode == 0
        with Image.open(WORK / f"动画.{kind}") as movie:
            first, *_, last = (frame.convert("RGB").getpixel((2, 2))
                               for frame in ImageSequence.Iterator(movie))
        assert max(first) - min(first) < 8 and math.dist(last, (220, 60, 20)) < 12


class Mirror(http.server.SimpleHTTPRequestHandler):
    def translate_path(self, path):
        return str(WHEEL.with_name(Path(path).name))


def test_depth_from_the_photo_and_its_cache():
    if not WHEEL.exists():
        raise tap.Skip("pip could not download ONNX Runtime")
    for folder in list(LOCAL_APP_DATA.rglob("frostbloom/depth")):  # the runtime, and the cache
        shutil.rmtree(folder)
    server = http.server.HTTPServer(("127.0.0.1", 0), Mirror)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    assert wine(OWN / "frostbloom-depth.exe", "--setup", "--only=runtime", no_proxy="127.0.0.1",
                FROSTBLOOM_PYPI_MIRROR=f"http://127.0.0.1:{server.server_port}").returncode == 0
    shutil.copy(models.channel_model(), WORK / "模型.onnx")
    settings = f"depth-source=estimate depth-model='{ON_WINDOWS}\\模型.onnx' radius=30"
    assert folder_run("color-spread", "估计", settings).returncode == 0
    assert folder_run("color-spread", "缓存", settings, FROSTBLOOM_DEPTH_HELPER="none").returncode == 0
    assert same("缓存/海.png", "估计/海.png") and not same("估计/海.png", "海.png")


make_pictures()
tap.run_in_folders(globals(), sys.argv[4:])
