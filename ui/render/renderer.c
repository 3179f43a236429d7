// SPDX-License-Identifier: GPL-3.0-or-later
#include "ui/render/renderer.h"

// A frame that is overtaken sooner than this is finished anyway, so that a drag shows pictures all
// along. Each frame that is given up doubles it, until one gets through.
static const int64_t least_patience = 100 * G_TIME_SPAN_MILLISECOND;

struct FbRenderer {
  FbStudio studio;
  GThread *thread;
  GSource *delivery;
  FbFrameFunc func;
  void *data;

  GMutex mutex; // guards the rest
  GCond changed;
  FbRequest next;
  bool has_next, paused;
  GCancellable *running; // NULL at rest
  int64_t started, patience;
  FbFrame *finished;
};

static bool is_closing(const FbRenderer *self) {
  return g_cancellable_is_cancelled(self->studio.closing);
}

static void publish(FbRenderer *self, FbFrame *frame) {
  const bool given_up = g_error_matches(frame->error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
  self->patience = given_up ? 2 * self->patience : least_patience;
  if (given_up || fb_rect_is_empty(frame->request.area)) {
    fb_frame_free(frame);
    return;
  }
  g_clear_pointer(&self->finished, fb_frame_free);
  self->finished = frame;
  g_source_set_ready_time(self->delivery, 0);
}

// Called with the mutex held, and lets go of it meanwhile.
static void render_next(FbRenderer *self) {
  const FbRequest request = self->next;
  g_autoptr(GCancellable) overtaken = g_cancellable_new();
  self->has_next = false;
  self->running = overtaken;
  self->started = g_get_monotonic_time();
  g_mutex_unlock(&self->mutex);
  FbFrame *frame = fb_frame_render(&self->studio, &request, overtaken);
  g_mutex_lock(&self->mutex);
  self->running = NULL;
  publish(self, frame);
  g_cond_broadcast(&self->changed);
}

static void *work(void *data) {
  FbRenderer *self = data;
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->mutex);
  while (!is_closing(self))
    if (self->has_next && !self->paused)
      render_next(self);
    else
      g_cond_wait(&self->changed, &self->mutex);
  return NULL;
}

static gboolean deliver(GSource *source, GSourceFunc unused, void *data) {
  FbRenderer *self = data;
  g_mutex_lock(&self->mutex);
  g_source_set_ready_time(source, -1);
  g_autoptr(FbFrame) frame = g_steal_pointer(&self->finished);
  g_mutex_unlock(&self->mutex);
  if (frame && self->func)
    self->func(g_steal_pointer(&frame), self->data);
  return G_SOURCE_CONTINUE;
}

FbRenderer *fb_renderer_new(FbDocument *document, const FbMonitor *monitor) {
  static GSourceFuncs funcs = {.dispatch = deliver};
  FbRenderer *self = g_new0(FbRenderer, 1);
  self->studio = (FbStudio){document, fb_memo_new(), fb_screen_new(monitor), g_cancellable_new()};
  self->patience = least_patience;
  g_mutex_init(&self->mutex);
  g_cond_init(&self->changed);
  self->delivery = g_source_new(&funcs, sizeof(GSource));
  g_source_set_callback(self->delivery, NULL, self, NULL);
  g_source_attach(self->delivery, NULL);
  self->thread = g_thread_new("preview", work, self);
  return self;
}

void fb_renderer_free(FbRenderer *self) {
  g_mutex_lock(&self->mutex);
  g_cancellable_cancel(self->studio.closing);
  g_cancellable_cancel(self->running);
  g_cond_broadcast(&self->changed);
  g_mutex_unlock(&self->mutex);
  g_thread_join(self->thread);

  g_source_destroy(self->delivery);
  g_source_unref(self->delivery);
  g_clear_pointer(&self->finished, fb_frame_free);
  fb_memo_free(self->studio.memo);
  fb_screen_free(self->studio.screen);
  g_object_unref(self->studio.closing);
  g_mutex_clear(&self->mutex);
  g_cond_clear(&self->changed);
  g_free(self);
}

void fb_renderer_deliver_to(FbRenderer *self, FbFrameFunc func, void *data) {
  self->func = func;
  self->data = data;
}

void fb_renderer_request(FbRenderer *self, const FbRequest *request) {
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->mutex);
  self->next = *request;
  self->has_next = true;
  if (self->running && g_get_monotonic_time() - self->started > self->patience)
    g_cancellable_cancel(self->running);
  g_cond_broadcast(&self->changed);
}

void fb_renderer_pause(FbRenderer *self) {
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->mutex);
  self->paused = true;
  while (self->running)
    g_cond_wait(&self->changed, &self->mutex);
  fb_memo_free(self->studio.memo);
  self->studio.memo = fb_memo_new();
}

void fb_renderer_resume(FbRenderer *self) {
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->mutex);
  self->paused = false;
  g_cond_broadcast(&self->changed);
}
