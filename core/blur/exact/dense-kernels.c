// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/blur/exact/dense-kernels.h"

#include "core/base/simd.h"

enum { SIDE = FB_DENSE_REACH + 1 };

// Takes in one more row. `sums` are those of the rows in progress, from the top; returns the one
// that this row finishes.
FB_INLINE FbVec take_row(int reach, FbVec weights[SIDE][SIDE], const float *middle, FbVec *sums) {
  // Starting from zero leaves the compiler one way to fuse products, so all rows round alike.
  FbVec shares[SIDE] = {0};
  FB_UNROLL
  for (int x = 0; x <= reach; x++) {
    const FbVec pair =
        x == 0 ? vec_load(middle) : vec_load(middle - 4 * x) + vec_load(middle + 4 * x);
    FB_UNROLL
    for (int y = 0; y <= reach; y++)
      shares[y] += pair * weights[y][x];
  }
  const FbVec finished = sums[0] + shares[reach];
  FB_UNROLL
  for (int i = 1; i < 2 * reach; i++)
    sums[i - 1] = sums[i] + shares[ABS(reach - i)];
  sums[2 * reach - 1] = shares[reach];
  return finished;
}

// Goes down one column of vectors after another.
FB_INLINE void convolve_by(int reach, const FbDenseKernel *kernel, FbTile around, FbTile result) {
  FbVec weights[SIDE][SIDE];
  for (int y = 0; y <= reach; y++)
    for (int x = 0; x <= reach; x++)
      weights[y][x] = vec_splat(kernel->weights[y][x]);
  for (int i = 0; i < 4 * result.rect.width; i += FB_LANES) {
    FbVec sums[2 * FB_DENSE_REACH] = {0};
    const float *from = around.pixels + 4 * reach + i;
    float *to = result.pixels + i;
    for (int y = 0; y < 2 * reach; y++, from += around.stride)
      take_row(reach, weights, from, sums);
    for (int y = 0; y < result.rect.height; y++, from += around.stride, to += result.stride)
      vec_store(to, take_row(reach, weights, from, sums));
  }
}

static void convolve(const FbDenseKernel *kernel, const FbTile *around, const FbTile *result) {
  switch (kernel->reach) {
  case 1: convolve_by(1, kernel, *around, *result); break;
  case 2: convolve_by(2, kernel, *around, *result); break;
  case 3: convolve_by(3, kernel, *around, *result); break;
  case 4: convolve_by(4, kernel, *around, *result); break;
  case 5: convolve_by(5, kernel, *around, *result); break;
  default: convolve_by(FB_DENSE_REACH, kernel, *around, *result);
  }
}

const FbDenseKernels FB_KERNELS(fb_dense_kernels) = {convolve};
