// SPDX-License-Identifier: GPL-3.0-or-later
#include "ui/filters/layout.h"

// clang-format off
static const FbGroup groups[] = {
  {NULL, FB_ROWS({"radius"}, {"units"}, {"smoothness"}, {"mix"})},
  {N_("Shape"), FB_ROWS({"aspect"}, {"edge"})},
  {N_("Output"), FB_ROWS({"output"})},
  {0},
};
// clang-format on

const FbLayout fb_frost_layout = {groups, .first_key = "radius"};
