// SPDX-License-Identifier: GPL-3.0-or-later
#include "tests/support/patterns.h"
#include "tests/ui/rig.h"

#include <lcms2.h>
#include <string.h>

static uint32_t color_of(const FbPicture *picture, int x, int y) {
  const uint8_t *rgb = fb_picture_at(picture, x, y);
  return (uint32_t)rgb[0] << 16 | (uint32_t)rgb[1] << 8 | rgb[2];
}

static void test_actual_size_is_the_result(void) {
  g_autoptr(Rig) rig = rig_new();
  rig_add(rig, 1, "photo", rig_photo(2001, 1500));
  rig_open(rig, &fb_frosted_glass, "radius=5");
  g_assert_cmpint(rig->model->view_size.width, <, 2001);
  rig_click(rig, "zoom-actual");
  g_autoptr(FbPicture) result =
      test_render(&fb_frosted_glass, "radius=5", &(FbInputs){rig->pictures[0]});
  const FbRect area = rig->model->view_area;
  g_assert_cmpint(area.width, ==, rig->canvas->viewport.screen.width);
  for (int i = 0; i < 200; i++) {
    const int x = g_test_rand_int_range(area.x, fb_rect_right(area));
    const int y = g_test_rand_int_range(area.y, fb_rect_bottom(area));
    g_assert_cmphex(rig_color_at(rig, x, y), ==, color_of(result, x, y));
  }
}

static void paint_step(int x, int y, float rgba[4], const void *data) {
  const float value = x >= *(const int *)data;
  memcpy(rgba, (float[]){value, value, value, 1}, sizeof(float[4]));
}

static void test_blur_follows_the_zoom(void) {
  g_autoptr(Rig) rig = rig_new();
  rig_add(rig, 1, "step", test_picture("R'G'B' u8", 8000, 40, paint_step, &(int){4000}));
  rig_open(rig, &fb_frosted_glass, "radius=40");
  fb_canvas_zoom(rig->canvas, 0.25);
  rig_settle(rig);
  int grey = 0;
  for (int x = 3802; x < 4200; x += 4)
    grey += rig_color_at(rig, x, 20) % 0xffffff != 0;
  g_assert_cmpfloat_with_epsilon(grey, 20.0, 1.5);
}

static void test_zoom_and_pan(void) {
  g_autoptr(Rig) rig = rig_new();
  rig_add(rig, 1, "photo", rig_photo(3000, 3000));
  rig_open(rig, &fb_frosted_glass, "");
  const FbViewport *viewport = &rig->canvas->viewport;
  rig_click(rig, "zoom-actual");
  const FbSpot point = {1600, 1400}, before = fb_viewport_to_widget(viewport, point);
  rig_pointer(rig, GDK_SCROLL, 0, point.x, point.y);
  rig_assert_says(rig, "zoom", "200%");
  rig_assert_says(rig, "readout", "Pixel 1600, 1400");
  g_assert_cmpfloat_with_epsilon(fb_viewport_to_widget(viewport, point).x, before.x, 1);
  g_assert_cmpfloat_with_epsilon(fb_viewport_to_widget(viewport, point).y, before.y, 1);
  const int left = rig->model->view_area.x;
  rig_drag(rig, point, (FbSpot){point.x - 50, point.y});
  g_assert_cmpint(rig->model->frame->request.area.x, ==, left + 50);
  rig_click(rig, "zoom-fit");
  g_assert_true(fb_rect_equal(rig->model->view_area, fb_rect_of_size(rig->model->view_size)));
}

static void test_fit_enlarges(void) {
  g_autoptr(Rig) rig = rig_new();
  rig_add(rig, 1, "photo", rig_photo(480, 360));
  rig_open(rig, &fb_frosted_glass, "radius=0");
  const FbViewport *viewport = &rig->canvas->viewport;
  g_assert_cmpfloat(viewport->zoom, >, 1.3);
  g_assert_cmpfloat_with_epsilon(MIN(viewport->screen.width - 480 * viewport->zoom,
                                     viewport->screen.height - 360 * viewport->zoom),
                                 0, 0.5);
  g_assert_cmphex(rig_color_at(rig, 476, 356), ==, color_of(rig->pictures[0], 476, 356));
  rig_click(rig, "zoom-actual");
  rig_assert_says(rig, "zoom", "100%");
}

static void test_any_viewport(void) {
  for (int round = 0; round < 2000; round++) {
    const FbSize layer = {g_test_rand_int_range(1, 1 << round % 19 << 1),
                          g_test_rand_int_range(1, 1 << round % 17 << 1)};
    FbViewport viewport = {0};
    fb_viewport_resize(&viewport, layer, (FbSize){801, 600}, 1 + round % 2);
    fb_viewport_zoom(&viewport, exp2(g_test_rand_double_range(-9, 6)), (FbSpot){round % 800, 9});
    fb_viewport_pan(&viewport, g_test_rand_double_range(-1e4, 1e4), round);
    const FbRect whole = fb_rect_of_size(fb_viewport_render_size(&viewport));
    const FbRect area = fb_viewport_render_area(&viewport);
    g_assert_true(fb_rect_contains(fb_rect_of_size(layer), whole));
    g_assert_true(fb_rect_contains(whole, area) && !fb_rect_is_empty(area));
    g_assert_cmpint(area.width, <=, viewport.screen.width + 1);
  }
}

static void test_split_and_peek(void) {
  g_autoptr(Rig) rig = rig_new();
  rig_add(rig, 1, "photo", rig_photo(400, 300));
  rig_open(rig, &fb_color_spread, "radius=0 fade=0");
  rig_click(rig, "zoom-actual");
  const uint32_t original = color_of(rig->pictures[0], 0, 200), grey = rig_color_at(rig, 0, 200);
  g_assert_cmphex(grey, !=, original);
  rig_key(rig, GDK_KEY_PRESS, GDK_KEY_b);
  g_assert_cmphex(rig_color_at(rig, 0, 200), ==, original);
  rig_key(rig, GDK_KEY_RELEASE, GDK_KEY_b);
  g_assert_cmphex(rig_color_at(rig, 0, 200), ==, grey);
  rig_click(rig, "split");
  g_assert_cmphex(rig_color_at(rig, 0, 200), ==, original);
  g_assert_cmphex(rig_color_at(rig, 320, 200), ==, grey);
  rig_drag(rig, (FbSpot){200, 250}, (FbSpot){380, 250});
  g_assert_cmphex(rig_color_at(rig, 320, 200), ==, original);
}

static void paint_selection(int x, int y, float rgba[4], const void *data) {
  const float coverage = MIN(x / 100, 2) / 2.0f;
  paint_flat(x, y, rgba, (float[]){coverage, coverage, coverage, 1});
}

static void test_selection(void) {
  g_autoptr(Rig) rig = rig_new();
  rig_add(rig, 1, "red", test_picture("R'G'B' u8", 400, 300, paint_flat, (float[]){1, 0, 0, 1}));
  rig->selection = test_picture("Y u8", 400, 300, paint_selection, NULL);
  rig_open(rig, &fb_color_spread, "radius=0 fade=0");
  g_assert_cmphex(rig_color_at(rig, 50, 9), ==, 0xff0000);
  rig_assert_near(rig_color_at(rig, 150, 9), 0xcc5c5c); // half way, in linear light
  rig_assert_near(rig_color_at(rig, 350, 9), 0x7f7f7f);
}

static void test_shadow_outside_a_card(void) {
  g_autoptr(Rig) rig = rig_new();
  FbPicture *pictures[2];
  for (int i = 0; i < 2; i++) {
    pictures[i] =
        test_picture(i ? "Y u16" : "R'G'B'A u8", 120, 80, paint_flat, (float[]){1, 1, 1, 1});
    pictures[i]->size = (FbSize){400, 300};
    pictures[i]->area = (FbRect){100, 60, 120, 80};
  }
  rig->shape = pictures[1];
  rig_add(rig, 1, "card", pictures[0]);
  rig_add(rig, 1, "white", test_picture("R'G'B' u8", 400, 300, paint_flat, (float[]){1, 1, 1, 1}));
  rig_open(rig, &fb_frosted_glass, "source=below shadow=80 shadow-size=10 shadow-offset=10");
  g_assert_cmpuint(rig_color_at(rig, 160, 143) & 0xff, <, 200);
  g_assert_cmphex(rig_color_at(rig, 160, 100), ==, 0xffffff);
  g_assert_cmphex(rig_color_at(rig, 160, 200), ==, 0xffffff);
}

static void test_checks(void) {
  g_autoptr(Rig) rig = rig_new();
  rig_add(rig, 1, "clear", test_picture("R'G'B'A u8", 500, 400, paint_flat, (float[]){1, 0, 0, 0}));
  rig->desktop = (FbDesktop){.check_size = 4, .check_greys = {0x10, 0x30}};
  rig_open(rig, &fb_frosted_glass, "");
  fb_canvas_zoom(rig->canvas, rig->canvas->viewport.scale);
  g_assert_cmphex(rig_color_at(rig, 250, 200) + rig_color_at(rig, 254, 200), ==, 0x404040);
}

static GBytes *adobe_rgb(void) {
  const cmsCIExyYTRIPLE primaries = {{0.64, 0.33, 1}, {0.21, 0.71, 1}, {0.15, 0.06, 1}};
  cmsToneCurve *curve = cmsBuildGamma(NULL, 563 / 256.0);
  cmsHPROFILE profile = cmsCreateRGBProfile(&(cmsCIExyY){0.3127, 0.329, 1}, &primaries,
                                            (cmsToneCurve *[]){curve, curve, curve});
  cmsUInt32Number size = 0;
  cmsSaveProfileToMem(profile, NULL, &size);
  void *icc = g_malloc(size);
  cmsSaveProfileToMem(profile, icc, &size);
  cmsCloseProfile(profile);
  cmsFreeToneCurve(curve);
  return g_bytes_new_take(icc, size);
}

// sRGB's green is (144, 255, 60) in Adobe RGB, and its red (219, 0, 0).
static void test_monitor_profile(void) {
  g_autoptr(Rig) rig = rig_new();
  rig_add(rig, 1, "green", test_picture("R'G'B' u8", 40, 30, paint_flat, (float[]){0, 1, 0, 1}));
  rig->desktop.monitor.profile = adobe_rgb();
  rig_open(rig, &fb_frosted_glass, "");
  rig_assert_near(rig_color_at(rig, 9, 9), 0x90ff3c);
}

static void test_image_profile(void) {
  g_autoptr(Rig) rig = rig_new();
  g_autoptr(GBytes) icc = adobe_rgb();
  const char *why = NULL;
  const Babl *space = babl_space_from_icc(g_bytes_get_data(icc, NULL), (int)g_bytes_get_size(icc),
                                          BABL_ICC_INTENT_RELATIVE_COLORIMETRIC, &why);
  FbPicture *picture = fb_picture_new(fb_format_named("R'G'B' u8", space), (FbSize){1, 1},
                                      (FbRect){0, 0, 1, 1}, NULL);
  memcpy(picture->pixels, (uint8_t[]){219, 0, 0}, 3);
  rig_add(rig, 1, "red", picture);
  rig_open(rig, &fb_frosted_glass, "");
  rig_assert_near(rig_color_at(rig, 0, 0), 0xff0000);
}

static void test_newest_request_wins(void) {
  g_autoptr(Rig) rig = rig_new();
  rig_add(rig, 1, "photo", rig_photo(900, 600));
  rig_open(rig, &fb_frosted_glass, "");
  for (int radius = 100; radius >= 0; radius--)
    fb_model_set_number(rig->model, "radius", radius);
  rig_settle(rig);
  g_assert_cmpfloat(fb_frost(&rig->model->frame->request.order.settings)->radius.value, ==, 0);
}

int main(int argc, char **argv) {
  rig_init_tests(&argc, &argv);
  g_test_add_func("/preview/actual-size-is-the-result", test_actual_size_is_the_result);
  g_test_add_func("/preview/blur-follows-the-zoom", test_blur_follows_the_zoom);
  g_test_add_func("/preview/zoom-and-pan", test_zoom_and_pan);
  g_test_add_func("/preview/fit-enlarges", test_fit_enlarges);
  g_test_add_func("/preview/any-viewport", test_any_viewport);
  g_test_add_func("/preview/split-and-peek", test_split_and_peek);
  g_test_add_func("/preview/selection", test_selection);
  g_test_add_func("/preview/shadow-outside-a-card", test_shadow_outside_a_card);
  g_test_add_func("/preview/checks", test_checks);
  g_test_add_func("/preview/monitor-profile", test_monitor_profile);
  g_test_add_func("/preview/image-profile", test_image_profile);
  g_test_add_func("/preview/newest-request-wins", test_newest_request_wins);
  return rig_run_tests();
}
