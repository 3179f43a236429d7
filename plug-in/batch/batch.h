// SPDX-License-Identifier: GPL-3.0-or-later
// Runs a filter over many files.
#pragma once

#include "core/base/error.h"

#define FB_BATCH_PROCEDURE "plug-in-frostbloom-batch"

// The procedure's arguments after the run mode, in order. All are text.
typedef enum {
  FB_BATCH_FILTER,
  FB_BATCH_INPUT,
  FB_BATCH_OUTPUT,
  FB_BATCH_SETTINGS,
  FB_N_BATCH_ARGUMENTS
} FbBatchArgument;

typedef struct {
  const char *name, *help;
} FbBatchArgumentInfo;

extern const FbBatchArgumentInfo fb_batch_arguments[FB_N_BATCH_ARGUMENTS];
extern const char fb_batch_blurb[], fb_batch_help[];

// Goes on past a bad file, and then fails at the end. A NULL argument is empty.
bool fb_batch_run(const char *const arguments[FB_N_BATCH_ARGUMENTS], GError **error);
