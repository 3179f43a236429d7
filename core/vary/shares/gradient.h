// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "core/inputs.h"
#include "core/vary/shares/shares.h"
#include "core/vary/vary-settings.h"

// From 0 at the gradient's start to 1 at its end, which must be somewhere else.
FbShares *fb_gradient_shares(const FbVarySettings *vary, FbView view);
