// SPDX-License-Identifier: GPL-3.0-or-later
#include "ui/render/renderer.h"

#include "ui/render/drafting.h"

// How long a frame may run on once a newer request waits, from its start. Whatever is given up is
// followed by a draft, and those are always finished, so that a drag shows pictures all along.
static const int64_t no_patience = 0, some_patience = 100 * G_TIME_SPAN_MILLISECOND,
                     endless_patience = G_TIME_SPAN_DAY;

// Before work that can wait, the processors are left to the window for this long.
static const int64_t breather = 20 * G_TIME_SPAN_MILLISECOND;

// Thumbnails wait longer than the gaps in a drag, because a fit cannot be stopped half way.
static const int64_t quiet_time = 100 * G_TIME_SPAN_MILLISECOND;

typedef struct {
  FbRequest request;
  cairo_surface_t *surface;
} Thumbnail;

typedef struct {
  Thumbnail *items;
  int count, drawn, delivered;
  FbThumbnailFunc func;
  void *data;
} Thumbnails;

struct FbRenderer {
  FbStudio studio;
  GThread *thread;
  GSource *delivery;
  FbFrameFunc func;
  void *data;

  GMutex mutex; // guards the rest. The thread holds it, except while it renders or waits
  GCond changed;
  FbRequest next;
  bool has_next, paused;
  GCancellable *running; // NULL at rest
  int64_t deadline;      // from then on, a request stops what is running
  FbDrafting drafting;
  FbFrame *finished;
  Thumbnails thumbnails;
  bool drawing_thumbnail; // that is what is running
};

static bool is_closing(const FbRenderer *self) {
  return g_cancellable_is_cancelled(self->studio.closing);
}

static bool is_interrupted(const FbRenderer *self) {
  return self->has_next || self->paused || is_closing(self);
}

// False if something comes up meanwhile.
static bool take_a_breather(FbRenderer *self) {
  const int64_t end = g_get_monotonic_time() + breather;
  while (!is_interrupted(self))
    if (!g_cond_wait_until(&self->changed, &self->mutex, end))
      return !is_interrupted(self);
  return false;
}

// NULL if it was given up.
static FbFrame *render(FbRenderer *self, const FbRequest *request, int coarseness,
                       int64_t patience) {
  g_autoptr(GCancellable) overtaken = g_cancellable_new();
  self->running = overtaken;
  self->deadline = g_get_monotonic_time() + patience;
  g_mutex_unlock(&self->mutex);
  g_autoptr(FbFrame) frame = fb_frame_render(&self->studio, request, coarseness, overtaken);
  g_mutex_lock(&self->mutex);
  self->running = NULL;
  g_cond_broadcast(&self->changed);
  if (g_cancellable_is_cancelled(overtaken)) {
    fb_drafting_insist(&self->drafting);
    return NULL;
  }
  if (frame->awaits_depth)
    self->drafting = (FbDrafting){0};
  else if (request->show != FB_SHOW_ORIGINAL)
    fb_drafting_learn(&self->drafting, frame);
  return g_steal_pointer(&frame);
}

static void publish(FbRenderer *self, FbFrame *frame) {
  if (!frame)
    return;
  g_clear_pointer(&self->finished, fb_frame_free);
  self->finished = frame;
  g_source_set_ready_time(self->delivery, 0);
}

static void discard(FbFrame *frame) {
  if (frame)
    fb_frame_free(frame);
}

static void draft_and_refine(FbRenderer *self, const FbRequest *request) {
  const FbDrafting *drafting = &self->drafting;
  if (drafting->wanted) {
    publish(self, render(self, request, drafting->coarseness, endless_patience));
    if (drafting->wanted && take_a_breather(self))
      publish(self, render(self, request, 1, no_patience));
  } else {
    publish(self, render(self, request, 1, some_patience));
  }
  // The first draft of its size is slow, so it is made while nobody waits for it.
  while (drafting->wanted && !drafting->tried && take_a_breather(self))
    discard(render(self, request, drafting->coarseness, no_patience));
}

static void answer_next(FbRenderer *self) {
  const FbRequest request = self->next;
  self->has_next = false;
  if (fb_rect_is_empty(request.area))
    discard(render(self, &request, 1, endless_patience));
  else if (request.show == FB_SHOW_ORIGINAL)
    publish(self, render(self, &request, 1, endless_patience));
  else
    draft_and_refine(self, &request);
}

// Any request stops it at once, and it is then begun again later.
static void draw_thumbnail(FbRenderer *self) {
  Thumbnails *thumbnails = &self->thumbnails;
  const FbRequest request = thumbnails->items[thumbnails->drawn].request;
  g_autoptr(GCancellable) overtaken = g_cancellable_new();
  self->running = overtaken;
  self->deadline = 0;
  self->drawing_thumbnail = true;
  g_mutex_unlock(&self->mutex);
  cairo_surface_t *surface = fb_thumbnail_render(&self->studio, &request, overtaken);
  g_mutex_lock(&self->mutex);
  self->running = NULL;
  self->drawing_thumbnail = false;
  g_cond_broadcast(&self->changed);
  if (g_cancellable_is_cancelled(overtaken)) {
    cairo_surface_destroy(surface);
    return;
  }
  thumbnails->items[thumbnails->drawn++].surface = surface;
  g_source_set_ready_time(self->delivery, 0);
}

static bool owes_thumbnail(const FbRenderer *self) {
  return !self->paused && self->thumbnails.drawn < self->thumbnails.count && self->studio.ready;
}

static void *work(void *data) {
  FbRenderer *self = data;
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->mutex);
  int64_t lull = 0; // when the preview will have been at rest for long enough
  while (!is_closing(self))
    if (self->has_next && !self->paused) {
      answer_next(self);
      lull = g_get_monotonic_time() + quiet_time;
    } else if (!owes_thumbnail(self) && self->studio.displaced && !self->paused) {
      self->has_next = true; // so that the preview's own pixels are read while nobody waits
    } else if (!owes_thumbnail(self)) {
      g_cond_wait(&self->changed, &self->mutex);
    } else if (g_get_monotonic_time() < lull) {
      g_cond_wait_until(&self->changed, &self->mutex, lull);
    } else {
      draw_thumbnail(self);
    }
  return NULL;
}

// The last request is answered again, unless a newer one waits.
static void take_up_depth(void *data) {
  FbRenderer *self = data;
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->mutex);
  self->has_next = true;
  g_cond_broadcast(&self->changed);
}

// The receiver may ask for other thumbnails as it gets one.
static void deliver_thumbnails(FbRenderer *self) {
  Thumbnails *thumbnails = &self->thumbnails;
  g_mutex_lock(&self->mutex);
  while (thumbnails->delivered < thumbnails->drawn) {
    const int index = thumbnails->delivered++;
    cairo_surface_t *surface = g_steal_pointer(&thumbnails->items[index].surface);
    g_mutex_unlock(&self->mutex);
    thumbnails->func(index, surface, thumbnails->data);
    cairo_surface_destroy(surface);
    g_mutex_lock(&self->mutex);
  }
  g_mutex_unlock(&self->mutex);
}

static gboolean deliver(GSource *source, GSourceFunc unused, void *data) {
  FbRenderer *self = data;
  g_mutex_lock(&self->mutex);
  g_source_set_ready_time(source, -1);
  g_autoptr(FbFrame) frame = g_steal_pointer(&self->finished);
  g_mutex_unlock(&self->mutex);
  if (frame && self->func)
    self->func(g_steal_pointer(&frame), self->data);
  deliver_thumbnails(self);
  return G_SOURCE_CONTINUE;
}

FbRenderer *fb_renderer_new(FbDocument *document, const FbMonitor *monitor) {
  static GSourceFuncs funcs = {.dispatch = deliver};
  FbRenderer *self = g_new0(FbRenderer, 1);
  self->studio = (FbStudio){document, .screen = fb_screen_new(monitor), g_cancellable_new()};
  self->studio.preparer = fb_preparer_new(take_up_depth, self);
  fb_studio_set_memo(&self->studio, fb_memo_new());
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
  fb_preparer_free(self->studio.preparer);
  fb_renderer_request_thumbnails(self, NULL, 0, NULL, NULL);

  g_source_destroy(self->delivery);
  g_source_unref(self->delivery);
  g_clear_pointer(&self->finished, fb_frame_free);
  fb_studio_set_memo(&self->studio, NULL);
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
  if (self->running && g_get_monotonic_time() >= self->deadline)
    g_cancellable_cancel(self->running);
  g_cond_broadcast(&self->changed);
}

void fb_renderer_request_thumbnails(FbRenderer *self, const FbRequest *requests, int count,
                                    FbThumbnailFunc func, void *data) {
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->mutex);
  if (self->drawing_thumbnail)
    g_cancellable_cancel(self->running);
  for (int i = 0; i < self->thumbnails.count; i++)
    cairo_surface_destroy(self->thumbnails.items[i].surface);
  g_free(self->thumbnails.items);
  self->thumbnails = (Thumbnails){g_new0(Thumbnail, count), count, .func = func, .data = data};
  for (int i = 0; i < count; i++)
    self->thumbnails.items[i].request = requests[i];
  g_cond_broadcast(&self->changed);
}

void fb_renderer_pause(FbRenderer *self) {
  g_mutex_lock(&self->mutex);
  self->paused = true;
  g_cancellable_cancel(self->running);
  while (self->running)
    g_cond_wait(&self->changed, &self->mutex);
  g_clear_pointer(&self->finished, fb_frame_free);
  g_mutex_unlock(&self->mutex);
  // The preparer's thread takes the lock as it ends.
  fb_preparer_reset(self->studio.preparer);
  fb_studio_set_memo(&self->studio, fb_memo_new());
}

void fb_renderer_resume(FbRenderer *self) {
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->mutex);
  self->paused = false;
  g_cond_broadcast(&self->changed);
}
