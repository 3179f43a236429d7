// SPDX-License-Identifier: GPL-3.0-or-later
// Aligned blocks, and the stack of them that each thread works in.
#include "core/base/base.h"

#include <setjmp.h>
#include <stdlib.h>
#ifdef G_OS_WIN32
#include <malloc.h>
#else
#include <sys/mman.h>
#endif

enum { HUGE_PAGE = 2 << 20 };

// GLib's g_aligned_alloc() would end the process where this returns NULL.
static void *try_aligned(size_t bytes) {
#ifdef G_OS_WIN32
  return _aligned_malloc(bytes, FB_CACHE_LINE);
#else
  const size_t alignment = bytes >= HUGE_PAGE ? HUGE_PAGE : FB_CACHE_LINE;
  void *block = NULL;
  if (posix_memalign(&block, alignment, bytes) != 0)
    return NULL;
#ifdef MADV_HUGEPAGE
  // Faulting small pages in costs more than filling them.
  if (alignment == HUGE_PAGE)
    madvise(block, bytes, MADV_HUGEPAGE);
#endif
  return block;
#endif
}

void *fb_alloc(size_t bytes, GError **error) {
  void *block = bytes <= SIZE_MAX / 2 ? try_aligned(bytes + FB_MEMORY_SLACK) : NULL;
  if (!block) {
    g_autofree char *size = g_format_size(bytes);
    fb_fail(error, FB_ERROR_MEMORY,
            _("There is not enough memory: %s more is needed. Close other images, or work on a "
              "smaller area."),
            size);
  }
  return block;
}

void fb_free(void *block) {
#ifdef G_OS_WIN32
  _aligned_free(block);
#else
  free(block);
#endif
}

// ---- Scratch memory

enum { MAX_BLOCKS = 96 };

typedef struct {
  void *memory;
  size_t bytes;
} ScratchBlock;

struct FbScratch {
  ScratchBlock blocks[MAX_BLOCKS];
  unsigned used;
  jmp_buf *escape;
  GError *error;
};

static void scratch_free(void *data) {
  FbScratch *scratch = data;
  for (int i = 0; i < MAX_BLOCKS; i++)
    fb_free(scratch->blocks[i].memory);
  g_free(scratch);
}

static FbScratch *scratch_of_this_thread(void) {
  static GPrivate key = G_PRIVATE_INIT(scratch_free);
  if (!g_private_get(&key))
    g_private_set(&key, g_new0(FbScratch, 1));
  return g_private_get(&key);
}

static void run_or_escape(FbScratch *scratch, FbScratchFunc func, void *data) {
  jmp_buf *const outer = scratch->escape;
  jmp_buf escape;
  scratch->escape = &escape;
  if (setjmp(escape) == 0)
    func(scratch, data);
  scratch->escape = outer;
}

bool fb_with_scratch(FbScratchFunc func, void *data, GError **error) {
  FbScratch *scratch = scratch_of_this_thread();
  const unsigned mark = fb_scratch_mark(scratch);
  run_or_escape(scratch, func, data);
  fb_scratch_release(scratch, mark);
  if (!scratch->error)
    return true;
  g_propagate_error(error, g_steal_pointer(&scratch->error));
  return false;
}

void *fb_scratch_alloc(FbScratch *scratch, size_t bytes) {
  g_assert(scratch->used < MAX_BLOCKS);
  ScratchBlock *block = &scratch->blocks[scratch->used++];
  if (!block->memory || block->bytes < bytes) {
    fb_free(block->memory);
    *block = (ScratchBlock){fb_alloc(bytes, &scratch->error), bytes};
    if (!block->memory)
      longjmp(*scratch->escape, 1);
  }
  return block->memory;
}

unsigned fb_scratch_mark(const FbScratch *scratch) {
  return scratch->used;
}

void fb_scratch_release(FbScratch *scratch, unsigned mark) {
  scratch->used = mark;
}
