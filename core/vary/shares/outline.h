// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "core/vary/shares/shares.h"

// A pixel on an outline holds some of the nearer thing's colour, whichever depth it was given, and
// would be left behind as a sharp trace of it. So what is in front of the focus grows by a pixel.
// Takes over `shares`.
FbShares *fb_outlined_shares(FbShares *shares, FbSize size);
