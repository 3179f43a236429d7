// SPDX-License-Identifier: GPL-3.0-or-later
// The parts of Frosted Glass's dialog that are more than a row for a key.
#pragma once

#include "ui/layout.h"

// The two ends of the gradient, or the point in focus.
extern const FbOverlay fb_frost_overlay;

// Under `source=below`, offers to lower the opacity of a card that would hide its frost. The offer
// starts out taken.
GtkWidget *fb_card_offer_new(FbModel *model);
