// SPDX-License-Identifier: GPL-3.0-or-later
// The varying blur: each pixel becomes the mean of a disc of its own size.
#pragma once

#include "core/blur/blur.h"
#include "core/vary/shares/shares.h"

// `blur` has the full radius, and its smoothness is not used. If the shares stand for depth,
// nearer things hide those behind them: they keep out of their means, and spill over them.
// Premultiplied in and out. Takes over `source` and `shares`, even if it fails.
FbStage *fb_varying_stage(FbStage *source, FbShares *shares, const FbBlur *blur, bool with_depth,
                          GError **error);

// What is asked of the source when `rect` is filled.
FbRect fb_varying_reads(const FbBlur *blur, FbRect rect);
