// SPDX-License-Identifier: GPL-3.0-or-later
#include "ui/render/frame.h"

#include "core/spread/paint.h"
#include "core/stages/source.h"
#include "ui/render/composite.h"
#include "ui/render/selection.h"

typedef struct {
  const FbStudio *studio;
  FbFrame *frame;
  GCancellable *overtaken;
  FbPixels pixels;
  FbJob job;
  bool coverage; // the target is a mask or a channel
} Work;

static cairo_surface_t *draw(const Work *work, FbStage *chain, bool as_stored, GError **error) {
  FbJob job = work->job;
  job.cancellable = work->overtaken;
  return fb_screen_render(work->studio->screen, &job, chain, work->frame->request.area,
                          as_stored || work->coverage, error);
}

static cairo_surface_t *draw_original(const Work *work, GError **error) {
  g_autoptr(FbStage) chain =
      work->pixels.card.face
          ? fb_composite_stage(&work->job, NULL, &work->pixels.card, error)
          : fb_source_stage(&work->job, work->pixels.inputs.picture, "picture", FB_STRAIGHT, error);
  return chain ? draw(work, chain, false, error) : NULL;
}

static cairo_surface_t *draw_depth(const Work *work, GError **error) {
  FbDepth *depth = fb_depth_prepare(&work->job, error);
  g_autoptr(FbStage) chain = depth ? fb_nearness_stage(depth, work->job.view) : NULL;
  return chain ? draw(work, chain, true, error) : NULL;
}

static cairo_surface_t *draw_filtered(const Work *work, GError **error) {
  const FbRequest *request = &work->frame->request;
  if (request->show == FB_SHOW_DEPTH)
    return draw_depth(work, error);
  FbSettings settings = request->order.settings;
  if (request->show == FB_SHOW_MASK)
    settings.output = FB_OUTPUT_MASK;
  FbJob job = work->job;
  job.settings = &settings;
  const bool as_stored = settings.output >= FB_OUTPUT_MASK;
  g_autoptr(FbStage) chain = fb_render_chain(&job, error);
  if (chain && work->pixels.card.face)
    chain = fb_composite_stage(&job, g_steal_pointer(&chain), &work->pixels.card, error);
  else if (chain && job.inputs->selection && !as_stored && !fb_settings_animate(&settings))
    chain = fb_through_selection(&job, g_steal_pointer(&chain), error);
  return chain ? draw(work, chain, as_stored, error) : NULL;
}

// Checks the order, and finds the depth and the sphere that the controls speak of.
static bool survey(const Work *work, GError **error) {
  FbFrame *frame = work->frame;
  const FbJob *job = &work->job;
  const bool has_depth = fb_order_has_depth(&frame->request.order);
  if (!fb_settings_check(job->settings, job->view.layer, has_depth, error))
    return false;
  if (fb_order_has_distances(&frame->request.order)) {
    frame->depth = fb_depth_prepare(job, error);
    if (!frame->depth)
      return false;
  }
  if (job->settings->filter != &fb_color_spread)
    return true;
  frame->has_sphere = fb_sphere_init(&frame->sphere, job, error);
  return frame->has_sphere;
}

static void draw_all(const Work *work, bool all_read) {
  FbFrame *frame = work->frame;
  if (all_read && survey(work, &frame->error) && frame->request.show != FB_SHOW_ORIGINAL)
    frame->shown = draw_filtered(work, &frame->error);
  if (g_error_matches(frame->error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    return;
  GError **error = frame->error ? NULL : &frame->error;
  if (!frame->shown)
    frame->shown = draw_original(work, error);
  else if (frame->request.split)
    frame->original = draw_original(work, error);
}

FbFrame *fb_frame_render(const FbStudio *studio, const FbRequest *request,
                         GCancellable *overtaken) {
  FbDocument *document = studio->document;
  FbFrame *frame = g_memdup2(&(FbFrame){*request}, sizeof(FbFrame));
  const FbOrder *order = &frame->request.order;
  const FbLayer *target = fb_document_layer(document, order->target);
  Work work = {studio, frame, overtaken,
               .coverage = target->kind >= FB_LAYER_MASK && !fb_frosts_below(&order->settings)};
  const bool all_read =
      document->read(document, order, &work.pixels, studio->closing, &frame->error);
  frame->has_card = work.pixels.card.face != NULL;
  frame->card_hides_frost = work.pixels.card.cover > 0.5;
  work.job = (FbJob){&order->settings,
                     &work.pixels.inputs,
                     {fb_order_size(document, order), request->size},
                     studio->memo,
                     studio->closing};
  if (work.pixels.inputs.picture && fb_rect_is_empty(request->area))
    survey(&work, NULL);
  else if (work.pixels.inputs.picture)
    draw_all(&work, all_read);
  return frame;
}

void fb_frame_free(FbFrame *frame) {
  cairo_surface_destroy(frame->shown);
  cairo_surface_destroy(frame->original);
  g_clear_pointer(&frame->depth, fb_depth_unref);
  fb_sphere_clear(&frame->sphere);
  g_clear_error(&frame->error);
  g_free(frame);
}
