// SPDX-License-Identifier: GPL-3.0-or-later
#include "plug-in/gegl/painter.h"

#include "core/stages/stages.h"
#include "plug-in/gegl/transfer.h"

void fb_painter_forget_graph(FbPainter *painter) {
  g_clear_pointer(&painter->graph, fb_stage_unref);
  g_clear_error(&painter->trouble);
  painter->failed = false;
}

void fb_painter_forget_input(FbPainter *painter) {
  g_clear_pointer(&painter->graph, fb_stage_unref);
  g_clear_pointer(&painter->whole, fb_picture_unref);
}

void fb_painter_clear(FbPainter *painter) {
  fb_painter_forget_graph(painter);
  fb_painter_forget_input(painter);
  g_clear_pointer(&painter->memo, fb_memo_free);
}

// Someone may be watching, so a guess at which end of depth is near is used, and told.
static FbStage *graph_over(FbPainter *painter, const FbSetup *setup, const FbPicture *picture,
                           GError **error) {
  if (!painter->memo)
    painter->memo = fb_memo_new();
  // GEGL's own loaders pay no heed to a photo's orientation. GIMP, which does, has operations of
  // its own.
  const FbInputs inputs = {picture, .as_stored = !gegl_has_operation("gimp:normal")};
  FbJob job = {
      &setup->settings, &inputs, {picture->size, picture->size}, painter->memo, .unattended = true};
  g_clear_error(&painter->trouble);
  FbStage *graph = fb_render_graph(&job, &painter->trouble);
  job.unattended = false;
  return graph ? graph : fb_render_graph(&job, error);
}

static bool render(FbStage *graph, const FbSetup *setup, FbRect rect, GeglBuffer *output,
                   GError **error) {
  const FbSize step = fb_encode_piece_size(graph);
  const FbSize largest = {MIN(step.width, rect.width), MIN(step.height, rect.height)};
  g_autoptr(FbPicture) piece =
      fb_picture_new(setup->format, fb_setup_size(setup), fb_rect_of_size(largest), error);
  for (int x = rect.x; piece && x < fb_rect_right(rect); x += step.width)
    for (int y = rect.y; y < fb_rect_bottom(rect); y += step.height) {
      piece->area = fb_rect_intersect((FbRect){x, y, step.width, step.height}, rect);
      piece->stride = (size_t)piece->area.width * (size_t)setup->format->bytes_per_pixel;
      if (!fb_encode(graph, piece, NULL, error))
        return false;
      fb_picture_write(piece, output, setup->layer);
    }
  return piece != NULL;
}

static FbPicture *input_for(FbPainter *painter, const FbSetup *setup, GeglBuffer *input,
                            FbRect rect, int level, GError **error) {
  if (painter->whole)
    return fb_picture_ref(painter->whole);
  const FbSize size = fb_setup_size(setup);
  g_autoptr(FbPicture) picture =
      fb_picture_new(setup->format, size, fb_setup_reads(setup, rect), error);
  if (!picture || !fb_picture_read(picture, input, setup->layer, level, error))
    return NULL;
  if (level == 0 && fb_rect_equal(picture->area, fb_rect_of_size(size)))
    painter->whole = fb_picture_ref(picture);
  return g_steal_pointer(&picture);
}

static bool filter(FbPainter *painter, const FbSetup *setup, GeglBuffer *input, FbRect rect,
                   int level, GeglBuffer *output, GError **error) {
  g_autoptr(FbPicture) picture = input_for(painter, setup, input, rect, level, error);
  if (picture && !painter->graph)
    painter->graph = graph_over(painter, setup, picture, error);
  const bool done = painter->graph && render(painter->graph, setup, rect, output, error);
  if (!painter->whole)
    g_clear_pointer(&painter->graph, fb_stage_unref);
  return done;
}

static void copy(const FbPainter *painter, const FbSetup *setup, GeglBuffer *input, FbRect rect,
                 int level, GeglBuffer *output) {
  const GeglRectangle place = fb_rect_to_gegl(fb_rect_moved(rect, setup->layer.x, setup->layer.y));
  const FbPicture *whole = painter->whole;
  g_autoptr(FbPicture) part =
      !whole && level > 0 ? fb_picture_new(setup->format, fb_setup_size(setup), rect, NULL) : NULL;
  if (whole)
    gegl_buffer_set(output, &place, 0, setup->format->babl, fb_picture_at(whole, rect.x, rect.y),
                    (int)whole->stride);
  else if (part && fb_picture_read(part, input, setup->layer, level, NULL))
    fb_picture_write(part, output, setup->layer);
  else
    gegl_buffer_copy(input, &place, GEGL_ABYSS_NONE, output, &place);
}

void fb_painter_paint(FbPainter *painter, const FbSetup *setup, GeglBuffer *input, FbRect rect,
                      int level, GeglBuffer *output) {
  GError *error = NULL;
  if (setup->usable && !painter->failed &&
      filter(painter, setup, input, rect, level, output, &error))
    return;
  if (error) {
    fb_painter_forget_graph(painter);
    painter->trouble = error;
    painter->failed = true;
  }
  copy(painter, setup, input, rect, level, output);
}
