// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "core/base/error.h"

// Kernels may read a whole vector past the end of their data: every block has this much to spare.
#define FB_MEMORY_SLACK 256
#define FB_CACHE_LINE 64

// For blocks whose size depends on the input. Aligned for vectors, and not cleared.
void *fb_alloc(size_t bytes, GError **error);
void fb_free(void *block);
