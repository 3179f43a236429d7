// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/base/memory.h"

#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>

enum { HUGE_PAGE = 2 << 20 };

void *fb_alloc(size_t bytes, GError **error) {
  const size_t alignment = bytes >= HUGE_PAGE ? HUGE_PAGE : FB_CACHE_LINE;
  void *block = NULL;
  if (bytes > SIZE_MAX / 2 || posix_memalign(&block, alignment, bytes + FB_MEMORY_SLACK) != 0) {
    g_autofree char *size = g_format_size(bytes);
    fb_fail(error, FB_ERROR_MEMORY,
            _("There is not enough memory: %s more is needed. Close other images, or work on a "
              "smaller area."),
            size);
    return NULL;
  }
#ifdef MADV_HUGEPAGE
  // Faulting small pages in costs more than filling them.
  if (alignment == HUGE_PAGE)
    madvise(block, bytes, MADV_HUGEPAGE);
#endif
  return block;
}

void fb_free(void *block) {
  free(block);
}
