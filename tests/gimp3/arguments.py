# SPDX-License-Identifier: GPL-3.0-or-later
"""Named arguments, from Python and from Script-Fu. It runs inside GIMP 3."""

import random
import re
import sys
from pathlib import Path

import gi

gi.require_version("Gimp", "3.0")
gi.require_version("Gegl", "0.4")
from gi.repository import Gegl, Gimp  # noqa: E402

sys.path.append(str(Path(__file__).resolve().parent.parent / "support"))
from tap import run_in_folders  # noqa: E402

FROST, SPREAD = "plug-in-frosted-glass", "plug-in-color-spread"
WIDTH, HEIGHT = 160, 120


def area():
    return Gegl.Rectangle.new(0, 0, WIDTH, HEIGHT)


def add_layer(image):
    layer = Gimp.Layer.new(image, "noise", WIDTH, HEIGHT, Gimp.ImageType.RGB_IMAGE, 100,
                           Gimp.LayerMode.NORMAL)
    image.insert_layer(layer, None, 0)
    buffer = layer.get_buffer()
    buffer.set(area(), "R'G'B' u8", random.Random(1).randbytes(WIDTH * HEIGHT * 3))
    buffer.flush()
    return layer


def new_layer(precision=Gimp.Precision.U8_NON_LINEAR):
    return add_layer(Gimp.Image.new_with_precision(WIDTH, HEIGHT, Gimp.ImageBaseType.RGB, precision))


def pixels(drawable):
    return drawable.get_buffer().get(area(), 1, "R'G'B' u8", Gegl.AbyssPolicy.NONE)


def call(name, drawables, **arguments):
    procedure = Gimp.get_pdb().lookup_procedure(name)
    config = procedure.create_config()
    if drawables:
        config.set_property("image", drawables[0].get_image())
        config.set_core_object_array("drawables", drawables)
    for key, value in arguments.items():
        config.set_property(key.replace("_", "-"), value)
    return procedure.run(config)


def result(name, layer=None, **arguments):
    values = call(name, [layer or new_layer()], **arguments)
    assert values.index(0) == Gimp.PDBStatusType.SUCCESS, Gimp.get_pdb().get_last_error()
    return pixels(values.index(1))


def refusal(name, drawables, **arguments):
    assert call(name, drawables, **arguments).index(0) == Gimp.PDBStatusType.CALLING_ERROR
    return Gimp.get_pdb().get_last_error()


def test_every_key_is_an_argument():
    for name in FROST, SPREAD:
        procedure = Gimp.get_pdb().lookup_procedure(name)
        keys = re.search(r"Its keys are (.*)\.", refusal(name, [new_layer()], settings="x=1"))[1]
        assert [spec.name for spec in procedure.get_arguments()] == [
            "run-mode", "image", "drawables", "depth", "settings", *keys.split(", ")]


def test_each_kind_of_argument_is_its_word():
    named = result(FROST, radius=4.5, smoothness=7, edge="Wrap", tint="orange", tint_opacity=30,
                   dither=True, seed=4000000000)
    assert named == result(FROST, settings="radius=4.5 smoothness=7 edge=wrap tint=orange "
                                           "tint-opacity=30 dither=true seed=4000000000")
    assert named != result(FROST)


def test_text_stays_text():
    name = "it's \"a\" #噪声 radius=0"
    layers = [new_layer(), new_layer()]
    for layer, noise in zip(layers, [name, "plain"]):
        add_layer(layer.get_image()).set_name(noise)
    assert result(SPREAD, layers[0], noise_layer=name) == result(SPREAD, layers[1],
                                                                 noise_layer="plain")


def test_an_argument_wins_over_settings_even_at_its_default():
    assert result(FROST, settings="radius=3 edge=wrap", radius=30, edge="mirror") == result(FROST)


def test_units_bear_on_given_lengths_only():
    assert result(SPREAD, units="pixels") == result(SPREAD)
    in_pixels = result(SPREAD, settings="units=pixels radius=25")
    assert in_pixels != result(SPREAD)
    assert result(SPREAD, units="pixels", radius=25) == in_pixels
    assert result(SPREAD, units="pixels", settings="radius=25") == in_pixels
    assert result(SPREAD, settings="units=pixels", radius=25) == in_pixels


def test_an_animation_stops_at_a_given_radius_only():
    assert result(SPREAD, frames=3) == pixels(new_layer())
    assert result(SPREAD, frames=3, radius=25) == result(SPREAD)


def test_a_preset_applies_first():
    depth = new_layer()
    assert depth.get_image().convert_grayscale()
    help_text = Gimp.get_pdb().lookup_procedure(FROST).get_help()
    for preset in re.search(r"preset: one of (.*), or one saved", help_text)[1].split(", "):
        words = "mix=50 depth-type=linear"  # some presets vary by depth
        assert result(FROST, depth=depth, preset=preset, settings=words) == result(
            FROST, depth=depth, settings=f"{words} preset='{preset}'")


def test_nothing_is_left_over_from_the_last_call():
    first = result(FROST)
    layer = new_layer()
    result(FROST, layer, radius=2, run_mode=Gimp.RunMode.WITH_LAST_VALS)
    result(FROST, radius=2, mix=10)
    assert result(FROST) == first
    assert not layer.get_image().get_parasite_list()


def test_refusals_name_the_key():
    layer = new_layer()
    assert "“radius” cannot be “-3”" in refusal(FROST, [layer], radius=-3)
    assert "whole number" in refusal(FROST, [layer], smoothness=2.5)
    assert "mirror, extend" in refusal(FROST, [layer], edge="fold")
    assert "cannot be read" in refusal(FROST, [layer], settings="tint='", edge="wrap")
    assert "exactly one" in refusal(FROST, [layer, add_layer(layer.get_image())])
    assert pixels(layer) == pixels(new_layer())


def test_selected_layers_stay_selected():
    layer = new_layer()
    image = layer.get_image()
    image.set_selected_layers([layer, add_layer(image)])
    for output in "mask", "selection":
        call(SPREAD, [layer], output=output)
        assert len(image.get_selected_layers()) == 2
    assert len(image.get_channels()) == 1 and not Gimp.Selection.is_empty(image)


def test_perceptual_precision():
    assert result(FROST, new_layer(Gimp.Precision.U8_PERCEPTUAL), radius=3) == result(FROST, radius=3)


def test_layer_effects_are_kept():
    layer = new_layer()
    layer.append_filter(Gimp.DrawableFilter.new(layer, "gegl:invert-linear", "invert"))
    assert result(FROST, layer, radius=3) == result(FROST, radius=3)
    assert len(layer.get_filters()) == 1


def test_script_fu_in_both_dialects():
    expected = result(SPREAD, settings="radius=40 invert=true boundary-color=red boundary-opacity=50")
    for dialect, true in [("", "TRUE"), ("(script-fu-use-v3)", "#t")]:
        layer = new_layer()
        values = call("plug-in-script-fu-eval", [], run_mode=Gimp.RunMode.NONINTERACTIVE, script=f"""
            {dialect}
            ({SPREAD} #:image {layer.get_image().get_id()} #:drawables (vector {layer.get_id()})
              #:radius 40 #:invert {true} #:boundary-color "red" #:settings "boundary-opacity=50")""")
        assert values.index(0) == Gimp.PDBStatusType.SUCCESS, Gimp.get_pdb().get_last_error()
        assert pixels(layer) == expected


if __name__ == "__main__":
    Gegl.init(None)
    Gimp.get_plug_in().set_pdb_error_handler(Gimp.PDBErrorHandler.PLUGIN)
    run_in_folders(globals(), [])
