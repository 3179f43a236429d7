// SPDX-License-Identifier: GPL-3.0-or-later
// What the tests of the picture have in common. Positions are in the layer's pixels.
#pragma once

#include "tests/ui/rig.h"

// The dialog on the rig's two balls and their depth, with the pointer over the picture.
Rig *hand_open(const FbFilter *filter, const char *words);

// Drags with Shift or Ctrl held. If the two spots are the same, it is a click.
void hand_drag(Rig *rig, GdkModifierType held, FbSpot from, FbSpot to);
void hand_click(Rig *rig, GdkModifierType held, double x, double y);

// Where the handle with this mark is drawn, counting from 0 among those that have it. x is NAN if
// there is none.
FbSpot hand_find(const Rig *rig, FbMark mark, int number);
