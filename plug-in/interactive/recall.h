// SPDX-License-Identifier: GPL-3.0-or-later
// Last values. The look is kept in a file. What belongs to one picture is kept by GIMP, until it
// quits, and comes back only on the same image.
#pragma once

#include "ui/document.h"

// Fills in `order`, whose target is the active drawable, and finds depth if none is remembered.
// If the file is damaged this fails, and `order` is still fit for use.
bool fb_recall_order(FbDocument *document, FbOrder *order, GError **error);

// The same for Repeat. On another picture, depth comes from the photo if it did last time, and the
// order aims at the subject.
bool fb_recall_to_repeat(FbDocument *document, FbOrder *order, GError **error);

bool fb_remember_order(const FbDocument *document, const FbOrder *order, FbRuler ruler,
                       GError **error);
