// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "core/filter.h"
#include "core/vary/shares/shares.h"

// The stored values of the depth drawable or file, from 0 to 1, times their alpha.
FbShares *fb_map_shares(const FbJob *job, GError **error);
