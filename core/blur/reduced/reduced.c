// SPDX-License-Identifier: GPL-3.0-or-later
// A large disc is summed on a reduced picture, at a cost that goes with radius ÷ cell size³. What
// cells lose matters only where fine detail lines the disc's outline, as in the middle of a zone
// plate. Fine cells stay within 0.004 even there. Where that makes them costly, coarse ones serve
// in every place that is not like that, which is nearly all of a photograph.
#include "core/blur/reduced/reduced.h"

#include "core/blur/exact/exact.h"
#include "core/blur/reduced/detail.h"
#include "core/blur/reduced/refine.h"
#include "core/stages/cache.h"
#include "core/stages/encode.h"
#include "core/stages/enlarge.h"
#include "core/stages/sharpen.h"

#include <math.h>

// Radii, in pixels.
enum {
  ROWS_ONLY = 100,   // up to here fine cells are one pixel wide, as reducing rows saves more
  LEAST_COARSE = 56, // between these two, coarse cells save more than it costs to check them
  MOST_COARSE = 240,
};

enum { BAND = 512 }; // rows of pixels, beside which those swept above and below are few

static double fine_size(double radius) {
  return fmax(radius / 110 + 0.72, radius / 80);
}

// Fitted to the largest error, which is in the middle of rings of full contrast.
static FbCellSize fine_cell(const FbBlur *blur) {
  // Along a strip, the mean of a few pixels' width lets finer stripes through.
  const bool strip = blur->is_divided && 2 * MIN(blur->size.width, blur->size.height) <
                                             fmax(blur->radius_x, blur->radius_y);
  const double rx = blur->radius_x * (strip ? 0.7 : 1), ry = blur->radius_y * (strip ? 0.7 : 1);
  const double height = fmax(rx, ry) <= ROWS_ONLY ? ry / 52 + 0.48 : fine_size(ry);
  return (FbCellSize){rx <= ROWS_ONLY ? 1 : fine_size(rx),
                      ry <= FB_LARGEST_EXACT_DISC ? 1 : height};
}

// Large enough to make the sum a small part of the cost. With more than a 21st of the radius, the
// faint rim of a blur would be visibly wrong on black.
static double coarse_size(double radius) {
  return radius <= FB_LARGEST_EXACT_DISC ? 1 : fmin(cbrt(radius / 3), radius / 21);
}

typedef struct {
  double cell;      // in pixels
  double radius;    // in cells
  int first, count; // the cells from which the edge mode gives all others
} Axis;

typedef struct {
  Axis x, y;
  FbEdge edge;
  float sharpening; // fits the frequencies at which the error peaks
} Cells;

static Axis axis_of(double radius, double cell, int length, FbEdge edge) {
  const int count = (int)ceil(length / cell);
  // Two cells out, the filter no longer reaches the picture.
  if (!fb_edge_is_periodic(edge))
    return (Axis){cell, radius / cell, -2, count + 4};
  // Cells must fit the picture exactly to repeat as it does. A single cell is flat at any radius.
  const double fitted = (double)length / count;
  return (Axis){fitted, radius / (count == 1 ? cell : fitted), 0, count};
}

static Cells cells_of(const FbBlur *blur, FbCellSize size, float sharpening) {
  return (Cells){axis_of(blur->radius_x, size.x, blur->size.width, blur->edge),
                 axis_of(blur->radius_y, size.y, blur->size.height, blur->edge), blur->edge,
                 sharpening};
}

static FbCellSize size_of(const Cells *cells) {
  return (FbCellSize){cells->x.cell, cells->y.cell};
}

// Repeats `inside` past the picture, which spares working it out there. Wrapping makes a cache hold
// every row at once, which only a disc that is large beside the picture is worth.
static FbStage *repeated(FbStage *inside, const Cells *cells) {
  const Axis x = cells->x, y = cells->y;
  if (cells->edge == FB_EDGE_WRAP && 8 * y.radius <= y.count && 8 * x.radius <= x.count)
    return inside;
  return fb_edge_stage(inside, (FbRect){x.first, y.first, x.count, y.count}, cells->edge);
}

static FbStage *reduced(FbStage *endless, const Cells *cells) {
  return fb_reduce_stage(endless, size_of(cells), FB_REDUCE_TENT);
}

static FbStage *summed(FbStage *input, const Cells *cells) {
  FbStage *sums = fb_exact_stage(input, fb_disc_sweep(cells->x.radius, cells->y.radius));
  sums->tile_size.width = 256; // so that the sums stay in the cache until they are sharpened
  return fb_sharpen_stage(sums, size_of(cells), cells->sharpening);
}

// The disc, larger by `margin` cells along each axis that is reduced.
static FbEllipse outline(const Cells *cells, double margin) {
  const Axis x = cells->x, y = cells->y;
  return (FbEllipse){x.radius + (x.cell > 1 ? margin : 0), y.radius + (y.cell > 1 ? margin : 0)};
}

// How far a blur of `kept` can be off: the detail that its cells lose along the outline. The ring
// takes in the cell that sharpening brightens, so that no coarse rim shows in a disc of light.
// It reaches no further than sharpening does, so it reads no pixel that the blur does not.
static FbStage *doubt(FbStage *kept, FbStage *endless, const Cells *cells) {
  const double area = G_PI * fmax(cells->x.radius, 2 / G_PI) * fmax(cells->y.radius, 2 / G_PI);
  FbStage *lost = repeated(fb_detail_stage(kept, endless, size_of(cells)), cells);
  return fb_exact_stage(lost, fb_ring_sweep(outline(cells, 0.75), outline(cells, -1.75), area));
}

// How many cells of each column of pixels a cache of `rows` holds.
static double cells_in(double rows, const Cells *cells) {
  return rows / (cells->x.cell * cells->y.cell);
}

static double rows_reached(const Cells *cells) {
  return BAND + 2 * cells->y.radius * cells->y.cell;
}

// Has the chain prepared in bands, and in strips narrow enough to bound its caches.
static FbStage *paced(FbStage *stage, double cells_in_a_column) {
  const double most_cells = 3.5e6; // 75 MB
  stage->band = BAND;
  stage->strip = fb_round_up((int)fmin(most_cells / cells_in_a_column, 1e6), FB_HOST_TILE);
  return stage;
}

// Small cells are too many to be worth keeping, so each large tile works out its own.
static FbStage *on_small_cells(FbStage *endless, const Cells *cells) {
  FbStage *stage = fb_enlarge_stage(summed(reduced(endless, cells), cells), size_of(cells));
  stage->tile_size = (FbSize){768, BAND};
  return stage;
}

static FbStage *on_large_cells(FbStage *endless, const Cells *cells) {
  FbStage *kept = repeated(fb_cache_stage(reduced(endless, cells)), cells);
  FbStage *stage = fb_enlarge_stage(fb_cache_stage(summed(kept, cells)), size_of(cells));
  return paced(stage, cells_in(rows_reached(cells) + BAND, cells));
}

static FbStage *on_two_sizes(FbStage *endless, const Cells *coarse, const Cells *fine) {
  FbStage *kept = fb_cache_stage(reduced(fb_stage_share(endless), coarse));
  FbStage *doubts = doubt(fb_stage_share(kept), fb_stage_share(endless), coarse);
  FbStage *fine_sums = summed(reduced(endless, fine), fine);
  // Smaller pieces would leave out more that is not in doubt, but be mostly margin.
  fine_sums->tile_size =
      (FbSize){MAX((int)(5 * fine->x.radius), 128), (int)(BAND / fine->y.cell) + 4};
  FbStage *stage =
      fb_refine_stage((FbCellStage){summed(repeated(kept, coarse), coarse), size_of(coarse)},
                      (FbCellStage){fine_sums, size_of(fine)}, doubts);
  return paced(stage, cells_in(rows_reached(coarse) + 2 * BAND, coarse) + cells_in(BAND, fine));
}

FbStage *fb_reduced_disc_stage(FbStage *endless, const FbBlur *blur) {
  const double rx = blur->radius_x, ry = blur->radius_y, radius = fmax(rx, ry);
  const Cells fine = cells_of(blur, fine_cell(blur), 0.35F);
  if (radius <= LEAST_COARSE || radius > MOST_COARSE || blur->is_divided)
    return (radius <= ROWS_ONLY ? on_small_cells : on_large_cells)(endless, &fine);
  const Cells coarse = cells_of(blur, (FbCellSize){coarse_size(rx), coarse_size(ry)}, 0.24F);
  return on_two_sizes(endless, &coarse, &fine);
}
