// SPDX-License-Identifier: GPL-3.0-or-later
// One thing of a real photo, in at most three clicks.
#include "tests/spread/scenes.h"

// In percent. Each list ends with an empty box.
typedef struct {
  double left, top, right, bottom;
} Box;

static void assert_boxes(const FbPicture *mask, const Box *boxes, float wanted) {
  for (const Box *box = boxes; box->right > 0; box++) {
    const double across = mask->size.width / 100.0, down = mask->size.height / 100.0;
    double wrong = 0, count = 0;
    for (int y = (int)(box->top * down); y < box->bottom * down; y++)
      for (int x = (int)(box->left * across); x < box->right * across; x++) {
        wrong += fabsf(test_value(mask, x, y, 0) - wanted);
        count++;
      }
    g_test_message("box at %g, %g: %.3f%% wrong", box->left, box->top, 100 * wrong / count);
    g_assert_cmpfloat(wrong / count, <, 0.002);
  }
}

static void check_choice(const char *photo_file, const char *depth_file, const char *clicks,
                         const Box *inside, const Box *outside) {
  g_autoptr(FbPicture) photo = real_photo(photo_file);
  if (!photo)
    return;
  g_autofree char *depth = test_data_path(depth_file);
  g_autofree char *words = g_strdup_printf(
      "output=mask depth-file='%s' path=surface aim=subject noise=0 %s", depth, clicks);
  const FbSettings settings = test_settings(&fb_color_spread, words);
  const int shrink = (photo->size.width - 1) / 1100 + 1;
  const FbSize size = {photo->size.width / shrink, photo->size.height / shrink};
  g_autoptr(FbPicture) mask =
      test_render_view(&settings, &(FbInputs){photo}, size, fb_rect_of_size(size));
  assert_boxes(mask, inside, 1);
  assert_boxes(mask, outside, 0);
}

// A click on its back, and one on its seat. The toy plane and the desk are just behind it.
static void test_chair_alone(void) {
  check_choice("tum/colour.png", "tum/depth.png",
               "depth-type=distance depth-scale=0.0002 fov=62.7 center-x=72 center-y=53 "
               "also=69,62,16",
               (const Box[]){{70, 50.5, 80, 57}, {64, 58, 68, 61}, {67, 61, 77, 64}, {0}},
               (const Box[]){{0, 0, 100, 47.5},
                             {0, 0, 60, 100},
                             {84, 0, 100, 100},
                             {0, 72, 100, 100},
                             {60, 47, 66, 53},
                             {0}});
}

// A click on the pug, one on its far leg, and one that takes away the cushion that it leans on.
static void test_pug_without_cushion(void) {
  check_choice("iphone-pug/colour.jpg", "iphone-pug/depth.png",
               "depth-type=inverse far=2.93 fov=67 center-x=45 center-y=70 also=51,93,9 "
               "except=3,87,11",
               (const Box[]){{48, 51, 60, 70}, {36, 62, 52, 86}, {18, 86, 52, 96}, {0}},
               (const Box[]){{0, 0, 100, 46},
                             {67, 0, 100, 100},
                             {56, 78, 100, 100},
                             {2.5, 85, 8, 94},
                             {0, 0, 18, 78},
                             {0}});
}

// With no click, the center goes onto the subject.
static void test_subject_along_surfaces(void) {
  check_choice("iphone-pug/colour.jpg", "iphone-pug/depth.png",
               "depth-type=inverse far=2.93 fov=67",
               (const Box[]){{48, 51, 60, 70}, {36, 62, 46, 86}, {18, 86, 44, 96}, {0}},
               (const Box[]){{0, 0, 100, 46}, {67, 0, 100, 100}, {56, 78, 100, 100}, {0}});
}

// The middle of this group is a scrap of a bicycle that is joined to nothing else.
static void test_subject_in_pieces(void) {
  static const Box bags[] = {{41, 56, 46, 62}, {54, 60, 56, 67}, {0}};
  static const Box around[] = {{0, 0, 100, 35}, {0, 0, 28, 100}, {78, 0, 100, 100}, {0}};
  check_choice("estimated/cyclists.jpg", "estimated/cyclists-depth.png", "", bags, around);
}

int main(int argc, char **argv) {
  test_init(&argc, &argv);
  g_test_add_func("/real/chair-alone", test_chair_alone);
  g_test_add_func("/real/pug-without-cushion", test_pug_without_cushion);
  g_test_add_func("/real/subject-along-surfaces", test_subject_along_surfaces);
  g_test_add_func("/real/subject-in-pieces", test_subject_in_pieces);
  return g_test_run();
}
