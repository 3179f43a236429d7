// SPDX-License-Identifier: GPL-3.0-or-later
// What all of the core stands on: rectangles, errors, memory, threads and instruction sets.
#pragma once

#include <gio/gio.h>
#include <glib/gi18n-lib.h>
#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

// Starts babl and GEGL in a process of our own, leaving out what makes that slow and buffers do not
// need: babl's cache of conversions, its search for chains of them, and GEGL's operations. Call it
// before starting any thread. A host that runs inside GEGL does not call it.
void fb_init(void);

// Ascending, several times as fast as qsort(). There must be no NaN.
void fb_sort_floats(float *values, int count);

// ---- The system

// In bytes.
uint64_t fb_physical_memory(void);

// The file that a chain of symbolic links leads to, or else `path` itself.
char *fb_path_follow_links(const char *path);

// Writes all of the bytes to its standard input, or fails if it has closed that.
bool fb_write_to_process(GSubprocess *process, const void *bytes, size_t count, GError **error);

// The path of a file in the plug-in's folder. NULL gives the folder.
char *fb_installed_file(const char *name);

// The file, beside a copy of the GEGL module, that holds the path of that folder.
#define FB_FOLDER_NOTE "frostbloom-folder.txt"

// Finds the translations in that folder.
void fb_translations_init(void);

// ---- Rectangles

typedef struct {
  int x, y, width, height;
} FbRect;

typedef struct {
  int width, height;
} FbSize;

static inline int fb_round_up(int value, int step) {
  return (value + step - 1) / step * step;
}

// Never negative.
static inline int fb_modulo(int value, int period) {
  const int rest = value % period;
  return rest < 0 ? rest + period : rest;
}

static inline FbRect fb_rect_of_size(FbSize size) {
  return (FbRect){0, 0, size.width, size.height};
}

static inline int fb_rect_right(FbRect r) {
  return r.x + r.width;
}

static inline int fb_rect_bottom(FbRect r) {
  return r.y + r.height;
}

static inline bool fb_rect_is_empty(FbRect r) {
  return r.width <= 0 || r.height <= 0;
}

static inline bool fb_rect_equal(FbRect a, FbRect b) {
  return a.x == b.x && a.y == b.y && a.width == b.width && a.height == b.height;
}

static inline bool fb_rect_contains(FbRect outer, FbRect inner) {
  return inner.x >= outer.x && inner.y >= outer.y && fb_rect_right(inner) <= fb_rect_right(outer) &&
         fb_rect_bottom(inner) <= fb_rect_bottom(outer);
}

static inline bool fb_rect_has_row(FbRect r, int y) {
  return (unsigned)(y - r.y) < (unsigned)r.height;
}

static inline FbRect fb_rect_grow(FbRect r, int dx, int dy) {
  return (FbRect){r.x - dx, r.y - dy, r.width + 2 * dx, r.height + 2 * dy};
}

static inline FbRect fb_rect_intersect(FbRect a, FbRect b) {
  const int x = MAX(a.x, b.x), y = MAX(a.y, b.y);
  const int right = MIN(fb_rect_right(a), fb_rect_right(b));
  const int bottom = MIN(fb_rect_bottom(a), fb_rect_bottom(b));
  return (FbRect){x, y, MAX(right - x, 0), MAX(bottom - y, 0)};
}

static inline FbRect fb_rect_union(FbRect a, FbRect b) {
  if (fb_rect_is_empty(a) || fb_rect_is_empty(b))
    return fb_rect_is_empty(a) ? b : a;
  const int x = MIN(a.x, b.x), y = MIN(a.y, b.y);
  return (FbRect){x, y, MAX(fb_rect_right(a), fb_rect_right(b)) - x,
                  MAX(fb_rect_bottom(a), fb_rect_bottom(b)) - y};
}

// ---- Errors

#define FB_ERROR fb_error_quark()

// Messages are whole sentences for users: they name the cause and what to do about it.
// Cancellation is G_IO_ERROR_CANCELLED.
typedef enum {
  FB_ERROR_SETTING, // a key or its value
  FB_ERROR_INPUT,   // a picture, layer or file
  FB_ERROR_MEMORY,
} FbError;

GQuark fb_error_quark(void);

// Sets `error` and returns false.
bool fb_fail(GError **error, FbError code, const char *format, ...) G_GNUC_PRINTF(3, 4);

// ---- Memory

// Kernels may read a whole vector past the end of their data: every block has this much to spare.
#define FB_MEMORY_SLACK 256
#define FB_CACHE_LINE 64

// For blocks whose size depends on the input. Aligned for vectors, and not cleared.
void *fb_alloc(size_t bytes, GError **error);
void fb_free(void *block);

// A stack of working memory for one thread. It outlives each job, so that its pages stay warm.
typedef struct FbScratch FbScratch;
typedef void (*FbScratchFunc)(FbScratch *scratch, void *data);

// Calls `func` with this thread's stack. If memory runs out, `func` is abandoned on the spot and
// false is returned, so it must hold nothing else that needs releasing.
bool fb_with_scratch(FbScratchFunc func, void *data, GError **error);

// Never NULL; aligned and with slack, as from fb_alloc().
void *fb_scratch_alloc(FbScratch *scratch, size_t bytes);
#define fb_scratch_new(scratch, Type, count) \
  ((Type *)fb_scratch_alloc(scratch, sizeof(Type) * (size_t)(count)))

// Releasing a mark gives back all that was taken since it was made.
unsigned fb_scratch_mark(const FbScratch *scratch);
void fb_scratch_release(FbScratch *scratch, unsigned mark);

// ---- Threads

typedef void (*FbTileFunc)(FbRect tile, FbScratch *scratch, void *data);

// `tile`, or a narrower size that divides `area` more evenly among the threads.
FbSize fb_parallel_balance(FbRect area, FbSize tile);

// Cuts `area` into tiles of at most `tile` and hands them out to GEGL's threads, whose number
// follows GIMP's preference. Fails if cancelled or out of scratch memory.
bool fb_parallel_tiles(FbRect area, FbSize tile, FbTileFunc func, void *data,
                       GCancellable *cancellable, GError **error);

// ---- Memoization

// Keeps whole-picture pieces between renders, so that a slider rebuilds only what depends on it.
// One thread at a time may use a memo. Every function takes NULL as a memo that keeps nothing.
typedef struct FbMemo FbMemo;

FbMemo *fb_memo_new(void);
// Also finds the pieces of `base`, which must outlive it, but never changes that.
FbMemo *fb_memo_new_over(const FbMemo *base);
void fb_memo_free(FbMemo *memo);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FbMemo, fb_memo_free)

// A slot holds one piece, and `key` spells out all that it was made from. Pieces are
// g_atomic_rc_box allocations: this returns a new reference, or NULL, having emptied the slot.
void *fb_memo_find(FbMemo *memo, const char *slot, const char *key);

// Takes a reference of its own, and later drops it with `unref`.
void fb_memo_keep(FbMemo *memo, const char *slot, const char *key, void *piece,
                  GDestroyNotify unref);

// ---- Instruction sets

typedef enum { FB_ISA_BASELINE, FB_ISA_AVX2, FB_N_ISAS } FbIsa;

// The best instruction set of this processor, or the one that FROSTBLOOM_ISA names.
FbIsa fb_isa(void);
const char *fb_isa_name(FbIsa isa);

// For tests and benchmarks. False if the processor lacks it.
bool fb_isa_force(FbIsa isa);

// FB_DECLARE_KERNELS(Type, name) declares name(), which returns the table of kernels for fb_isa().
// The kernel file defines the table as `const Type FB_KERNELS(name) = {…}`.
#ifdef __x86_64__
#define FB_PICK_KERNELS(name) (fb_isa() == FB_ISA_AVX2 ? &name##_avx2 : &name##_baseline)
#else
#define FB_PICK_KERNELS(name) (&name##_baseline)
#endif

#define FB_DECLARE_KERNELS(Type, name)            \
  extern const Type name##_baseline, name##_avx2; \
  static inline const Type *name(void) {          \
    return FB_PICK_KERNELS(name);                 \
  }

#define FB_KERNELS(name) G_PASTE(name##_, FB_ISA_NAME)
