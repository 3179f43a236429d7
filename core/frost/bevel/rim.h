// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "core/filter.h"

// Lights the edge of the pane where it faces the light, and less where the light leaves again.
// Straight alpha and linear light. Returns `chain` as it is if `rim` is 0.
FbStage *fb_add_rim(FbStage *chain, const FbJob *job, GError **error);
