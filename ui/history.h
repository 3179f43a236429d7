// SPDX-License-Identifier: GPL-3.0-or-later
// The orders that a dialog has had, for undo and redo.
#pragma once

#include "ui/document.h"

// It starts as zeros.
typedef struct {
  GQueue past, future; // of FbOrder, the nearest first
} FbHistory;

void fb_history_clear(FbHistory *self);

// Notes a step from `before` to `after`, and forgets the future. False if there is nothing in it to
// undo.
bool fb_history_record(FbHistory *self, const FbOrder *before, const FbOrder *after);

// These replace `order`. False if there is no such step.
bool fb_history_undo(FbHistory *self, FbOrder *order);
bool fb_history_redo(FbHistory *self, FbOrder *order);
