// SPDX-License-Identifier: GPL-3.0-or-later
// Records the core's parallel loops, task by task. The linker's --wrap sends the core's calls here,
// so the product has no hook for it.
#include "core/base/base.h"
#include "tests/bench/bridge.h"

#include <gegl.h>
#include <time.h>

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl*,readability-identifier-naming)
__typeof__(fb_parallel_tiles) __real_fb_parallel_tiles, __wrap_fb_parallel_tiles;
__typeof__(gegl_parallel_distribute) __real_gegl_parallel_distribute,
    __wrap_gegl_parallel_distribute;
// NOLINTEND(bugprone-reserved-identifier,cert-dcl*,readability-identifier-naming)

static struct {
  BridgeTask *tasks; // NULL unless a trace is being made
  int count, room, loops, usual_threads;
  bool in_loop;
} trace;

typedef struct {
  FbTileFunc func;
  void *data;
} TracedLoop;

// Of the whole process, so that the threads of a file's decoder are not left out.
static double cpu_seconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
  return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static void run_traced_task(FbRect tile, FbScratch *scratch, void *data) {
  const TracedLoop *loop = data;
  const double start = cpu_seconds();
  loop->func(tile, scratch, loop->data);
  g_assert(trace.count < trace.room);
  trace.tasks[trace.count++] =
      (BridgeTask){trace.loops, (uintptr_t)loop->func, start, cpu_seconds()};
}

bool __wrap_fb_parallel_tiles(FbRect area, FbSize tile, FbTileFunc func, void *data,
                              GCancellable *cancellable, GError **error) {
  // GEGL runs a loop inside a task on that task's thread, so it is part of the task.
  if (!trace.tasks || trace.in_loop)
    return __real_fb_parallel_tiles(area, tile, func, data, cancellable, error);
  TracedLoop loop = {func, data};
  trace.in_loop = true;
  const bool done =
      __real_fb_parallel_tiles(area, tile, run_traced_task, &loop, cancellable, error);
  trace.in_loop = false;
  trace.loops++;
  return done;
}

void __wrap_gegl_parallel_distribute(int most, GeglParallelDistributeFunc func, void *data) {
  if (trace.tasks)
    func(0, 1, data);
  else
    __real_gegl_parallel_distribute(most, func, data);
}

void bridge_trace_begin(int threads, BridgeTask *tasks, int room) {
  g_object_get(gegl_config(), "threads", &trace.usual_threads, NULL);
  g_object_set(gegl_config(), "threads", threads, NULL);
  trace.tasks = tasks;
  trace.room = room;
  trace.count = trace.loops = 0;
}

int bridge_trace_end(void) {
  g_object_set(gegl_config(), "threads", trace.usual_threads, NULL);
  trace.tasks = NULL;
  return trace.count;
}
