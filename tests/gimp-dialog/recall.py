#!/usr/bin/python3 -B
# SPDX-License-Identifier: GPL-3.0-or-later
"""What the dialogs open on, from one picture to the next. It is run as dialogs.py is."""

import shlex
import shutil
import sys
from pathlib import Path

from session import filter_call, xdotool
from user import FROST, LENS, SPREAD, main, ok_is_the_script, words_of

sys.path.append(str(Path(__file__).resolve().parent.parent / "support"))
import models  # noqa: E402

STROKES = "subject,3,30,40,35,45;background,2,80,20"


def keys_of(words):
    return dict(word.split("=", 1) for word in shlex.split(words))


def apply(user, role, words):
    """Through the dialog, on the photo. Returns the settings that it applied."""
    finished = user.call(role, words)
    applied = words_of(user.copy_script())
    user.close("Return")
    assert finished() != "failed"
    return applied


def go_back(user):
    """To the image that was `first`."""
    user.gimp.run("""(define image first) (define photo first-photo) (define depth photo)
                     (gimp-display-new image)""")


def test_each_image_keeps_what_is_its_own(user):
    depth = shutil.copy(user.folder / "depth.png", user.folder / "it's \"deep\" \\ 深.png")
    common = f"depth-file={shlex.quote(str(depth))} depth-strokes='{STROKES}' "
    for entry, words in [(FROST, "radius=7 vary=depth focus-x=31 focus-y=62"),
                         (SPREAD, "fade=7 center-x=31 center-y=62 also='70,80,6;20,90,4' "
                                  "except='33,60,3'")]:
        own = keys_of(common + words)
        user.open_alone()
        user.gimp.run("(define first image) (define first-photo photo)")
        before = user.state()
        finished = user.call(entry[0], common + words)
        script, _ = ok_is_the_script(user, before)
        finished()
        assert own.items() <= keys_of(words_of(script)).items(), script

        user.open_alone()
        assert own.keys() & keys_of(user.words_at(*entry)).keys() == {words.split("=")[0]}
        apply(user, entry[0], "radius=11")
        go_back(user)
        assert user.words_at(*entry) == words_of(script)


def test_what_would_fail_is_left_out(user):
    """A portrait, and then a photo with no depth, or the same one without its map."""
    depth = Path(shutil.copy(user.folder / "depth.png", user.folder / "passing.png"))
    user.open_alone()
    user.gimp.run("(define first image) (define first-photo photo)")
    apply(user, FROST[0], f"preset=portrait mix=90 output=layer depth-file={depth}")
    user.open_alone()
    recalled = keys_of(user.words_at(*FROST))
    assert "vary" not in recalled and recalled["mix"] == "90" and recalled["output"] == "layer"

    user.gimp.run("(gimp-layer-add-mask photo (car (gimp-layer-create-mask photo ADD-MASK-COPY)))")
    assert "output" not in keys_of(user.words_at(*FROST)), "a mask cannot give a new layer"

    depth.unlink()
    go_back(user)
    assert not {"vary", "depth-file"} & keys_of(user.words_at(*FROST)).keys()


def test_animation_stays_with_its_image(user):
    user.open_alone()
    user.gimp.run("(define first image) (define first-photo photo)")
    apply(user, SPREAD[0], "frames=4 fade=9")
    user.open_alone()
    assert keys_of(user.words_at(*SPREAD)) == {"fade": "9"}
    go_back(user)
    assert keys_of(user.words_at(*SPREAD))["frames"] == "4"


def test_repeat_writes_no_file(user):
    movie = user.folder / "movie.gif"
    (user.folder / "frostbloom").mkdir(exist_ok=True)
    (user.folder / "frostbloom/color-spread-last-values.ini").write_text(
        f"[Frostbloom]\nversion=1\n[Last values]\nsettings=frames=2 export={movie}\n")
    user.open_alone()
    frame = user.gimp.run(f'(car {filter_call(SPREAD[0], "RUN-WITH-LAST-VALS", -1, "")})')
    assert user.gimp.run(f"(= image (car (gimp-item-get-image {frame})))") == "#f"
    assert not movie.exists()


def test_depth_of_field_has_its_own_last_values(user):
    before = user.state()
    user.choose(*LENS)
    script, after = ok_is_the_script(user, before)
    assert {"vary", "focus-x", "focus-range"} <= keys_of(words_of(script)).keys(), script
    assert "#:depth depth" in script or "layer depth" in script, "the depth layer was not found"
    assert user.words_at(*LENS) == words_of(script)
    assert user.words_at(*FROST) == ""
    assert [path.name for path in user.folder.glob("frostbloom/*")] == [
        "depth-of-field-last-values.ini"]


def test_depth_of_field_waits_for_depth_without_an_error(user):
    user.open_alone()
    before, problems = user.state(), user.problems()
    user.choose(*LENS)
    xdotool("key", "Return", "sleep", 0.3)
    user.close("Escape")
    assert user.problems() == problems and user.state() == before


def test_depth_of_field_from_a_script(user):
    models.runtime()
    model = models.channel_model(path=user.folder / "red.onnx")
    portrait = "preset=portrait aim=subject "
    for depth, words, same in [(-1, f"depth-model={model}", "depth-source=photo"),
                               ("depth", "radius=9 depth-type=inverse", "")]:
        results = []
        for name, all_words in [(LENS[0], words), (FROST[0], f"{portrait} {same} {words}")]:
            user.open_as_layers()
            before = user.state()
            user.gimp.run(filter_call(name, "RUN-NONINTERACTIVE", depth, all_words))
            results.append(user.state())
        assert results[0] == results[1] != before


if __name__ == "__main__":
    main(globals(), *sys.argv[1:])
