#!/usr/bin/python3 -B
# SPDX-License-Identifier: GPL-3.0-or-later
"""Cards and their frosts, in GIMP. It is run as dialogs.py is."""

import sys
from pathlib import Path

from mockup import CARDS, add, frost, move
from session import GIMP_3, filter_call, keys, wait_for, xdotool
from user import FROST, UPDATE_FROSTS, main, words_of

TO_SOURCE = ["Tab"] * 4  # from the radius


def opacity(user, layer):
    return round(float(user.gimp.run(f"(car (gimp-layer-get-opacity {layer}))")))


def frost_under(name):
    return f'(car (gimp-image-get-layer-by-name image "Frost under {name}"))'


def layer_ids(user):
    return user.gimp.run(f"({'car' if GIMP_3 else 'cadr'} (gimp-image-get-layers image))")


def seen(user):
    """The pixels of the whole image."""
    user.gimp.run("""(define copy (car (gimp-image-duplicate image)))
                     (define flat (car (gimp-image-flatten copy)))""")
    pixels = user.pixels("flat", "copy")
    user.gimp.run("(gimp-image-delete copy)")
    return pixels


def press_for_frosts(user, presses, active):
    """With that layer active, the keys must bring new frosts."""
    user.gimp.run(f"(gimp-image-set-active-layer image {active})")
    before = layer_ids(user)
    user.press_in_gimp(presses)
    wait_for("new frosts", lambda: layer_ids(user) != before, 20)
    user.await_end()


def frost_in_dialog(user, name, initial):
    """Adds the card, and chooses only a preset. Returns the copied call."""
    add(user.gimp, name)
    user.choose(*FROST)
    user.choose_preset(initial)
    wait_for("the offer", lambda: "source=below card-opacity=0" in words_of(user.copy_script()), 10)
    script = user.copy_script()
    user.close("alt+o")
    wait_for("the frost", lambda: user.gimp.run(frost_under(name)) != "-1", 10)
    return script


def assert_up_to_date(user, *scripts):
    """Making the frosts again by these calls must change nothing."""
    updated = seen(user)
    for script in scripts:
        user.gimp.run(script)
    assert seen(user) == updated


def test_pane_preset_frosts_what_is_below_in_one_undo_step(user):
    user.open_alone()
    add(user.gimp, "dark")
    white = user.pixels("dark")
    user.gimp.run("(gimp-image-remove-layer image dark)")
    before = user.state()
    frost_in_dialog(user, "dark", "f")
    assert user.pixels("dark") == white and opacity(user, "dark") == 0
    user.undo_to((before[0], "(1 2)"))
    assert opacity(user, "dark") == 100


def test_source_chosen_by_hand(user):
    user.gimp.run("(gimp-layer-resize depth 120 80 -40 -40)")
    before = user.state()
    user.choose(*FROST)
    user.gimp.redrawn(lambda: keys(*TO_SOURCE, "Down"))
    assert words_of(user.copy_script()) == "source=below card-opacity=8"
    user.close("alt+o")
    wait_for("the frost", lambda: user.state() == (before[0], "(1 3)"))
    assert opacity(user, "depth") == 8


def test_each_card_keeps_its_own_look(user):
    user.open_alone()
    pale, title = frost_in_dialog(user, "pale", "f"), frost_in_dialog(user, "title", "a")
    assert words_of(pale) != words_of(title)
    move(user.gimp, "pale", (40, 20))
    user.gimp.run("(gimp-layer-set-opacity pale 25)")
    press_for_frosts(user, "ctrl+f", "pale")
    assert opacity(user, "pale") == 25
    assert_up_to_date(user, pale.replace(" card-opacity=0", ""), title)

    # The dialog edits the frost, from the card and from the frost itself.
    count = user.state()[1]
    for layer in ["pale", frost_under("pale")]:
        user.gimp.run(f"(gimp-image-set-active-layer image {layer})")
        assert user.words_at(*FROST) == words_of(pale).replace(" card-opacity=0", "")
    user.choose(*FROST)
    xdotool("type", "1.5")
    edited = user.copy_script()
    user.close("Return")
    assert "radius=1.5 " in words_of(edited) and user.state()[1] == count

    # Repeat on a frost refreshes it.
    move(user.gimp, "pale", (150, 60))
    press_for_frosts(user, "ctrl+f", frost_under("pale"))
    assert user.state()[1] == count
    assert_up_to_date(user, edited, title)

    # A duplicate gets its original's look, and a new card the last one.
    user.gimp.run("""(define twin (car (gimp-layer-copy title TRUE)))
                     (gimp-image-insert-layer image twin 0 0)
                     (gimp-item-set-name twin "twin")""".replace(" TRUE", "" if GIMP_3 else " TRUE"))
    press_for_frosts(user, "ctrl+f", "twin")
    add(user.gimp, "pill")
    press_for_frosts(user, "ctrl+f", "pill")
    assert opacity(user, "pill") == 25
    assert_up_to_date(user, title.replace('"title"', '"twin"'), edited.replace('"pale"', '"pill"'))


def test_repeat_with_the_photo_active_updates_the_frosts(user):
    """Also if the photo has alpha, leaves a margin, and lies over another layer, as a card does."""
    user.open_alone()
    script = frost_in_dialog(user, "pale", "f")
    as_a_card = """(let ((paper (car (gimp-layer-new-from-drawable photo image))))
                     (gimp-image-insert-layer image paper 0 9)
                     (gimp-drawable-fill paper FILL-WHITE))
                   (gimp-layer-add-alpha photo)
                   (gimp-layer-resize photo 240 170 -20 -10)"""
    for change, place in [("#t", (150, 20)), (as_a_card, (60, 50))]:
        user.gimp.run(change)
        before = user.state()
        move(user.gimp, "pale", place)
        press_for_frosts(user, "ctrl+f", "photo")
        assert user.state() == before and opacity(user, "photo") == 100
        assert_up_to_date(user, script)
    user.gimp.run("(gimp-image-set-active-layer image photo)")
    assert "source" not in user.words_at(*FROST)

    # A photo with no cards is left alone too.
    user.open_alone()
    before = user.state()
    answer = user.gimp.send(filter_call(FROST[0], "RUN-WITH-LAST-VALS", -1, ""))()
    assert answer == "failed" and user.state() == before


def test_frost_of_the_last_release(user):
    path = Path(__file__).resolve().parent.parent / "released" / "card.xcf"
    user.gimp.run(f"""
        (define image (car (gimp-file-load RUN-NONINTERACTIVE "{path}" "card.xcf")))
        (define photo {frost_under("Card")})
        (gimp-image-set-active-layer image photo)
        (gimp-display-new image)""")
    before = layer_ids(user)
    user.choose(*FROST)
    assert words_of(user.copy_script()) == "source=below"
    user.close("Return")
    after = layer_ids(user)
    assert after != before and len(after.split()) == len(before.split())


def test_mock_up_is_updated_with_one_command(user):
    user.open_alone()
    for name in CARDS:
        add(user.gimp, name)
        frost(user.gimp, name)
    for name, card in CARDS.items():
        move(user.gimp, name, card.moved)
    assert "units=percent" in user.words_at(*FROST)
    stale, before = seen(user), user.state()
    press_for_frosts(user, UPDATE_FROSTS, "photo")
    updated = seen(user)
    assert updated != stale and user.state() == before
    user.press_in_gimp("ctrl+z")
    wait_for("one undo to bring all the old frosts back", lambda: seen(user) == stale, 10)

    user.open_alone()
    for name, card in CARDS.items():
        add(user.gimp, name)
        move(user.gimp, name, card.moved)
        frost(user.gimp, name)
    assert seen(user) == updated, "it is not the mock-up that was made with the cards in place"


if __name__ == "__main__":
    main(globals(), *sys.argv[1:])
