// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "core/pixels/picture.h"

enum { FB_GUIDE_MOST = 256 };

// The colors that edges are judged by, four floats a pixel, for the pixels at each of `columns` in
// each of `rows`, which ascend: FB_GUIDE_MOST in all. Waits for rows that are still being loaded.
// `rgba` has FB_ROW_SLACK.
void fb_guide_read(const FbPicture *guide, const int *columns, int width, const int *rows,
                   int height, float *rgba);
