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

// AddressSanitizer is told which parts of the scratch memory are in use.
#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(start, bytes) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(start, bytes) ((void)0)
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

// ---- Scratch memory. It is an arena: blocks lie end to end in a few large chunks, so a thread
// touches no more memory than its deepest stack needs, and reuses what is still in its cache.

enum { MAX_BLOCKS = 96, LEAST_CHUNK = 8 << 20 };

typedef struct {
  uint8_t *memory;
  size_t bytes;
} ScratchChunk;

typedef struct {
  int chunk;
  size_t start, end; // in that chunk
} ScratchBlock;

struct FbScratch {
  ScratchChunk chunks[MAX_BLOCKS];
  ScratchBlock blocks[MAX_BLOCKS];
  unsigned used;
  jmp_buf *escape;
  GError *error;
};

static void scratch_free(void *data) {
  FbScratch *scratch = data;
  for (int i = 0; i < MAX_BLOCKS; i++)
    fb_free(scratch->chunks[i].memory);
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
  // A cache line lies between two blocks. A size that would overflow is left for fb_alloc() to
  // refuse.
  const size_t usable = MIN(bytes, SIZE_MAX / 2) + FB_MEMORY_SLACK;
  const size_t taken = (usable / FB_CACHE_LINE + 2) * FB_CACHE_LINE;
  const ScratchBlock last = scratch->used ? scratch->blocks[scratch->used - 1] : (ScratchBlock){0};
  const bool follows = last.end == 0 || taken <= scratch->chunks[last.chunk].bytes - last.end;
  const ScratchBlock block = follows ? (ScratchBlock){last.chunk, last.end, last.end + taken}
                                     : (ScratchBlock){last.chunk + 1, 0, taken};
  ScratchChunk *chunk = &scratch->chunks[block.chunk];
  if (chunk->bytes < block.end) {
    fb_free(chunk->memory);
    chunk->memory = fb_alloc(MAX(taken, LEAST_CHUNK), &scratch->error);
    chunk->bytes = chunk->memory ? MAX(taken, LEAST_CHUNK) : 0;
    if (!chunk->memory)
      longjmp(*scratch->escape, 1);
    ASAN_POISON_MEMORY_REGION(chunk->memory, chunk->bytes);
  }
  scratch->blocks[scratch->used++] = block;
  ASAN_UNPOISON_MEMORY_REGION(chunk->memory + block.start, usable);
  return chunk->memory + block.start;
}

unsigned fb_scratch_mark(const FbScratch *scratch) {
  return scratch->used;
}

void fb_scratch_release(FbScratch *scratch, unsigned mark) {
  for (const ScratchBlock *block = scratch->blocks + mark; block < scratch->blocks + scratch->used;
       block++)
    ASAN_POISON_MEMORY_REGION(scratch->chunks[block->chunk].memory + block->start,
                              block->end - block->start);
  scratch->used = mark;
}
