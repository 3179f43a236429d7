// SPDX-License-Identifier: GPL-3.0-or-later
#include "plug-in/gegl/renderer.h"

#include "plug-in/gegl/blocks.h"
#include "plug-in/gegl/painter.h"
#include "plug-in/gegl/transfer.h"

enum { MOST_SPOILED = 32 };

struct FbRenderer {
  const FbFilter *filter;
  FbSetup setup; // changes under both locks

  GMutex lock; // held throughout a render; taken first
  char *words;
  FbRect extent;
  GError *refusal; // why the setup is not usable
  FbPainter painter;
  FbBlockMap *blocks;
  GeglBuffer *result;

  GMutex news_lock;
  FbRect spoiled[MOST_SPOILED];
  int n_spoiled;
  bool input_changed;
};

FbRenderer *fb_renderer_new(const FbFilter *filter) {
  FbRenderer *self = g_new0(FbRenderer, 1);
  self->filter = filter;
  g_mutex_init(&self->lock);
  g_mutex_init(&self->news_lock);
  self->blocks = fb_block_map_new((FbSize){0}, (FbSize){0});
  return self;
}

static void discard_result(FbRenderer *self) {
  g_clear_pointer(&self->words, g_free);
  g_clear_error(&self->refusal);
  g_clear_pointer(&self->blocks, fb_block_map_free);
  g_clear_object(&self->result);
  fb_painter_forget_graph(&self->painter);
}

void fb_renderer_free(FbRenderer *self) {
  discard_result(self);
  fb_painter_clear(&self->painter);
  g_mutex_clear(&self->lock);
  g_mutex_clear(&self->news_lock);
  g_free(self);
}

void fb_renderer_set_up(FbRenderer *self, const char *words, FbRect extent,
                        const FbFormat *format) {
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->lock);
  const bool same_input = fb_rect_equal(extent, self->extent) && format == self->setup.format;
  if (same_input && g_str_equal(words, self->words))
    return;
  discard_result(self);
  if (!same_input)
    fb_painter_forget_input(&self->painter);
  self->words = g_strdup(words);
  self->extent = extent;
  const FbSetup setup = fb_setup_new(self->filter, words, extent, format, &self->refusal);
  self->blocks = fb_block_map_new(fb_setup_size(&setup), fb_setup_reach(&setup));
  g_mutex_lock(&self->news_lock);
  self->setup = setup;
  g_mutex_unlock(&self->news_lock);
}

FbRect fb_renderer_input_changed(FbRenderer *self, FbRect rect) {
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->news_lock);
  const FbSetup *setup = &self->setup;
  self->input_changed = true;
  // A change past the layer means that the layer is about to grow, and its borders to move.
  if (!fb_rect_contains(setup->layer, rect))
    return fb_rect_union(setup->layer, fb_layer_of_extent(rect));
  return fb_rect_moved(fb_setup_invalidates(setup, fb_setup_locate(setup, rect)), setup->layer.x,
                       setup->layer.y);
}

void fb_renderer_forget(FbRenderer *self, FbRect rect) {
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->news_lock);
  if (self->n_spoiled == MOST_SPOILED)
    rect = fb_rect_union(rect, self->spoiled[--self->n_spoiled]);
  self->spoiled[self->n_spoiled++] = fb_rect_intersect(rect, self->setup.layer);
}

static void hear_news(FbRenderer *self) {
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->news_lock);
  if (self->input_changed)
    fb_painter_forget_input(&self->painter);
  for (int i = 0; i < self->n_spoiled; i++) {
    const FbRect rect = fb_setup_locate(&self->setup, self->spoiled[i]);
    fb_block_map_mark(self->blocks, rect, false);
    // The depth file is looked at again only now, so that no result mixes two versions of it.
    if (fb_rect_equal(rect, fb_rect_of_size(fb_setup_size(&self->setup))))
      fb_painter_forget_graph(&self->painter);
  }
  self->input_changed = false;
  self->n_spoiled = 0;
}

FbRect fb_renderer_needs(FbRenderer *self, FbRect rect) {
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->lock);
  const FbSetup *setup = &self->setup;
  hear_news(self);
  g_autoptr(GArray) runs = fb_block_map_missing(self->blocks, fb_setup_locate(setup, rect));
  FbRect needed = {0};
  for (unsigned i = 0; i < runs->len && !self->painter.whole; i++)
    needed = fb_rect_union(needed, fb_setup_reads(setup, g_array_index(runs, FbRect, i)));
  return fb_rect_moved(needed, setup->layer.x, setup->layer.y);
}

// What comes from a downsampled input is not good enough to keep.
static void render_missing(FbRenderer *self, GeglBuffer *input, FbRect rect, int level) {
  g_autoptr(GArray) runs = fb_block_map_missing(self->blocks, rect);
  for (unsigned i = 0; i < runs->len; i++) {
    const FbRect run = g_array_index(runs, FbRect, i);
    fb_painter_paint(&self->painter, &self->setup, input, run, level, self->result);
    fb_block_map_mark(self->blocks, run, level == 0);
  }
  // With depth, the memo's slow pieces belong to this copy of the input, and sliders need them.
  if (runs->len > 0 && fb_block_map_all_done(self->blocks) && !fb_setup_has_depth(&self->setup))
    fb_painter_forget_input(&self->painter);
}

GeglBuffer *fb_renderer_render(FbRenderer *self, GeglBuffer *input, FbRect rect, int level,
                               GError **trouble) {
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->lock);
  const GeglRectangle extent = fb_rect_to_gegl(self->setup.layer);
  if (!self->result)
    self->result = gegl_buffer_new(&extent, self->setup.format->babl);
  render_missing(self, input, fb_setup_locate(&self->setup, rect), level);
  const GError *cause = self->refusal ? self->refusal : self->painter.trouble;
  if (cause)
    *trouble = g_error_copy(cause);
  return g_object_ref(self->result);
}
