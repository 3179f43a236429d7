// SPDX-License-Identifier: GPL-3.0-or-later
// The stage graph by itself: channels, inputs and the memory budget.
#include "core/blur/private.h"
#include "tests/support/support.h"

// A pattern in which each channel differs. The fourth is never near 1, so it is not taken for
// opaque.
static void pattern_fill(const FbStage *stage, FbScratch *scratch, const FbTile *tile) {
  for (int y = tile->rect.y; y < fb_rect_bottom(tile->rect); y++)
    for (int x = tile->rect.x; x < fb_rect_right(tile->rect); x++)
      for (int c = 0; c < tile->channels; c++)
        fb_tile_at(tile, x, y)[c] =
            (float)fb_modulo(x * x * (c + 3) + y * (7 * c + 11) + x * y, 97) / 200;
}

static FbStage *pattern(int channels) {
  static const FbStageClass class = {.fill = pattern_fill};
  FbStage *stage = fb_stage_new_source(FbStage, &class);
  stage->channels = channels;
  return stage;
}

static FbStage *every_general_stage(int channels, FbEdge edge, double radius) {
  const FbFactor factor = {1.7, 2.3};
  FbStage *stage = fb_edge_stage(pattern(channels), (FbRect){0, 0, 37, 29}, edge);
  stage = fb_cache_stage(fb_downsample_stage(stage, factor, FB_TENT_FILTER));
  stage = fb_convolve_stage(stage, fb_aperture_sweep((FbAperture){radius, radius}));
  return fb_upsample_stage(fb_sharpen_stage(stage, factor, 0.3F), factor);
}

static void compare_with_four_channels(FbScratch *scratch, void *data) {
  FbStage *const *stages = data;
  const FbRect rect = {-41, -20, 150, 70};
  for (int i = 0; i < 2; i++)
    g_assert_true(fb_stage_prepare(stages[i], rect, NULL, NULL));
  const FbTile few = fb_stage_read(stages[0], scratch, rect),
               four = fb_stage_read(stages[1], scratch, rect);
  for (int y = rect.y; y < fb_rect_bottom(rect); y++)
    for (int x = rect.x; x < fb_rect_right(rect); x++)
      for (int c = 0; c < few.channels; c++)
        g_assert_cmpfloat_with_epsilon(fb_tile_at(&few, x, y)[c], fb_tile_at(&four, x, y)[c], 1e-6);
}

static void test_any_number_of_channels(void) {
  for (int channels = 1; channels < 4; channels++)
    for (FbEdge edge = FB_EDGE_MIRROR; edge <= FB_EDGE_TRANSPARENT; edge++) {
      const double radius = edge % 2 ? 1.6 : 9.3; // a dense table, and a sweep
      g_autoptr(FbStage) few = every_general_stage(channels, edge, radius);
      g_autoptr(FbStage) four = every_general_stage(4, edge, radius);
      g_assert_true(fb_with_scratch(compare_with_four_channels, (FbStage *[]){few, four}, NULL));
    }
}

// The address sanitizer sees whether the others are freed.
static void test_a_missing_input_frees_the_rest(void) {
  static const FbStageClass class = {0};
  g_autoptr(FbStage) kept = pattern(1);
  g_assert_null(fb_stage_new(FbStage, &class, pattern(2), fb_stage_ref(kept), NULL, pattern(3)));
  g_assert_cmpint(kept->references, ==, 1);
}

static void test_every_method_fits_the_budget(void) {
  static const struct {
    double radius;
    FbCocKind coc;
    bool is_divided;
  } cases[] = {{39},
               {64},
               {240},
               {39, .is_divided = true},
               {241},
               {3000},
               {300, FB_COC_FLAT},
               {70, FB_COC_SIGNED},
               {600, FB_COC_SIGNED}};
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
    for (FbEdge edge = FB_EDGE_MIRROR; edge <= FB_EDGE_TRANSPARENT; edge++) {
      const FbBlur blur = {{cases[i].radius, cases[i].radius},
                           FB_TRUE_DISC,
                           edge,
                           {19000, 12600},
                           cases[i].coc,
                           cases[i].is_divided};
      g_autoptr(FbStage) graph =
          fb_blur_stage(pattern(4), blur.coc == FB_COC_NONE ? NULL : pattern(1), &blur);
      const size_t bytes = fb_stage_fit_budget(graph, blur.size);
      g_test_message("Case %zu, edge %d: %zu MB, strips of %d", i, edge, bytes / 1000000,
                     graph->strip);
      // Only refining at a small radius does without a cache.
      g_assert_true((bytes == 0) == (cases[i].radius == 39 && !blur.is_divided));
      g_assert_cmpuint(bytes, <=, 90000000);
      g_assert_true(graph->strip == 0 || graph->strip >= 1024);
    }
}

int main(int argc, char **argv) {
  test_init(&argc, &argv);
  test_add_for_each_isa("/stages/any-number-of-channels", test_any_number_of_channels);
  g_test_add_func("/stages/a-missing-input-frees-the-rest", test_a_missing_input_frees_the_rest);
  g_test_add_func("/stages/every-method-fits-the-budget", test_every_method_fits_the_budget);
  return g_test_run();
}
