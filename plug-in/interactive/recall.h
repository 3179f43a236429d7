// SPDX-License-Identifier: GPL-3.0-or-later
// Last values. The look is kept in a file. What belongs to one picture is kept by GIMP, for each
// image and until it quits. A card's frost keeps its own settings, which come before both.
#pragma once

#include "ui/document.h"

// Fills in `order` for the dialog. Its target is the active drawable, and its settings are for when
// nothing is remembered. This finds depth if none is, and leaves out what would not work here.
// If what was stored is damaged this fails, and `order` is still fit for use.
bool fb_recall_order(FbDocument *document, FbOrder *order, GError **error);

// The same for Repeat, which leaves nothing out: the order may frost below what is no card. On
// another picture, depth comes from the photo if it did last time, and it aims at the subject.
bool fb_recall_to_repeat(FbDocument *document, FbOrder *order, GError **error);

bool fb_remember_order(const FbDocument *document, const FbOrder *order, FbRuler ruler,
                       GError **error);
