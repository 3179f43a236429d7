// SPDX-License-Identifier: GPL-3.0-or-later
// The shadow that a card casts: its shape, moved away from the light and blurred. As with a box
// shadow in CSS, the size is twice the blur's standard deviation, and none of it lies under the
// card, where it would muddy the glass.
#include "core/frost/private.h"

typedef struct {
  int x, y;
} Offset;

// In pixels of the view.
static Offset shadow_offset(const FbFrostSettings *frost, FbView view) {
  const double offset = fb_layer_pixels(frost->shadow.offset, view);
  const double angle = frost->light_angle * G_PI / 180;
  return (Offset){(int)lround(-offset * cos(angle) / fb_view_step_x(view)),
                  (int)lround(offset * sin(angle) / fb_view_step_y(view))};
}

FbRect fb_frost_bounds(const FbSettings *settings, FbSize canvas, FbRect shape) {
  const FbFrostSettings *frost = fb_frost(settings);
  if (frost->shadow.opacity == 0 || fb_rect_is_empty(shape))
    return shape;
  const FbView view = {canvas, canvas};
  const Offset offset = shadow_offset(frost, view);
  const int reach = (int)ceil(2 * fb_layer_pixels(frost->shadow.size, view)) + 2;
  const FbRect cast = {shape.x + offset.x, shape.y + offset.y, shape.width, shape.height};
  return fb_rect_union(shape, fb_rect_grow(cast, reach, reach));
}

// ---- Moving the shape

typedef struct {
  FbStage stage;
  Offset offset;
} Moved;

static FbRect moved_needs(const FbStage *stage, int input, FbRect rect) {
  const Offset offset = ((const Moved *)stage)->offset;
  return (FbRect){rect.x - offset.x, rect.y - offset.y, rect.width, rect.height};
}

static void moved_fill(const FbStage *stage, FbScratch *scratch, const FbTile *tile) {
  FbTile source = *tile;
  source.rect = moved_needs(stage, 0, tile->rect);
  fb_stage_fill(stage->inputs[0], scratch, &source);
}

// Gray. Two discs in turn are close to a Gaussian, and a soft shadow needs few pixels.
static FbStage *cast_shape(FbStage *shape, const FbFrostSettings *frost, FbView view) {
  static const FbStageClass class = {.fill = moved_fill, .needs = moved_needs};
  Moved *moved = fb_stage_new(Moved, &class, shape);
  moved->offset = shadow_offset(frost, view);
  const double size = fb_layer_pixels(frost->shadow.size, view) / fb_view_step(view);
  if (size == 0)
    return &moved->stage;
  const int step = MAX((int)(size / 6), 1);
  const FbFactor factor = {step, step};
  const FbSize small = {(view.size.width - 1) / step + 1, (view.size.height - 1) / step + 1};
  const double radius = size / step / G_SQRT2; // a disc's deviation is half of its radius
  const FbBlur disc = {{radius, radius}, FB_TRUE_DISC, FB_EDGE_EXTEND, small};
  FbStage *cast = fb_downsample_stage(&moved->stage, factor, FB_BOX_FILTER);
  for (int pass = 0; pass < 2; pass++)
    cast = fb_blur_stage(fb_cache_stage(cast), NULL, &disc);
  cast = fb_edge_stage(fb_cache_stage(cast), fb_rect_of_size(small), FB_EDGE_EXTEND);
  return fb_upsample_stage(cast, factor);
}

// ---- Laying it around the frost

// Its inputs are the frost, the shape and the cast shape.
typedef struct {
  FbStage stage;
  float opacity;
  FbPicture *shape; // if its pixels are the view's
} Shadow;

static void shadow_fill(const FbStage *stage, FbScratch *scratch, const FbTile *tile) {
  const Shadow *self = (const Shadow *)stage;
  fb_stage_fill(stage->inputs[0], scratch, tile);
  // In pieces that stay in the processor's cache, most of which the card covers.
  for (int y = tile->rect.y; y < fb_rect_bottom(tile->rect); y += 64)
    for (int x = tile->rect.x; x < fb_rect_right(tile->rect); x += 256) {
      const FbRect piece = fb_rect_intersect((FbRect){x, y, 256, 64}, tile->rect);
      if (fb_mask_is_full(self->shape, piece))
        continue;
      const unsigned mark = fb_scratch_mark(scratch);
      const FbTile shape = fb_stage_read(stage->inputs[1], scratch, piece);
      const FbTile cast = fb_stage_read(stage->inputs[2], scratch, piece);
      for (int row = y; row < fb_rect_bottom(piece); row++)
        fb_bevel_kernels()->add_shadow(self->opacity, fb_tile_row(&shape, row),
                                       fb_tile_row(&cast, row), fb_tile_at(tile, x, row),
                                       piece.width);
      fb_scratch_release(scratch, mark);
    }
}

static void shadow_clear(FbStage *stage) {
  g_clear_pointer(&((Shadow *)stage)->shape, fb_picture_unref);
}

FbStage *fb_add_shadow(FbStage *graph, const FbJob *job, GError **error) {
  static const FbStageClass class = {.fill = shadow_fill, .clear = shadow_clear};
  const FbFrostSettings *frost = fb_frost(job->settings);
  const FbPicture *picture = job->inputs->shape;
  if (!picture || frost->shadow.opacity == 0)
    return graph;
  FbStage *shape = fb_source_stage(job, picture, "shape", FB_PREMULTIPLIED, error);
  FbStage *cast = shape ? cast_shape(fb_stage_ref(shape), frost, job->view) : NULL;
  Shadow *self = fb_stage_new(Shadow, &class, graph, shape, cast);
  if (!self)
    return NULL;
  self->opacity = (float)(frost->shadow.opacity / 100);
  self->shape = fb_view_is_scaled(job->view) ? NULL : fb_picture_ref(picture);
  return &self->stage;
}
