// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/frost/light.h"

#include "core/frost/light-kernels.h"
#include "core/pixels/codec-kernels.h"

#include <string.h>

typedef struct {
  FbStage stage;
  const FbCurves *srgb;
  FbCurveRow curve;
  FbAlphaForm form;
} Curve;

static void curve_fill(const FbStage *stage, FbScratch *scratch, const FbTile *tile) {
  const Curve *self = (const Curve *)stage;
  fb_stage_fill(stage->input, scratch, tile);
  for (int y = tile->rect.y; y < fb_rect_bottom(tile->rect); y++) {
    float *row = fb_tile_row(tile, y);
    self->curve(self->srgb, row, tile->rect.width);
    if (self->form == FB_PREMULTIPLIED)
      fb_codec_kernels()->premultiply(row, tile->rect.width);
  }
}

static const FbCurves *srgb_curves(void) {
  return fb_curves_of_space(babl_space("sRGB"));
}

static FbStage *curve_stage(FbStage *input, FbCurveRow curve, FbAlphaForm form) {
  static const FbStageClass curve_class = {.fill = curve_fill};
  Curve *self = fb_stage_new(Curve, &curve_class, input);
  self->srgb = srgb_curves();
  self->curve = curve;
  self->form = form;
  return &self->stage;
}

FbStage *fb_perceptual_stage(FbStage *input, FbAlphaForm form) {
  return curve_stage(input, fb_light_kernels()->to_perceptual, form);
}

FbStage *fb_linear_stage(FbStage *input) {
  return curve_stage(input, fb_light_kernels()->to_linear, FB_STRAIGHT);
}

bool fb_format_is_perceptual(const FbFormat *format) {
  return format->curves == srgb_curves();
}

void fb_color_to_perceptual(float rgba[4]) {
  float row[4 * (1 + FB_ROW_SLACK)] = {rgba[0], rgba[1], rgba[2], rgba[3]};
  fb_light_kernels()->to_perceptual(srgb_curves(), row, 1);
  memcpy(rgba, row, sizeof(float[4]));
}
