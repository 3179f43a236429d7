// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "core/base/isa.h"
#include "core/vary/layers/band.h"

#define FB_ALL_COVERED 0.99999F // but for rounding

// `weights` are working pixels whose alpha says how much of each belongs to a band, and whose
// colour is that times its share, without the sign. Counts are in pixels.
typedef struct {
  // A bit for each band that some pixel of a block belongs to.
  uint32_t (*find_bands)(const FbBands *bands, const float *shares, ptrdiff_t stride, FbSize size);
  bool (*is_opaque)(const float *rgba, int count);

  // In place: makes the shares of other bands negative.
  void (*drop_others)(const FbBand *band, float *shares, int count);
  void (*keep_members)(const FbBand *band, const float *shares, float *rgba, int count);
  void (*weigh)(const FbBand *band, const float *shares, float *weights, int count);
  // The mean share of the members. Where they are few, it leans on the weights `around`, and is -1
  // if there are none there either.
  void (*mean_share)(const float *weights, const float *around, float *shares, int count);

  // Adds a band's `means` to the pixels that belong to it.
  void (*add_members)(const FbBand *band, const float *shares, const float *means, float *sum,
                      int count);

  // Around the values of `rect` that lie between `low` and `high`, in whole vectors from its left.
  FbRect (*bounds)(const float *values, ptrdiff_t stride, FbRect rect, float low, float high);
  // 1 for the pixels that are all in front of the band, else 0.
  void (*mark_nearer)(const FbBand *band, const float *shares, float *covered, int count);
  // Adds as much of a layer as there is still room for. Its coverage is the alpha of `coverage`.
  void (*add_behind)(const float *layer, const float *coverage, float *sum, float *covered,
                     int count);
  // Stretches what there is of each pixel over all of it.
  void (*fill_out)(float *sum, const float *covered, int count);

  // How much of each of its members the band, and those in front of it, hide.
  void (*mark_hidden)(const FbBand *band, const float *shares, float *hidden, int count);
  // Lays a layer over the sum, and raises what is hidden on the way to its outline.
  void (*spill)(const float *layer, const float *coverage, float *sum, float *hidden, int count);
  void (*stand_in)(const float *everything, const float *hidden, float *sum, int count);
} FbBandKernels;

FB_DECLARE_KERNELS(FbBandKernels, fb_band_kernels)
