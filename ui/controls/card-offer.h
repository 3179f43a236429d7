// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "ui/widgets.h"

// Under `source=below`, offers to lower the opacity of a card that would hide its frost. The offer
// starts out taken.
GtkWidget *fb_card_offer_new(FbModel *model);
