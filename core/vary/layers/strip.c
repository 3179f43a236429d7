// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/vary/layers/strip.h"

#include "core/vary/layers/cells.h"

static const double most_bytes = 66e6;

// Of a cache that serves `piece` and `reaches` times the band's reach around it.
static double cache_bytes(const FbCells *cells, FbSize piece, int reaches) {
  const FbBlur *blur = &cells->survey->blur;
  const double share = reaches * (double)cells->survey->bands.at[cells->band].most;
  const double width =
      cells->folded_across ? blur->size.width : piece.width + 2 * share * blur->radius_x;
  const double height =
      cells->folded_down ? blur->size.height : piece.height + 2 * share * blur->radius_y;
  const double with_spare_rows = 4.0 / 3;
  return width * height / (cells->size.x * cells->size.y) * sizeof(float[4]) * with_spare_rows;
}

static double layers_bytes(FbSurvey *survey, FbSize piece) {
  double bytes = 0;
  for (int band = 0; band < survey->bands.count; band++) {
    const FbCells cells = fb_cells_of(survey, band);
    if (fb_cells_keep_colors(&cells))
      bytes += cache_bytes(&cells, piece, 1) * (survey->bands.at[band].in_front ? 2 : 1);
    if (fb_cells_keep_weights(&cells))
      bytes += cache_bytes(&cells, piece, survey->with_depth ? 2 : 0);
  }
  return bytes;
}

int fb_strip_width(FbSurvey *survey, FbSize tile) {
  // Each strip works out again what its discs reach, and that takes the same memory however narrow
  // the strip is.
  const int narrowest = MAX(tile.width, (int)survey->blur.radius_x / 4);
  for (int count = 1;; count++) {
    const int width = fb_round_up((survey->blur.size.width - 1) / count + 1, tile.width);
    if (width <= narrowest || layers_bytes(survey, (FbSize){width, tile.height}) <= most_bytes)
      return count > 1 ? width : 0;
  }
}
