// SPDX-License-Identifier: GPL-3.0-or-later
// Enlarges a small map along the edges of the picture, block by block as tiles ask for them.
#pragma once

#include "core/base/scratch.h"
#include "core/depth/field/field.h"

typedef struct FbEnlarger FbEnlarger;

// Borrows `field`, and references `guide`, which is whole.
FbEnlarger *fb_enlarger_new(const FbDepthField *field, FbDepthType type, const FbPicture *guide);
void fb_enlarger_free(FbEnlarger *enlarger);

// The values at each of the layer's `columns` in each of its `rows`; both lists ascend. Rows of
// `values` have FB_ROW_SLACK. Any thread may call this.
void fb_enlarger_read(FbEnlarger *enlarger, FbScratch *scratch, const int *columns, const int *rows,
                      FbSize count, float *values, ptrdiff_t stride);

// A range that has all the values that come of these texels, and maybe more.
FbDepthRange fb_enlarger_bounds(const FbEnlarger *enlarger, FbRect texels);
