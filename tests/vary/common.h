// SPDX-License-Identifier: GPL-3.0-or-later
// What the tests of varying frost share.
#pragma once

#include "tests/reference/reference.h"
#include "tests/support/patterns.h"

// Frosted Glass, with settings made as by printf. `map` may be NULL.
FbPicture *frost_by(const FbPicture *picture, const FbPicture *map, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

// A "Y float" picture, for a map, depth or grey: `inside` within the box and `outside` elsewhere.
FbPicture *boxed(FbSize size, FbRect box, float inside, float outside);

// The largest error at `samples` random pixels of `area`, against the reference for plain Frosted
// Glass on `source` with these settings.
double error_in(const FbPicture *result, const RefImage *source, FbRect area, int samples,
                const char *format, ...) G_GNUC_PRINTF(5, 6);

void paint_opaque_random(int x, int y, float rgba[4], const void *data);
