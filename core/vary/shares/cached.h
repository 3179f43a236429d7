// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "core/vary/shares/shares.h"

// Takes over `shares`, and works out ahead those in the rectangle that is prepared.
FbShares *fb_cached_shares(FbShares *shares, FbSize size);
