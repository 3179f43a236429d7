// SPDX-License-Identifier: GPL-3.0-or-later
// `source=below` as the image will show it: the backdrop, the frost, the card and what is over it.
#pragma once

#include "ui/document.h"

// Takes over `frost`, even on failure. With NULL, the card is as it stands, with no frost.
FbStage *fb_composite_stage(const FbJob *job, FbStage *frost, const FbCardPixels *card,
                            GError **error);
