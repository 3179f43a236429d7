// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "core/filter.h"

// A picture of the layer's size, at the scale of the job's view. `slot` names its place in the
// memo, which keeps a small view of a large picture.
FbStage *fb_source_stage(const FbJob *job, const FbPicture *picture, const char *slot,
                         FbAlphaForm form, GError **error);
