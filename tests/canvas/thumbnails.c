// SPDX-License-Identifier: GPL-3.0-or-later
// Small pictures, drawn beside the preview from what it has read already.
#include "tests/ui/rig.h"

enum { COUNT = 3, NOT_DRAWN = 1 << 24 };

typedef struct {
  int received;
  uint32_t corners[COUNT]; // the color of each one's first pixel
} Tray;

static void receive(int index, cairo_surface_t *surface, void *data) {
  Tray *tray = data;
  g_assert_cmpint(index, ==, tray->received++);
  tray->corners[index] =
      surface ? *(uint32_t *)cairo_image_surface_get_data(surface) & 0xffffff : NOT_DRAWN;
}

static void ask_for(const Rig *rig, const char *const words[COUNT], int depth, Tray *tray) {
  FbRequest requests[COUNT];
  for (int i = 0; i < COUNT; i++)
    requests[i] =
        (FbRequest){{test_settings(rig->model->order.settings.filter, words[i]), 0, depth},
                    .size = {40, 30},
                    .area = {0, 0, 40, 30}};
  fb_renderer_request_thumbnails(rig->renderer, requests, COUNT, receive, tray);
}

static void test_share_the_depth(void) {
  g_autoptr(Rig) rig = rig_new();
  rig_add(rig, 1, "photo", rig_balls_photo());
  rig_add(rig, 1, "depth", rig_balls_depth());
  rig_open(rig, &fb_color_spread, "");
  const uint32_t gray = rig_color_at(rig, 5, 5);
  Tray tray = {0};
  ask_for(rig, (const char *[]){"radius=1", "units=scene radius=3", "units=scene radius=30"},
          FB_NO_LAYER, &tray);
  while (tray.received < COUNT)
    g_main_context_iteration(NULL, TRUE);
  rig_assert_near(tray.corners[0], gray);
  rig_assert_near(tray.corners[1], gray);
  g_assert_cmphex(tray.corners[2] & 0xff, ==, fb_picture_at(rig->pictures[0], 5, 5)[2]);
}

static void test_preview_comes_first(void) {
  g_autoptr(Rig) rig = rig_new();
  rig_add(rig, 1, "photo", rig_balls_photo());
  rig_open(rig, &fb_frosted_glass, "");
  rig_stall(rig, "radius", "5");
  Tray dropped = {0}, tray = {0};
  const char *const words[] = {"tint=red tint-opacity=100", "vary=depth depth-source=estimate",
                               "tint=blue tint-opacity=100"};
  ask_for(rig, words, FB_NO_LAYER, &dropped);
  ask_for(rig, words, FB_NO_LAYER, &tray);
  rig->reads_allowed = G_MAXINT;
  while (tray.received == 0)
    g_main_context_iteration(NULL, TRUE);
  g_assert_true(fb_model_is_answered(rig->model));
  while (tray.received < COUNT)
    g_main_context_iteration(NULL, TRUE);
  g_assert_cmpint(dropped.received, ==, 0);
  rig_assert_near(tray.corners[0], 0xff0000);
  g_assert_cmphex(tray.corners[1], ==, NOT_DRAWN);
  rig_assert_near(tray.corners[2], 0x0000ff);
}

static void test_other_sources(void) {
  g_autoptr(Rig) rig = rig_new();
  rig_add(rig, 1, "photo", rig_balls_photo());
  rig_add(rig, 1, "depth", rig_balls_depth());
  rig_open(rig, &fb_frosted_glass, "");
  Tray tray = {0};
  ask_for(rig, (const char *[]){"vary=depth", "vary=depth tint=red tint-opacity=100", ""}, 1,
          &tray);
  while (tray.received < COUNT)
    g_main_context_iteration(NULL, TRUE);
  rig_assert_near(tray.corners[0], rig_color_at(rig, 5, 5));
  g_assert_cmphex(tray.corners[1] >> 16, ==, 0xff);
  rig_assert_near(tray.corners[2], tray.corners[0]);
}

int main(int argc, char **argv) {
  rig_init_tests(&argc, &argv);
  g_test_add_func("/thumbnails/share-the-depth", test_share_the_depth);
  g_test_add_func("/thumbnails/preview-comes-first", test_preview_comes_first);
  g_test_add_func("/thumbnails/other-sources", test_other_sources);
  return rig_run_tests();
}
