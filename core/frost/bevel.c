// SPDX-License-Identifier: GPL-3.0-or-later
// The bevel of a pane. Its signed distance field gives each pixel near the outline its depth into
// the pane and the way in. Refraction displaces along that way, by the cube of the nearness to the
// edge, and the rim light is shading by the same direction.
#include "core/frost/private.h"

// ---- Refraction

// With full dispersion, blue is shifted this much further than green, and red this much less.
static const double widest_spectrum = 0.25;

typedef struct {
  FbDisplacement base;
  FbDistanceField *field;
  FbRefraction refraction;
} Refraction;

// From this many pixels on, what one tile reaches would take each thread tens of megabytes.
enum { FAR_REACH = 512 };

double fb_refraction_distance(const FbFrostSettings *frost, FbView view) {
  return fb_layer_pixels(frost->refraction, view) *
         (1 + widest_spectrum * frost->dispersion / 100 + FB_LONGEST_STRETCH / 2);
}

static void refraction_fill(const FbStage *stage, FbScratch *scratch, const FbTile *tile) {
  const Refraction *self = (const Refraction *)stage;
  const FbBevelKernels *kernels = fb_bevel_kernels();
  const FbRect rect = tile->rect;
  const FbBorder border = fb_distance_field_border(self->field, scratch, rect);
  if (border.count == 0) {
    fb_stage_fill(stage->inputs[0], scratch, tile);
    return;
  }
  // Often far less than the reach all round, as the pixels of a tile mostly look one way.
  const FbRect around = fb_rect_intersect(kernels->sampled(&self->refraction, border, rect),
                                          fb_displacement_needs(stage, 0, rect));
  const FbTile source = fb_stage_read(stage->inputs[0], scratch, around);
  fb_displacement_begin(&self->base, scratch, &source,
                        fb_displacement_is_solid(&self->base, &source), tile);
  kernels->refract(&self->refraction, border, &source, tile);
}

static void far_refraction_fill(const FbStage *stage, FbScratch *scratch, const FbTile *tile) {
  const Refraction *self = (const Refraction *)stage;
  fb_stage_fill(stage->inputs[0], scratch, tile);
  const FbBorder border = fb_distance_field_border(self->field, scratch, tile->rect);
  if (border.count == 0)
    return;
  const FbPixelTable table = fb_texture_table(stage->inputs[0], scratch, tile->rect);
  fb_bevel_kernels()->refract_far(&self->refraction, border, &table, tile);
}

static void refraction_clear(FbStage *stage) {
  g_clear_pointer(&((Refraction *)stage)->field, fb_distance_field_unref);
  fb_displacement_clear(stage);
}

static const FbStageClass refraction_class = {
    .fill = refraction_fill, .needs = fb_displacement_needs, .clear = refraction_clear};
static const FbStageClass far_refraction_class = {.fill = far_refraction_fill,
                                                  .clear = refraction_clear};

FbStage *fb_add_refraction(FbStage *graph, const FbJob *job, GError **error) {
  const FbFrostSettings *frost = fb_frost(job->settings);
  const FbView view = job->view;
  if (frost->refraction.value == 0)
    return graph;
  const double bevel = MAX(fb_layer_pixels(frost->bevel, view), 1e-6); // to divide by
  const bool colored = job->inputs->picture->format->colors > 1;
  const double distance = fb_layer_pixels(frost->refraction, view);
  g_autoptr(FbDistanceField) field = fb_distance_field_get(job, bevel, FB_BORDER_BEVEL, error);
  if (!field) {
    fb_stage_unref(graph);
    return NULL;
  }
  // A bevel that narrows keeps its shape, so it bends the picture less by as much.
  const double narrowed = fb_distance_field_width(field) / bevel;
  const FbTextureUse use = {fb_refraction_distance(frost, view) * narrowed,
                            frost->pattern.kind == FB_PATTERN_NONE, true};
  Refraction *self =
      use.distance / fb_view_step(view) > FAR_REACH
          ? fb_far_displacement_alloc(sizeof *self, &far_refraction_class, graph, use, job, error)
          : fb_displacement_alloc(sizeof *self, &refraction_class, graph, use.distance, job, error);
  if (!self)
    return NULL;
  self->field = g_steal_pointer(&field);
  self->refraction = (FbRefraction){
      .distance = (float)(distance * narrowed / fb_view_step(view)),
      .steepness = (float)MIN(3 * distance / bevel, 1e6),
      .spectrum = colored ? (float)(widest_spectrum * frost->dispersion / 100) : 0,
      .keep_alpha = self->base.keep_alpha,
  };
  return &self->base.stage;
}

// ---- Rim light

typedef struct {
  FbStage stage;
  FbDistanceField *field;
  FbRim rim;
} Rim;

static void rim_fill(const FbStage *stage, FbScratch *scratch, const FbTile *tile) {
  const Rim *self = (const Rim *)stage;
  fb_stage_fill(stage->inputs[0], scratch, tile);
  fb_bevel_kernels()->light_rim(&self->rim,
                                fb_distance_field_border(self->field, scratch, tile->rect), tile);
}

static void rim_clear(FbStage *stage) {
  g_clear_pointer(&((Rim *)stage)->field, fb_distance_field_unref);
}

FbStage *fb_add_rim(FbStage *graph, const FbJob *job, GError **error) {
  static const FbStageClass rim_class = {.fill = rim_fill, .clear = rim_clear};
  const FbFrostSettings *frost = fb_frost(job->settings);
  if (frost->rim == 0 && frost->edge_shade == 0)
    return graph;
  // A rim too thin for the pixels would break up, so it is drawn wider and fainter.
  const double wanted = fb_layer_pixels(frost->rim_width, job->view);
  const double width = MAX(wanted, 2 * fb_view_step(job->view));
  Rim *self = fb_stage_new(Rim, &rim_class, graph);
  g_autoptr(FbStage) rim = &self->stage;
  const double angle = frost->light_angle * G_PI / 180;
  self->rim = (FbRim){(float)(frost->rim / 100 * wanted / width),
                      (float)(frost->edge_shade / 100 * wanted / width), (float)-cos(angle),
                      (float)sin(angle)};
  self->field = fb_distance_field_get(job, width, FB_BORDER_RIM, error);
  return self->field ? g_steal_pointer(&rim) : NULL;
}
