// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "tests/gimp/stage.h"
#include "tests/glass/glass.h"

// A random photo, and a round card over it.
typedef struct {
  int32_t image, photo, card;
} Desk;

Desk desk_new(GimpPrecision precision);
int32_t frost_below(int32_t card, const char *words);
int count_layers(int32_t image);

// Asserts that `frost` is the blur of the photo, where the card is and in its shape.
void assert_frosts_photo(const Desk *desk, int32_t frost);

void add_repeat_tests(void);
