// SPDX-License-Identifier: GPL-3.0-or-later
// A filter as the GEGL operation frostbloom:NAME.
#pragma once

#include "core/filter.h"

typedef struct {
  const FbFilter *filter;
  const char *title; // to be translated; it tells the menu entry from the dialog's
  const char *category, *menu_path;
} FbOperationInfo;

// Keeps `info`. Does nothing if another copy of the module came first.
void fb_operation_register(const FbOperationInfo *info);
