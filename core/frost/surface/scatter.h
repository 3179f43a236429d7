// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "core/filter.h"

// A rough surface: each pixel comes from a random place within `scatter` of it. Returns `chain` as
// it is if that is 0.
FbStage *fb_add_scatter(FbStage *chain, const FbJob *job, GError **error);
