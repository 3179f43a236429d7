// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "core/filter.h"
#include "core/vary/shares/shares.h"

// How far each pixel's depth is out of focus.
FbShares *fb_focus_shares(const FbJob *job, GError **error);
