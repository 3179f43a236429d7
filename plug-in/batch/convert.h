// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "plug-in/batch/plan.h"

// Loads, filters and writes one file, and leaves no image open.
bool fb_convert(const FbTask *task, const FbBatchOptions *options, GError **error);
