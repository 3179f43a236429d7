#!/usr/bin/python3
# SPDX-License-Identifier: GPL-3.0-or-later
"""Usage: in-hosts.py MODULE PLUG-IN GIMP-VERSION [TEST...]

The operations in real programs, found where an install for one user puts them."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from PIL import Image, ImageChops

TESTS = Path(__file__).resolve().parent.parent
sys.path.append(str(TESTS / "support"))
from tap import run_in_folders  # noqa: E402

MODULE, PLUG_IN = map(os.path.abspath, sys.argv[1:3])
GIMP = tuple(map(int, sys.argv[3].split(".")[:2]))
FROST = {"radius": 9.5, "edge": "wrap", "tint-opacity": 30, "tint": "#ff8000", "dither": True, "seed": 7}
SPREAD = {"center-x": 30, "radius": 45, "depth-type": "distance", "depth-file": "深 度.png",
          "boundary-opacity": 60}


def run(*words):
    folder = Path("data/gegl-0.4/plug-ins")
    folder.mkdir(parents=True, exist_ok=True)
    shutil.copy(MODULE, folder)
    # Without its fonts, GIMP 3.0 reports a critical error of its own as it quits.
    env = {**os.environ, "XDG_DATA_HOME": os.path.abspath("data"), "GIMP_FONTS": "1"}
    done = subprocess.run(words, env=env, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8",
                          errors="replace", timeout=280, check=False)
    return done.stdout


def gimp(*scripts, language="--", window=False):
    program = TESTS / "gimp" / "run-gimp"
    log = run(*(["xvfb-run", "-a", program, "--gui"] if window else [program]), PLUG_IN, language, *scripts)
    # GIMP 3.2's window prints a critical warning about its input device as it quits, also without Frostbloom.
    assert not re.search("Error|XCF Warning|no property named|CRITICAL(?!: gimp_device_info)|type unsupported", log), log
    return log


def make_pictures():
    size = (240, 160)
    Image.merge("RGB", [Image.effect_noise(size, 90) for _ in "rgb"]).save("photo.png")
    depth = Image.new("I;16", size, 1000)
    depth.paste(Image.new("I;16", (100, 160), 4000), (140, 0))
    depth.save(SPREAD["depth-file"])


def words_of(settings):
    return [f"{key}={str(value).lower() if value is True else value}" for key, value in settings.items()]


def by_procedure(name, settings, folder):
    words = " ".join(f"'{word}'" for word in words_of(settings))
    return f'(plug-in-frostbloom-batch RUN-NONINTERACTIVE "{name}" "photo.png" "{folder}" "{words}")'


def difference(first, second):
    pictures = [Image.open(path).convert("RGB") for path in (first, second)]
    return max(most for _, most in ImageChops.difference(*pictures).getextrema())


def test_gegl_command_matches_the_procedures():
    make_pictures()
    cases = {"frosted-glass": FROST, "color-spread": SPREAD}
    gimp(*[by_procedure(name, settings, name) for name, settings in cases.items()])
    for name, settings in cases.items():
        log = run("gegl", "photo.png", "-o", "out.png", "--", f"frostbloom:{name}", *words_of(settings))
        assert difference("out.png", f"{name}/photo.png") <= 1, log
        assert difference("out.png", "photo.png") > 50


def test_gegl_command_names_a_missing_depth_file():
    make_pictures()
    log = run("gegl", "photo.png", "-o", "out.png", "--", "frostbloom:color-spread", "depth-file=gone.png")
    assert "gone.png" in log and difference("out.png", "photo.png") == 0, log


def test_gegl_command_turns_photo_and_map_alike():
    """It heeds neither file's orientation. The far wall is on the right as they are stored."""
    depth = Image.new("L", (240, 160), 255)
    depth.paste(0, (180, 0, 240, 160))
    for orientation in 3, 6:
        exif = Image.Exif()
        exif[0x0112] = orientation
        Image.new("RGB", depth.size, "red").save("photo.jpg", exif=exif)
        depth.save("depth.jpg", exif=exif)
        log = run("gegl", "photo.jpg", "-o", "out.png", "--", "frostbloom:color-spread", "depth-file=depth.jpg",
                  "depth-type=inverse", "radius=70")
        left, right = (Image.open("out.png").convert("RGB").getpixel((x, 80)) for x in (30, 210))
        assert left[0] > 200 + left[1] and len(set(right)) == 1, (left, right, log)


def test_released_card_keeps_its_frost():
    shutil.copy(TESTS / "released" / "card.xcf", ".")
    if GIMP < (3, 0):
        load, layers = '"card.xcf" "card.xcf"', "(cadr (gimp-image-get-layers image))"
        call = 'RUN-NONINTERACTIVE image card -1 "source=below"'
    else:
        load, layers = '"card.xcf"', "(car (gimp-image-get-layers image))"
        call = '#:image image #:drawables (vector card) #:settings "source=below"'
    log = gimp(f"""(let* ((image (car (gimp-file-load RUN-NONINTERACTIVE {load})))
                          (card (vector-ref {layers} 0))
                          (old (vector-ref {layers} 1))
                          (new (car (plug-in-frosted-glass {call}))))
                     (if (and (= (vector-length {layers}) 3) (= (vector-ref {layers} 1) new) (not (= old new)))
                         (gimp-message "replaced")))""")
    assert "replaced" in log, log


def test_symbols_are_hidden():
    listed = run("nm", "--dynamic", "--defined-only", "--format=just-symbols", MODULE).split()
    assert sorted(listed) == ["g_module_check_init", "gegl_module_query", "gegl_module_register"], listed


def arguments_of(settings):
    def value_of(value):
        return "TRUE" if value is True else f'"{value}"' if isinstance(value, str) else value
    return " ".join(f"#:{key} {value_of(value)}" for key, value in settings.items())


# Script-Fu can add an effect, but only Python can change one.
REOPEN = """
import gi
gi.require_version("Gimp", "3.0")
from gi.repository import Gimp, Gio

def export(name):
    Gimp.file_save(Gimp.RunMode.NONINTERACTIVE, image, Gio.File.new_for_path(name), None)

image = Gimp.file_load(Gimp.RunMode.NONINTERACTIVE, Gio.File.new_for_path("saved.xcf"))
[effect] = image.get_layers()[0].get_filters()
export("reopened.png")
effect.get_config().set_property("radius", 20.0)
effect.update()
export("edited.png")
effect.delete()
export("removed.png")
"""


def by_effect(name, settings, path):
    return f"""(let* ((image (car (gimp-file-load RUN-NONINTERACTIVE "photo.png")))
                      (layer (vector-ref (car (gimp-image-get-layers image)) 0)))
                 (gimp-drawable-append-new-filter layer "frostbloom:{name}" "" LAYER-MODE-REPLACE 1.0
                                                  {arguments_of(settings)})
                 (gimp-file-save RUN-NONINTERACTIVE image "{path}"))"""


def layer_effect_survives(name, settings):
    make_pictures()
    gimp(by_effect(name, settings, "saved.xcf"),
         by_procedure(name, settings, "first"),
         by_procedure(name, {**settings, "radius": 20}, "second"))
    Path("reopen.py").write_text(REOPEN)
    gimp("reopen.py", language="--python")
    assert difference("reopened.png", "first/photo.png") == 0
    assert difference("edited.png", "second/photo.png") == 0
    assert difference("edited.png", "reopened.png") > 5
    assert difference("removed.png", "photo.png") == 0


if GIMP >= (3, 0):  # GIMP 2.10 has no layer effects
    def test_frosted_glass_stays_editable_in_xcf():
        layer_effect_survives("frosted-glass", FROST)

    def test_color_spread_stays_editable_in_xcf():
        layer_effect_survives("color-spread", SPREAD)

    def test_released_effects_look_the_same():
        shutil.copy(TESTS / "released" / "effects.xcf", ".")
        gimp("""(gimp-file-save RUN-NONINTERACTIVE (car (gimp-file-load RUN-NONINTERACTIVE "effects.xcf"))
                                "effects.png")""")
        assert difference("effects.png", TESTS / "released" / "effects.png") <= 1

    def test_pattern_from_a_layer_is_refused_and_still_opens():
        make_pictures()
        gimp(by_effect("frosted-glass", {"pattern": "layer"}, "saved.xcf"))
        log = gimp("""(gimp-file-save RUN-NONINTERACTIVE (car (gimp-file-load RUN-NONINTERACTIVE "saved.xcf"))
                                      "reopened.png")""")
        assert "sees no other layer" in log and difference("reopened.png", "photo.png") == 0, log


if GIMP >= (3, 2):  # see fb_chooser_new()
    def test_script_gives_no_warning_while_the_window_is_open():
        make_pictures()
        gimp(by_effect("color-spread", SPREAD, "out.png"), by_procedure("color-spread", SPREAD, "expected"),
             window=True)
        assert difference("out.png", "expected/photo.png") == 0


if __name__ == "__main__":
    run_in_folders(globals(), sys.argv[4:])
