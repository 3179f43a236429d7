// SPDX-License-Identifier: GPL-3.0-or-later
// Any map with any settings gives an error, or z that keeps the promises of depth.h.
#include "tests/depth/helpers.h"

#include <float.h>

#define PICK(...)    \
  ((const char *[]){ \
      __VA_ARGS__})[g_test_rand_int_range(0, G_N_ELEMENTS(((const char *[]){__VA_ARGS__})))]

static float odd_value(void) {
  static const float values[] = {0,      -0.0F,   1,        -1,       255, 65535,     65504, 1e10F,
                                 1e-40F, FLT_MAX, -FLT_MAX, INFINITY, NAN, -INFINITY, 1e29F, 0.5F};
  return values[g_test_rand_int_range(0, G_N_ELEMENTS(values))];
}

static int random_side(void) {
  return g_test_rand_int_range(1, g_test_rand_bit() ? 6 : 150);
}

static FbPicture *random_bytes(FbSize size) {
  FbPicture *picture = blank_picture(
      PICK("Y half", "YA double", "Y u32", "RGBA float", "R'G'B' u8", "Y'A u16"), NULL, size);
  for (size_t i = 0; i < picture->stride * (size_t)size.height; i++)
    picture->pixels[i] = (uint8_t)g_test_rand_int();
  return picture;
}

// A slope with rectangles and specks of odd values.
static FbPicture *random_map(FbSize size) {
  g_autoptr(Grid) grid = grid_new(size.width, size.height);
  const float scale = powf(10, (float)g_test_rand_int_range(-4, 4)), speck = odd_value();
  const int rarity = g_test_rand_int_range(1, 300);
  EACH_CELL(grid, x, y)
  AT(grid, x, y) = (x * 31 + y * 17) % rarity ? scale * (float)(x + 2 * y) : speck;
  for (int n = g_test_rand_int_range(0, 4); n > 0; n--) {
    const FbRect patch = {random_side() - 3, random_side() - 3, random_side(), random_side()};
    const float value = odd_value();
    EACH_CELL(grid, x, y)
    if (fb_rect_contains(patch, (FbRect){x, y, 1, 1}))
      AT(grid, x, y) = value;
  }
  return stored_picture(PICK("Y' u8", "R'G'B'A u8", "Y' u16", "Y float", "Y float", "RGB float"),
                        grid);
}

static void check_bounds(const FbDepth *depth, FbView view, const Grid *z) {
  for (int round = 0; round < 8; round++) {
    const FbRect wanted = {g_test_rand_int_range(0, view.size.width),
                           g_test_rand_int_range(0, view.size.height), random_side(),
                           random_side()};
    const FbRect rect = fb_rect_intersect(wanted, fb_rect_of_size(view.size));
    const FbDepthBounds bounds = fb_depth_bounds(depth, view, rect);
    for (int y = rect.y; y < fb_rect_bottom(rect); y++)
      for (int x = rect.x; x < fb_rect_right(rect); x++)
        if (isinf(AT(z, x, y))) {
          g_assert_true(bounds.sky);
        } else {
          g_assert_cmpfloat(AT(z, x, y), >=, bounds.nearest * (1 - FB_DEPTH_BOUNDS_ROUNDING));
          g_assert_cmpfloat(AT(z, x, y), <=, bounds.farthest * (1 + FB_DEPTH_BOUNDS_ROUNDING));
        }
  }
}

static void check_promises(const FbDepth *depth, FbSize layer) {
  const FbDepthInfo *info = fb_depth_info(depth);
  g_assert_true(info->nearest > 0 && info->nearest <= info->farthest && isfinite(info->farthest));
  g_assert_true(
      fb_rect_contains(fb_rect_of_size(layer), (FbRect){info->default_x, info->default_y, 1, 1}));
  const FbSize size = {g_test_rand_int_range(1, layer.width + 1),
                       g_test_rand_int_range(1, layer.height + 1)};
  const FbView view = {layer, g_test_rand_bit() ? layer : size};
  g_autoptr(Grid) z = read_view(depth, view, (FbSize){50, 50});
  EACH_CELL(z, x, y)
  g_assert_cmpfloat(AT(z, x, y), >, 0);
  check_bounds(depth, view, z);
}

static void test_any_map(void) {
  g_autoptr(FbMemo) memo = fb_memo_new();
  int accepted = 0;
  for (int round = 0; round < (g_test_thorough() ? 10000 : 300); round++) {
    const FbSize size = {random_side(), random_side()};
    g_autoptr(FbPicture) map = round % 5 ? random_map(size) : random_bytes(size);
    g_autoptr(FbPicture) layer = random_bytes((FbSize){random_side(), random_side()});
    g_autofree char *words =
        g_strjoin(" ",
                  PICK("", "", "", "depth-type=distance", "depth-type=reciprocal",
                       "depth-type=linear", "depth-type=inverse"),
                  PICK("", "depth-invert=true"),
                  PICK("depth-fit=stretch", "depth-fit=stretch", "depth-fit=position"),
                  PICK("", "", "depth-radial=true fov=170", "depth-scale=1e300",
                       "depth-scale=1e-300", "near=1e-300 far=1e300",
                       "depth-min=-1e300 depth-max=1e300", "depth-min=1 depth-max=1.0000000001"),
                  NULL);
    const FbDepthInput input = {map, g_test_rand_int_range(-2, 3), g_test_rand_int_range(-2, 3),
                                g_test_rand_bit()};
    g_autoptr(GError) error = NULL;
    g_autoptr(FbDepth) depth = try_prepare((Call){words, input, layer, .memo = memo}, &error);
    g_assert_true(!depth != !error);
    if (depth)
      check_promises(depth, layer->size);
    accepted += depth != NULL;
  }
  g_assert_cmpint(accepted, >, 150);
}

int main(int argc, char **argv) {
  test_init(&argc, &argv);
  test_add_for_each_isa("/fuzz/any-map", test_any_map);
  return g_test_run();
}
