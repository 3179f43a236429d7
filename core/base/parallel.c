// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/base/parallel.h"

#include <gegl.h>
#include <stdatomic.h>
#ifdef __SSE2__
#include <xmmintrin.h>
#endif

typedef struct {
  FbRect area;
  FbSize tile;
  int columns, count;
  FbTileFunc func;
  void *data;
  GCancellable *cancellable;
  atomic_int next;
  atomic_int finished; // threads. GEGL waits for them in a way that ThreadSanitizer cannot see
  _Atomic(GError *) error;
} Job;

static void claim_tiles(FbScratch *scratch, void *data) {
  Job *job = data;
  const unsigned mark = fb_scratch_mark(scratch);
  for (int i = job->next++; i < job->count; i = job->next++) {
    if (job->error || g_cancellable_is_cancelled(job->cancellable))
      return;
    const FbRect tile = {job->area.x + i % job->columns * job->tile.width,
                         job->area.y + i / job->columns * job->tile.height, job->tile.width,
                         job->tile.height};
    job->func(fb_rect_intersect(tile, job->area), scratch, job->data);
    fb_scratch_release(scratch, mark);
  }
}

static void work(int index, int n_threads, void *data) {
  Job *job = data;
#ifdef __SSE2__
  // Denormals are invisible, and slow on many x86 processors.
  const unsigned flush_denormals = 0x8040, control = _mm_getcsr();
  _mm_setcsr(control | flush_denormals);
#endif
  GError *error = NULL;
  if (!fb_with_scratch(claim_tiles, job, &error)) {
    GError *earlier = atomic_exchange(&job->error, error);
    g_clear_error(&earlier);
  }
#ifdef __SSE2__
  _mm_setcsr(control);
#endif
  job->finished++;
}

bool fb_parallel_tiles(FbRect area, FbSize tile, FbTileFunc func, void *data,
                       GCancellable *cancellable, GError **error) {
  if (fb_rect_is_empty(area))
    return true;
  const int columns = (area.width - 1) / tile.width + 1;
  const int rows = (area.height - 1) / tile.height + 1;
  Job job = {area, tile, columns, columns * rows, func, data, cancellable};
  gegl_parallel_distribute(job.count, work, &job);
  g_assert(job.finished > 0);
  if (!job.error)
    return !g_cancellable_set_error_if_cancelled(cancellable, error);
  g_propagate_error(error, job.error);
  return false;
}

FbSize fb_parallel_balance(FbRect area, FbSize tile) {
  const int narrowest = MIN(tile.width, 128), rows = MAX((area.height - 1) / tile.height + 1, 1);
  int threads = 1;
  g_object_get(gegl_config(), "threads", &threads, NULL);
  int columns = MAX((area.width - 1) / tile.width + 1, 1);
  if (rows < 4 * threads)
    columns = fb_round_up(columns, threads);
  return (FbSize){MAX((area.width - 1) / columns + 1, narrowest), tile.height};
}
