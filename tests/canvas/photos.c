// SPDX-License-Identifier: GPL-3.0-or-later
// Picking an object in a real photo with three clicks at most. The points that are judged were
// model-labelled, and are in percent of the width and the height.
#include "core/io/io.h"
#include "tests/canvas/hand.h"

static Rig *open_photo(const char *photo, const char *depth, const char *words) {
  g_autofree char *photo_path = test_data_path(photo);
  if (!photo_path)
    return NULL;
  g_autofree char *depth_path = test_data_path(depth);
  g_auto(FbPictureFile) file = {0};
  g_assert_true(fb_file_read(&file, photo_path, FB_READ_PICTURE, NULL));
  FbPicture *picture = g_steal_pointer(&file.picture);
  picture->format = fb_format_named(picture->format->alpha ? "R'G'B'A u8" : "R'G'B' u8", NULL);
  Rig *rig = rig_new();
  rig_add(rig, 1, "photo", picture);
  g_autofree char *quoted = g_shell_quote(depth_path);
  g_autofree char *all = g_strdup_printf("depth-file=%s %s", quoted, words);
  rig_open(rig, &fb_color_spread, all);
  rig_click(rig, "view-mask");
  return rig;
}

static void click_at(Rig *rig, GdkModifierType held, double x, double y) {
  const FbSize size = fb_model_size(rig->model);
  hand_click(rig, held, x * size.width / 100, y * size.height / 100);
}

// The points end with a zero. With the brush in hand and away, nothing is drawn over the mask.
static void assert_mask(Rig *rig, const FbSpot *points, uint32_t expected) {
  const FbSize size = fb_model_size(rig->model);
  fb_brush_set_tool(rig->canvas, FB_TOOL_SUBJECT);
  rig->canvas->hovering = false;
  for (const FbSpot *point = points; point->x > 0; point++) {
    const uint32_t gray =
        rig_color_at(rig, (int)(point->x * size.width / 100), (int)(point->y * size.height / 100));
    if (ABS((int)(gray & 0xff) - (int)expected) > 25)
      g_error("The mask is %u at %g, %g", gray & 0xff, point->x, point->y);
  }
}

static void test_the_chair_alone(void) {
  for (int surface = 0; surface < 2; surface++) {
    g_autoptr(Rig) rig =
        open_photo("tum/colour.png", "tum/depth.png", surface ? "path=surface" : "");
    if (!rig)
      return;
    click_at(rig, 0, 76, 53);
    click_at(rig, GDK_SHIFT_MASK, 68, 61);
    if (!surface)
      click_at(rig, GDK_CONTROL_MASK, 66, 51);
    static const FbSpot chair[] = {{70, 55}, {73, 51}, {81, 51}, {79, 57},
                                   {64, 58}, {68, 63}, {77, 63}, {0}};
    static const FbSpot plane_desk_and_floor[] = {{63, 45}, {61, 48}, {66, 51}, {68, 48.5},
                                                  {74, 46}, {86, 51}, {58, 65}, {80, 72},
                                                  {66, 72}, {0}};
    assert_mask(rig, chair, 255);
    assert_mask(rig, plane_desk_and_floor, 0);
  }
}

static void test_the_pug_without_its_cushion(void) {
  g_autoptr(Rig) rig = open_photo("iphone-pug/colour.jpg", "iphone-pug/depth.png", "");
  if (!rig)
    return;
  click_at(rig, GDK_CONTROL_MASK, 5, 90);
  click_at(rig, GDK_CONTROL_MASK, 59, 93);
  static const FbSpot pug[] = {{52, 52}, {63, 67}, {36, 60}, {25, 78}, {20, 90},
                               {15, 94}, {32, 93}, {42, 93}, {51, 93}, {0}};
  static const FbSpot cushion_and_wall[] = {{3, 86},  {5, 90},  {7, 95},  {56, 93}, {65, 90},
                                            {77, 97}, {85, 82}, {95, 80}, {20, 60}, {0}};
  assert_mask(rig, pug, 255);
  assert_mask(rig, cushion_and_wall, 0);
}

int main(int argc, char **argv) {
  rig_init_tests(&argc, &argv);
  g_test_add_func("/photos/the-chair-alone", test_the_chair_alone);
  g_test_add_func("/photos/the-pug-without-its-cushion", test_the_pug_without_its_cushion);
  return rig_run_tests();
}
