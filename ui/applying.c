// SPDX-License-Identifier: GPL-3.0-or-later
#include "ui/applying.h"

#include <stdatomic.h>

typedef struct {
  FbDocument *document;
  FbOrder order;
  GCancellable *cancellable;
  GError **error;
  bool applied;
  _Atomic double fraction;
  atomic_bool finished;
} Run;

static void report(double fraction, void *data) {
  Run *run = data;
  run->fraction = fraction;
  g_main_context_wakeup(NULL);
}

static void *work(void *data) {
  Run *run = data;
  const FbProgress progress = {run->cancellable, report, run};
  run->applied = run->document->apply(run->document, &run->order, &progress, run->error);
  run->finished = true;
  g_main_context_wakeup(NULL);
  return NULL;
}

bool fb_apply_with_progress(FbModel *model, const FbOrder *order, GtkProgressBar *bar,
                            GCancellable *cancellable, GError **error) {
  Run run = {model->document, *order, cancellable, error};
  fb_model_pause(model);
  GThread *thread = g_thread_new("apply", work, &run);
  while (!run.finished) {
    if (run.fraction != gtk_progress_bar_get_fraction(bar))
      gtk_progress_bar_set_fraction(bar, run.fraction);
    g_main_context_iteration(NULL, TRUE);
  }
  g_thread_join(thread);
  return run.applied;
}
