// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/frost/light.h"

#include "core/pixels/codec-kernels.h"

#include <string.h>

typedef struct {
  FbStage stage;
  const FbCurveTable *table;
  FbAlphaForm form;
} Curve;

static void curve_fill(const FbStage *stage, FbScratch *scratch, const FbTile *tile) {
  const Curve *self = (const Curve *)stage;
  fb_stage_fill(stage->input, scratch, tile);
  for (int y = tile->rect.y; y < fb_rect_bottom(tile->rect); y++) {
    float *row = fb_tile_row(tile, y);
    fb_codec_kernels()->apply_curves(self->table, row, tile->rect.width);
    if (self->form == FB_PREMULTIPLIED)
      fb_codec_kernels()->premultiply(row, row, tile->rect.width);
  }
}

static FbStage *curve_stage(FbStage *input, const FbCurveTable *table, FbAlphaForm form) {
  static const FbStageClass curve_class = {.fill = curve_fill};
  Curve *self = fb_stage_new(Curve, &curve_class, input);
  self->table = table;
  self->form = form;
  return &self->stage;
}

static const FbCurves *srgb_curves(void) {
  return fb_curves_of_space(babl_space("sRGB"));
}

FbStage *fb_perceptual_stage(FbStage *input, FbAlphaForm form) {
  return curve_stage(input, &srgb_curves()->from_linear, form);
}

FbStage *fb_linear_stage(FbStage *input) {
  return curve_stage(input, &srgb_curves()->to_linear, FB_STRAIGHT);
}

void fb_color_to_perceptual(float rgba[4]) {
  float row[4 * (1 + FB_ROW_SLACK)] = {rgba[0], rgba[1], rgba[2], rgba[3]};
  fb_codec_kernels()->apply_curves(&srgb_curves()->from_linear, row, 1);
  memcpy(rgba, row, sizeof(float[4]));
}
