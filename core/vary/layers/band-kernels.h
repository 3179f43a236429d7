// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "core/base/isa.h"
#include "core/vary/layers/band.h"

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
  // The mean share of the members, or -1 if there are none. Where members are few, it leans on the
  // weights `around`, if there are any.
  void (*mean_share)(const float *weights, const float *around, float *shares, int count);

  // Adds a band's `means` to the pixels that belong to it.
  void (*add_members)(const FbBand *band, const float *shares, const float *means, float *sum,
                      int count);
  // Adds as much of a layer as there is still room for. Its coverage is the alpha of `coverage`.
  void (*add_behind)(const float *layer, const float *coverage, float *sum, float *covered,
                     int count);
  // Stretches what there is of each pixel over all of it.
  void (*fill_out)(float *sum, const float *covered, int count);
  // `everything` is the mean of all layers, and stands in for what this one hides.
  void (*lay_in_front)(const FbBand *band, const float *shares, const float *layer,
                       const float *coverage, const float *everything, float *sum, int count);
} FbBandKernels;

FB_DECLARE_KERNELS(FbBandKernels, fb_band_kernels)
