// SPDX-License-Identifier: GPL-3.0-or-later
// The settings of a run: the filter's own words, and those about files.
#pragma once

#include "core/filter.h"
#include "plug-in/batch/file-type.h"

// A plain value, whose strings are interned or NULL.
typedef struct {
  FbSettings settings;
  const char *depth_pattern, *report;
  FbFileType type;
  unsigned quality;
  bool overwrite;
  unsigned part, n_parts; // from 1
} FbBatchOptions;

// Stands for a picture's stem in the depth pattern.
#define FB_NAME_MARK "{name}"

// Even on failure, `report` is set if the words could be told apart.
bool fb_batch_options_parse(FbBatchOptions *options, const char *filter, const char *words,
                            GError **error);
