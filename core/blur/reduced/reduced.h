// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "core/blur/blur.h"

// A disc that is too large to sum exactly. `endless` is the picture, continued past its edges.
FbStage *fb_reduced_disc_stage(FbStage *endless, const FbBlur *blur);
