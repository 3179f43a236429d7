// SPDX-License-Identifier: GPL-3.0-or-later
#include "ui/render/frame.h"

#include "core/render.h"
#include "ui/aiming.h"
#include "ui/render/composite.h"
#include "ui/render/fitting.h"
#include "ui/render/focus.h"
#include "ui/render/selection.h"

typedef struct {
  const FbStudio *studio;
  FbFrame *frame;
  GCancellable *overtaken;
  const FbCardPixels *card;
  FbJob job;
  FbRect area; // of the job's view
} Work;

static FbPatch draw(const Work *work, FbStage *graph, bool as_stored, GError **error) {
  if (!graph)
    return (FbPatch){0};
  FbJob job = work->job;
  job.cancellable = work->overtaken;
  const FbLayer *target =
      fb_document_layer(work->studio->document, work->frame->request.order.target);
  const bool coverage = target->kind >= FB_LAYER_MASK && !work->card->face;
  return (FbPatch){
      fb_screen_render(work->studio->screen, &job, graph, work->area, as_stored || coverage, error),
      job.view.size, work->area};
}

static FbPatch draw_original(const Work *work, GError **error) {
  const FbJob *job = &work->job;
  g_autoptr(FbStage) graph =
      work->card->face ? fb_composite_stage(job, NULL, work->card, error)
                       : fb_source_stage(job, job->inputs->picture, "picture", FB_STRAIGHT, error);
  return draw(work, graph, false, error);
}

// What the job makes, as the image will show it.
static FbStage *graph_for(const FbJob *job, const FbCardPixels *card, GError **error) {
  FbStage *graph = fb_render_graph(job, error);
  if (!graph || job->settings->output >= FB_OUTPUT_MASK || fb_settings_animate(job->settings))
    return graph;
  if (card->face)
    return fb_composite_stage(job, graph, card, error);
  return job->inputs->selection ? fb_through_selection(job, graph, error) : graph;
}

static FbStage *depth_graph(const FbJob *job, GError **error) {
  g_autoptr(FbDepth) depth = fb_depth_prepare(job, error);
  return depth ? fb_nearness_stage(depth, job->view) : NULL;
}

static FbPatch draw_filtered(const Work *work, GError **error) {
  const FbShow show = work->frame->request.show;
  FbSettings settings = *work->job.settings;
  if (show == FB_SHOW_MASK)
    settings.output = FB_OUTPUT_MASK;
  FbJob job = work->job;
  job.settings = &settings;
  const int64_t start = g_get_monotonic_time();
  g_autoptr(FbStage) graph =
      show == FB_SHOW_DEPTH ? depth_graph(&job, error) : graph_for(&job, work->card, error);
  const int64_t built = g_get_monotonic_time();
  const FbPatch patch =
      draw(work, graph, show == FB_SHOW_DEPTH || settings.output >= FB_OUTPUT_MASK, error);
  work->frame->building = built - start;
  work->frame->drawing = g_get_monotonic_time() - built;
  return patch;
}

// The same part of the target, with fewer pixels.
static Work coarsened(Work work, int coarseness) {
  fb_view_coarsen(&work.job.view, &work.area, coarseness);
  work.job.memo = work.studio->draft_memo;
  return work;
}

// Finds the depth and the sphere that the controls speak of, and makes any fit that is due.
static bool examine_order(const Work *work, GError **error) {
  FbFrame *frame = work->frame;
  FbOrder *order = &frame->request.order;
  const FbJob *job = &work->job;
  if (fb_order_has_distances(order)) {
    frame->depth = fb_depth_prepare(job, error);
    if (!frame->depth)
      return false;
    if (order->aiming.due)
      fb_aiming_fit(order, frame->depth);
    if (fb_aiming_is_due(order))
      fb_fit_fresh_circles(order, job, frame->depth);
  }
  if (!job->settings->filter->has_sphere)
    return true;
  frame->has_sphere = fb_sphere_init(&frame->sphere, job, FB_PATHS_EVERYWHERE, error);
  return frame->has_sphere;
}

// What the canvas draws over the picture. The picture is worth showing even if this fails.
static void mark_up(const Work *work, const Work *filtered) {
  FbFrame *frame = work->frame;
  const FbOrder *order = &frame->request.order;
  if (frame->has_sphere)
    frame->outlines =
        fb_outlines_trace(&work->job, work->area, &frame->sphere,
                          fb_aiming_is_off_surface(order) ? &order->aiming : NULL, NULL);
  if (!frame->request.focus || !frame->depth || !fb_settings_have_focus(&order->settings))
    return;
  const int64_t start = g_get_monotonic_time();
  frame->focus = (FbPatch){fb_focus_mask(&filtered->job, frame->depth, filtered->area, NULL),
                           filtered->job.view.size, filtered->area};
  frame->drawing += g_get_monotonic_time() - start;
}

static void draw_all(const Work *work, int coarseness) {
  FbFrame *frame = work->frame;
  const Work filtered = coarseness > 1 ? coarsened(*work, coarseness) : *work;
  if (!frame->error && !frame->awaits_depth && examine_order(work, &frame->error) &&
      frame->request.show != FB_SHOW_ORIGINAL)
    frame->shown = draw_filtered(&filtered, &frame->error);
  GError **error = frame->error ? NULL : &frame->error;
  if (!frame->shown.surface) {
    frame->shown = draw_original(work, error);
    return;
  }
  frame->coarseness = coarseness;
  mark_up(work, &filtered);
  if (frame->request.split)
    frame->original = draw_original(work, error);
}

void fb_studio_set_memo(FbStudio *studio, FbMemo *memo) {
  fb_memo_free(studio->draft_memo);
  fb_memo_free(studio->thumbnail_memo);
  fb_memo_free(studio->memo);
  studio->memo = memo;
  studio->draft_memo = memo ? fb_memo_new_over(memo) : NULL;
  studio->thumbnail_memo = memo ? fb_memo_new_over(memo) : NULL;
  studio->ready = false;
}

// Checks the order, and sees to it that preparing its depth will not wait for the model.
static void admit_order(FbStudio *studio, FbFrame *frame, const FbJob *job) {
  const FbOrder *order = &frame->request.order;
  if (!fb_settings_check(job->settings, job->view.layer, fb_order_has_depth(order),
                         &frame->error) ||
      !fb_order_has_distances(order))
    return;
  FbMemo *memo = NULL;
  const FbPreparation preparation =
      fb_preparer_poll(studio->preparer, order, job, frame->request.attempt, &memo, &frame->error);
  frame->awaits_depth = preparation == FB_PREPARING;
  frame->depth_failed = preparation == FB_PREPARING_FAILED;
  if (memo)
    fb_studio_set_memo(studio, memo);
}

FbFrame *fb_frame_render(FbStudio *studio, const FbRequest *request, int coarseness,
                         GCancellable *overtaken) {
  FbDocument *document = studio->document;
  FbFrame *frame = g_memdup2(&(FbFrame){*request, .coarseness = 1}, sizeof(FbFrame));
  const FbOrder *order = &frame->request.order;
  FbPixels pixels = {0};
  studio->ready = studio->displaced = false;
  fb_preparer_keep_only(studio->preparer, order);
  document->read(document, order, &pixels, studio->closing, &frame->error);
  if (!pixels.inputs.picture)
    return frame;
  frame->has_card = pixels.card.face != NULL;
  frame->card_hides_frost = pixels.card.cover > 0.5;
  const FbView view = {fb_order_size(document, order), request->size};
  FbJob job = {&order->settings, &pixels.inputs, view, .cancellable = studio->closing};
  if (!frame->error)
    admit_order(studio, frame, &job);
  job.memo = studio->memo;
  studio->order = *order;
  studio->ready = !frame->awaits_depth;
  const Work work = {studio, frame, overtaken, &pixels.card, job, request->area};
  if (!fb_rect_is_empty(request->area))
    draw_all(&work, coarseness);
  else if (!frame->error && !frame->awaits_depth)
    examine_order(&work, NULL);
  return frame;
}

// Gives the order what it can share with the last frame. False if it needs pixels of its own.
static bool share_sources(const FbStudio *studio, FbOrder *order) {
  const FbOrder *last = &studio->order;
  FbDepthSettings *depth = &order->settings.depth;
  const bool same_source = order->settings.source == last->settings.source;
  order->target = last->target;
  if (same_source && fb_order_has_depth(last)) {
    order->depth = last->depth;
    *depth = last->settings.depth;
    if (fb_order_has_distances(last) && !studio->displaced)
      return true;
  }
  if (depth->origin != FB_DEPTH_GIVEN)
    depth->origin = studio->document->has_embedded_depth ? FB_DEPTH_EMBEDDED : FB_DEPTH_GIVEN;
  return same_source && (fb_order_has_depth(last) || fb_order_depth_drawable(order) == FB_NO_LAYER);
}

cairo_surface_t *fb_thumbnail_render(FbStudio *studio, const FbRequest *request,
                                     GCancellable *cancellable) {
  FbDocument *document = studio->document;
  g_autoptr(FbFrame) frame = g_memdup2(&(FbFrame){*request}, sizeof(FbFrame));
  FbOrder *order = &frame->request.order;
  const bool shares = share_sources(studio, order);
  studio->displaced |= !shares;
  FbPixels pixels = {0};
  if (!document->read(document, shares ? &studio->order : order, &pixels, cancellable, NULL))
    return NULL;
  const FbView view = {fb_order_size(document, order), request->size};
  const FbJob job = {&order->settings, &pixels.inputs, view, studio->thumbnail_memo, cancellable};
  const Work work = {studio, frame, cancellable, &pixels.card, job, request->area};
  const bool drawable =
      fb_settings_check(&order->settings, view.layer, fb_order_has_depth(order), NULL) &&
      examine_order(&work, NULL);
  return drawable ? draw_filtered(&work, NULL).surface : NULL;
}

void fb_frame_free(FbFrame *frame) {
  cairo_surface_destroy(frame->shown.surface);
  cairo_surface_destroy(frame->original.surface);
  cairo_surface_destroy(frame->focus.surface);
  g_clear_pointer(&frame->outlines, g_array_unref);
  g_clear_pointer(&frame->depth, fb_depth_unref);
  fb_sphere_clear(&frame->sphere);
  g_clear_error(&frame->error);
  g_free(frame);
}
