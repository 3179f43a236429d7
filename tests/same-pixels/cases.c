// SPDX-License-Identifier: GPL-3.0-or-later
// Runs the same cases in whichever GIMP this is, and writes each result's samples to a file.
#include "tests/gimp/stage.h"

typedef struct {
  const char *name;
  const FbFilter *filter;
  const char *words;
  bool depth, selection, adobe_rgb;
} Case;

static const Case cases[] = {
    {"small-disc", &fb_frosted_glass, "radius=4.5"},
    {"large-disc", &fb_frosted_glass, "radius=90 edge=wrap"},
    {"grid", &fb_frosted_glass, "radius=20 smoothness=9 aspect=2 output=layer"},
    {"profile", &fb_frosted_glass, "radius=8 tint=orange tint-opacity=30", .adobe_rgb = true},
    {"selection", &fb_frosted_glass, "radius=15 sample=selection", .selection = true},
    {"pane", &fb_frosted_glass, "source=below radius=12 rim=50 refraction=10 grain=20 scatter=3"},
    {"focus", &fb_frosted_glass, "vary=depth radius=10 depth-type=linear", .depth = true},
    {"circle", &fb_color_spread, "boundary-opacity=60"},
    {"sphere", &fb_color_spread, "depth-type=linear radius=40 outside-blur=2", .depth = true},
    {"mask", &fb_color_spread, "depth-type=linear output=mask", .depth = true},
    {"frames", &fb_color_spread, "frames=3 radius=30"},
};

static void paint_card(int x, int y, float rgba[4], const void *data) {
  paint_random(y, x, rgba, NULL);
  rgba[3] = hypot(x - 130, y - 90) < 80;
}

static void paint_slope(int x, int y, float rgba[4], const void *data) {
  paint_grey(rgba, x < 100 ? 0.1 : 0.9 - y / 300.0);
}

static int32_t run_case(const Case *self, GimpPrecision precision) {
  const FbRect canvas = {0, 0, 300, 200};
  const int32_t image = stage_image(canvas.width, canvas.height, GIMP_RGB, precision);
  if (self->adobe_rgb) {
    g_autoptr(GObject) profile = G_OBJECT(gimp_color_profile_new_rgb_adobe());
    gimp_image_set_color_profile(image, GIMP_COLOR_PROFILE(profile));
  }
  const int32_t depth = self->depth ? stage_layer(image, canvas, false, paint_slope, NULL) : -1;
  stage_layer(image, canvas, false, paint_random, NULL);
  const int32_t layer = stage_layer(image, (FbRect){20, 10, 260, 180}, true, paint_card, NULL);
  if (self->selection)
    gimp_image_select_rectangle(image, GIMP_CHANNEL_OP_REPLACE, 90, 50, 120, 90);
  g_autoptr(FbPicture) before = stage_pixels(layer);
  const int32_t result = stage_call(self->filter, layer, depth, self->words);
  g_autoptr(FbPicture) after = stage_pixels(layer);
  g_assert_true(result != layer || memcmp(before->pixels, after->pixels,
                                          after->stride * (size_t)after->size.height) != 0);
  return result;
}

static void write_result(const Case *self, GimpPrecision precision, const char *extension) {
  g_autoptr(FbPicture) result = stage_pixels(run_case(self, precision));
  g_autofree char *path = g_strconcat(self->name, extension, NULL);
  g_assert_true(g_file_set_contents(path, (const char *)result->pixels,
                                    (gssize)result->stride * result->size.height, NULL));
}

static void test_case(const void *data) {
  write_result(data, GIMP_PRECISION_U8_GAMMA, ".u8");
  write_result(data, GIMP_PRECISION_U16_GAMMA, ".u16");
  write_result(data, GIMP_PRECISION_FLOAT_LINEAR, ".float");
}

static void add_tests(void) {
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autofree char *path = g_strconcat("/gimp/cases/", cases[i].name, NULL);
    g_test_add_data_func(path, &cases[i], test_case);
  }
}

int main(int argc, char **argv) {
  return stage_main(argc, argv, add_tests);
}
