// SPDX-License-Identifier: GPL-3.0-or-later
// Mattes and corrections, on an orange head with hair and an ear, before a blue wall. Its map is a
// quarter of its size, and lacks both.
#include "core/io/io.h"
#include "tests/support/support.h"

#include <gegl.h>

enum { WIDTH = 320, HEIGHT = 240, RADIUS = 70, HAIRS = 24 };

static const FbSize layer = {WIDTH, HEIGHT};
static const float fur[3] = {0.6F, 0.25F, 0.05F}, wall[3] = {0.05F, 0.2F, 0.6F};

#define READING "depth-type=distance depth-fit=stretch "
#define SPHERE READING "units=scene radius=1.5 fade=0 noise=0 "
#define LENS READING "vary=depth radius=12 "

static double from_middle(double x, double y) {
  return hypot(x - WIDTH / 2.0, y - HEIGHT / 2.0);
}

static bool is_ear(double x, double y) {
  return hypot(x - WIDTH / 2.0 - RADIUS - 12, y - HEIGHT / 2.0) < 24;
}

// Hairs are a pixel and a half wide and 14 long, on the left half.
static double true_alpha(int x, int y, bool has_ear) {
  double sum = 0;
  for (int i = 0; i < 16; i++) {
    const double px = x + (i % 4 + 0.5) / 4, py = y + ((i >> 2) + 0.5) / 4, r = from_middle(px, py);
    const double turns = atan2(py - HEIGHT / 2.0, px - WIDTH / 2.0) / (2 * G_PI) * HAIRS + 0.3;
    const bool hair = px < WIDTH / 2.0 && r < RADIUS + 14 &&
                      fabs(turns - round(turns)) * 2 * G_PI * r / HAIRS < 0.75;
    sum += r < RADIUS || hair || (has_ear && is_ear(px, py));
  }
  return sum / 16;
}

// The wall has stripes, so that any of its sharpness that is left shows.
static void paint_head(int x, int y, float rgba[4], const void *has_ear) {
  const float alpha = (float)true_alpha(x, y, has_ear), stripe = x / 2 % 2 ? 1.15F : 0.85F;
  for (int c = 0; c < 3; c++)
    rgba[c] = alpha * fur[c] + (1 - alpha) * wall[c] * stripe;
  rgba[3] = 1;
}

// The head is at 2 and the wall at 10. `data` gives the map's scale, and its edge's width in
// pixels.
static void paint_depth(int x, int y, float rgba[4], const void *data) {
  const double scale = ((const double *)data)[0], width = ((const double *)data)[1];
  const double inside = 0.5 + (RADIUS - from_middle((x + 0.5) * scale, (y + 0.5) * scale)) / width;
  rgba[0] = rgba[1] = rgba[2] = (float)(1 / (0.1 + 0.4 * CLAMP(inside, 0, 1)));
  rgba[3] = 1;
}

typedef struct {
  FbPicture *photo, *map;
  FbInputs inputs;
} Head;

static void head_clear(Head *head) {
  fb_picture_unref(head->photo);
  fb_picture_unref(head->map);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Head, head_clear)

static Head head_of(const char *encoding, int scale, double edge_width, bool has_ear) {
  Head head = {test_picture(encoding, WIDTH, HEIGHT, paint_head, has_ear ? &has_ear : NULL),
               test_picture("Y float", WIDTH / scale, HEIGHT / scale, paint_depth,
                            (double[]){scale, edge_width})};
  head.inputs = (FbInputs){head.photo, .depth = {head.map}};
  return head;
}

static float red_at(const FbPicture *picture, int x, int y) {
  float rgba[4];
  test_pixel(picture, x, y, rgba);
  return rgba[0];
}

static bool is_on_outline(int x, int y) {
  return fabs(from_middle(x + 0.5, y + 0.5) - RADIUS - 6) < 12;
}

static double alpha_error(const Head *head, const char *words, bool has_ear) {
  g_autofree char *all = g_strconcat(SPHERE "output=mask ", words, NULL);
  g_autoptr(FbPicture) mask = test_render(&fb_color_spread, all, &head->inputs);
  double sum = 0, count = 0;
  for (int y = 0; y < HEIGHT; y++)
    for (int x = 0; x < WIDTH; x++) {
      sum += fabs(red_at(mask, x, y) - true_alpha(x, y, has_ear));
      count += is_on_outline(x, y);
    }
  return sum / count;
}

// The root mean square error on the outline, against the head laid over a wall of `behind`, which
// is times the stripes if they are to stay.
static double composite_error(const Head *head, const FbFilter *filter, const char *words,
                              const float behind[3], bool striped) {
  g_autoptr(FbPicture) result = test_render(filter, words, &head->inputs);
  double sum = 0, count = 0;
  for (int y = 0; y < HEIGHT; y++)
    for (int x = 0; x < WIDTH; x++) {
      const double alpha = true_alpha(x, y, false), stripe = !striped ? 1 : x / 2 % 2 ? 1.15 : 0.85;
      float rgba[4];
      test_pixel(result, x, y, rgba);
      for (int c = 0; c < 3 && is_on_outline(x, y); c++)
        sum += pow(rgba[c] - alpha * fur[c] - (1 - alpha) * behind[c] * stripe, 2);
      count += 3 * is_on_outline(x, y);
    }
  return sqrt(sum / count);
}

static void test_mask_follows_hair(void) {
  static const double maps[][2] = {{4, 4}, {8, 8}, {1, 7}}; // small, smaller, and scaled up
  for (size_t i = 0; i < G_N_ELEMENTS(maps); i++) {
    g_auto(Head) head = head_of("RGB float", (int)maps[i][0], maps[i][1], false);
    const double matted = alpha_error(&head, "", false);
    g_test_message("A map of 1/%g: %g", maps[i][0], matted);
    g_assert_cmpfloat(matted, <, 0.012);
    g_assert_cmpfloat(matted, <, alpha_error(&head, "depth-edges=hard", false) / 3);
  }
}

static void test_no_rim_is_left(void) {
  g_auto(Head) head = head_of("RGB float", 4, 4, false);
  const float y = 0.2126729F * wall[0] + 0.7151522F * wall[1] + 0.072175F * wall[2];
  const float gray[3] = {y, y, y};
  const struct {
    const FbFilter *filter;
    const char *words;
    const float *behind;
    bool striped;
  } cases[] = {{&fb_frosted_glass, LENS, wall, false},
               {&fb_frosted_glass, LENS "blades=5", wall, false},
               {&fb_color_spread, SPHERE, gray, true},
               {&fb_color_spread, SPHERE "path=surface", gray, true},
               {&fb_color_spread, SPHERE "outside-blur=12px", gray, false}};
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autofree char *hard = g_strconcat(cases[i].words, " depth-edges=hard", NULL);
    const double errors[] = {
        composite_error(&head, cases[i].filter, cases[i].words, cases[i].behind, cases[i].striped),
        composite_error(&head, cases[i].filter, hard, cases[i].behind, cases[i].striped)};
    g_test_message("%s: %g, and hard %g", cases[i].words, errors[0], errors[1]);
    g_assert_cmpfloat(errors[0], <, 0.015);
    g_assert_cmpfloat(errors[0], <, errors[1] / 2);
  }
}

static void test_exact_map_keeps_its_formula(void) {
  for (int antialiased = 0; antialiased < 2; antialiased++) {
    g_auto(Head) head = head_of("RGB float", 1, antialiased ? 1 : 1e-9, false);
    g_autoptr(FbPicture) plain = test_render(&fb_frosted_glass, LENS, &head.inputs);
    g_autoptr(FbPicture) hard =
        test_render(&fb_frosted_glass, LENS "depth-edges=hard", &head.inputs);
    test_assert_same_pixels(plain, hard);
    g_assert_cmpfloat(alpha_error(&head, "depth-edges=matte", false), <,
                      alpha_error(&head, "", false) / 2);
  }
}

static void test_crops_equal_the_whole(void) {
  g_auto(Head) head = head_of("R'G'B'A u8", 4, 4, true);
  const FbSettings all[] = {
      test_settings(&fb_frosted_glass, LENS "focus-z=2.3"),
      test_settings(&fb_frosted_glass, LENS "radius=40 focus-z=10 light=perceptual"),
      test_settings(&fb_color_spread,
                    SPHERE "outside-blur=9px depth-strokes=subject,6,70,50,76,50"),
      test_settings(&fb_color_spread, SPHERE "output=mask invert=true")};
  for (size_t i = 0; i < 2 * G_N_ELEMENTS(all); i++) {
    const FbSize size = i % 2 ? layer : (FbSize){g_test_rand_int_range(20, 200), 97};
    const int x = g_test_rand_int_range(0, size.width / 2),
              y = g_test_rand_int_range(0, size.height / 2);
    g_autoptr(FbPicture) whole =
        test_render_view(&all[i / 2], &head.inputs, size, fb_rect_of_size(size));
    g_autoptr(FbPicture) part = test_render_view(
        &all[i / 2], &head.inputs, size, (FbRect){x, y, size.width / 2 - 3, size.height / 2});
    test_assert_same_pixels(part, whole);
  }
}

static void test_threads_do_not_matter(void) {
  g_auto(Head) head = head_of("R'G'B'A u8", 4, 4, true);
  int threads = 0;
  g_object_get(gegl_config(), "threads", &threads, NULL);
  g_object_set(gegl_config(), "threads", 1, NULL);
  g_autoptr(FbPicture) alone = test_render(&fb_frosted_glass, LENS "focus-z=2.3", &head.inputs);
  g_object_set(gegl_config(), "threads", 7, NULL);
  g_autoptr(FbPicture) shared = test_render(&fb_frosted_glass, LENS "focus-z=2.3", &head.inputs);
  g_object_set(gegl_config(), "threads", threads, NULL);
  test_assert_same_pixels(shared, alone);
}

static void test_preview_is_the_result_scaled(void) {
  g_auto(Head) head = head_of("RGB float", 4, 4, false);
  const FbSettings settings = test_settings(&fb_color_spread, SPHERE "output=mask");
  const FbSize half = {WIDTH / 2, HEIGHT / 2};
  g_autoptr(FbPicture) small =
      test_render_view(&settings, &head.inputs, half, fb_rect_of_size(half));
  double sum = 0, count = 0;
  for (int y = 0; y < HEIGHT; y += 2)
    for (int x = 0; x < WIDTH; x += 2) {
      double alpha = 0;
      for (int i = 0; i < 4; i++)
        alpha += true_alpha(x + i % 2, y + i / 2, false) / 4;
      sum += fabs(red_at(small, x / 2, y / 2) - alpha);
      count += is_on_outline(x, y);
    }
  g_assert_cmpfloat(sum / count, <, 0.015);
}

static void paint_flat(int x, int y, float rgba[4], const void *data) {
  memcpy(rgba, (const float[]){0.3F, 0.5F, 0.1F, 1}, 4 * sizeof(float));
}

// Where nothing tells the two sides apart, the map's own outline holds.
static void test_flat_picture(void) {
  g_auto(Head) head = head_of("RGB float", 4, 4, false);
  g_autoptr(FbPicture) flat = test_picture("RGB float", WIDTH, HEIGHT, paint_flat, NULL);
  head.inputs.picture = flat;
  g_autoptr(FbPicture) blurred = test_render(&fb_frosted_glass, LENS, &head.inputs);
  g_autoptr(FbPicture) mask = test_render(&fb_color_spread, SPHERE "output=mask", &head.inputs);
  for (int y = 0; y < HEIGHT; y++)
    for (int x = 0; x < WIDTH; x++) {
      const double inside = RADIUS - from_middle(x + 0.5, y + 0.5);
      g_assert_cmpfloat_with_epsilon(red_at(blurred, x, y), 0.3, 0.00001);
      if (fabs(inside) > 10)
        g_assert_cmpfloat_with_epsilon(red_at(mask, x, y), inside > 0, 0.02);
    }
}

static void paint_thin_foreground(int x, int y, float rgba[4], const void *is_depth) {
  const bool bar = abs(y - HEIGHT / 2) < 6;
  rgba[0] = rgba[1] = rgba[2] = is_depth ? (bar ? 1 : 4) : bar ? 0.5F : (float)(x % 2);
  rgba[3] = 1;
}

// A bar that is narrower than its blur: the sharp stripes behind fade out on the way to it.
static void test_thin_foreground_has_no_seam(void) {
  g_autoptr(FbPicture) photo =
      test_picture("RGB float", WIDTH, HEIGHT, paint_thin_foreground, NULL);
  g_autoptr(FbPicture) map = test_picture("Y float", WIDTH, HEIGHT, paint_thin_foreground, "");
  g_autoptr(FbPicture) result =
      test_render(&fb_frosted_glass, LENS "radius=30 focus-y=5 depth-edges=matte",
                  &(FbInputs){photo, .depth = {map}});
  g_assert_cmpfloat(fabsf(red_at(result, 101, 5) - red_at(result, 100, 5)), >, 0.99);
  for (int y = 1; y < HEIGHT; y++)
    g_assert_cmpfloat(fabsf(red_at(result, 100, y) - red_at(result, 100, y - 1)), <, 0.1);
}

// ---- Strokes

static void test_stroke_snaps_to_the_ear(void) {
  g_auto(Head) head = head_of("RGB float", 4, 4, true);
  // The brush is 29 px in radius, and so also covers wall.
  g_assert_cmpfloat(alpha_error(&head, "", true), >, 0.05);
  g_assert_cmpfloat(alpha_error(&head, "depth-strokes=subject,9,72,50,77,50", true), <, 0.015);
  // A later stroke wins.
  g_assert_cmpfloat(
      alpha_error(&head, "depth-strokes='subject,9,72,50,77,50;background,6,80,45,80,55'", true), >,
      0.04);
}

static void test_strokes_that_agree_change_nothing(void) {
  g_auto(Head) head = head_of("RGB float", 4, 4, false);
  g_autoptr(FbPicture) plain = test_render(&fb_frosted_glass, LENS, &head.inputs);
  g_autoptr(FbPicture) painted =
      test_render(&fb_frosted_glass,
                  LENS "depth-strokes='subject,3,50,50;background,2,5,5,95,5;subject,1,-400,590'",
                  &head.inputs);
  test_assert_same_pixels(painted, plain);
}

static void paint_noise(int x, int y, float rgba[4], const void *data) {
  static const float odd[] = {0, INFINITY, NAN, 1e10F, 1, 3};
  for (int c = 0; c < 4; c++)
    rgba[c] = c < 3 && g_test_rand_int_range(0, 9) == 0 ? odd[g_test_rand_int_range(0, 6)]
                                                        : (float)g_test_rand_double_range(0.1, 1);
}

// Under the sanitizers, this also finds any reading out of bounds.
static void test_any_size_gives_a_mask(void) {
  for (int i = 0; i < 40; i++) {
    const int width = g_test_rand_int_range(1, i < 20 ? 9 : 150),
              height = g_test_rand_int_range(1, i % 2 ? 9 : 90);
    g_autoptr(FbPicture) photo = test_picture("RGBA float", width, height, paint_noise, NULL);
    g_autoptr(FbPicture) map = test_picture("Y float", g_test_rand_int_range(3, 40),
                                            g_test_rand_int_range(3, 40), paint_noise, NULL);
    const FbSettings settings = test_settings(
        &fb_color_spread, i % 3 ? READING "output=mask depth-edges=matte center-z=0.5"
                                : READING
                              "output=mask center-z=0.5 "
                              "depth-strokes='subject,20,10,10,90,90;background,0.01,50,50'");
    g_autoptr(FbPicture) mask =
        test_try_render(&settings, &(FbInputs){photo, .depth = {map}}, NULL);
    g_assert_nonnull(mask);
    for (int at = 0; at < width * height; at++)
      g_assert_true(red_at(mask, at % width, at / width) >= 0 &&
                    red_at(mask, at % width, at / width) <= 1);
  }
}

// ---- Real photos

static FbPicture *real_picture(const char *path) {
  g_auto(FbPictureFile) file = {0};
  return path && fb_file_read(&file, path, FB_READ_PICTURE, NULL) ? fb_file_decode(&file, NULL)
                                                                  : NULL;
}

static FbPicture *hair_file(int number, const char *part) {
  g_autofree char *name = g_strdup_printf("hair/%02d-%s.png", number, part);
  g_autofree char *path = test_data_path(name);
  return real_picture(path);
}

// The table beside the vase has a steep step in its map, which is no outline. It lies in the
// sphere's fade, and the surface behind that step outside.
static void test_slope_in_the_band_keeps_its_depth(void) {
  g_autofree char *path = test_data_path("phones/iphone.jpg");
  if (!path)
    return;
  g_autoptr(FbPicture) photo = real_picture(path);
  g_autofree char *quoted = g_shell_quote(path);
  g_autofree char *words = g_strdup_printf("depth-file=%s aim=subject output=mask noise=0", quoted);
  const FbSettings settings = test_settings(&fb_color_spread, words);
  const FbRect table = {1990, 2890, 24, 10};
  g_autoptr(FbPicture) mask = test_render_view(&settings, &(FbInputs){photo}, photo->size, table);
  for (int y = table.y; y < fb_rect_bottom(table); y++)
    for (int x = table.x; x < fb_rect_right(table); x++)
      g_assert_cmpfloat(red_at(mask, x, y), >, 0.1);
}

static void test_measured_hair(void) {
  static const int centers[][3] = {{3, 70, 50},  {6, 45, 70},  {9, 50, 50},
                                   {12, 50, 70}, {15, 45, 70}, {18, 70, 55},
                                   {21, 60, 60}, {24, 55, 70}, {27, 30, 25}};
  double mean = 0;
  for (size_t i = 0; i < G_N_ELEMENTS(centers); i++) {
    g_autoptr(FbPicture) photo = hair_file(centers[i][0], "photo");
    if (g_test_failed() || !photo)
      return;
    g_autoptr(FbPicture) map = hair_file(centers[i][0], "depth");
    g_autoptr(FbPicture) alpha = hair_file(centers[i][0], "alpha");
    g_autoptr(FbPicture) band = hair_file(centers[i][0], "band");
    g_autofree char *words = g_strdup_printf(
        "output=mask depth-type=inverse far=100 fov=20 units=scene radius=2 fade=0 noise=0 "
        "center-x=%d center-y=%d",
        centers[i][1], centers[i][2]);
    g_autoptr(FbPicture) mask =
        test_render(&fb_color_spread, words, &(FbInputs){photo, .depth = {map}});
    double sum = 0, count = 0;
    for (int y = 0; y < photo->size.height; y++)
      for (int x = 0; x < photo->size.width; x++) {
        if (*fb_picture_at(band, x, y) < 128)
          continue;
        sum += fabs(red_at(mask, x, y) - *fb_picture_at(alpha, x, y) / 255.0);
        count++;
      }
    mean += sum / count / 9;
  }
  g_test_message("The mean alpha error is %.4f.", mean);
  g_assert_cmpfloat(mean, <=, 0.053);
}

int main(int argc, char **argv) {
  test_init(&argc, &argv);
  test_add_for_each_isa("/matte/mask-follows-hair", test_mask_follows_hair);
  g_test_add_func("/matte/no-rim-is-left", test_no_rim_is_left);
  g_test_add_func("/matte/exact-map-keeps-its-formula", test_exact_map_keeps_its_formula);
  g_test_add_func("/matte/crops-equal-the-whole", test_crops_equal_the_whole);
  g_test_add_func("/matte/threads-do-not-matter", test_threads_do_not_matter);
  g_test_add_func("/matte/preview-is-the-result-scaled", test_preview_is_the_result_scaled);
  g_test_add_func("/matte/flat-picture", test_flat_picture);
  g_test_add_func("/matte/thin-foreground-has-no-seam", test_thin_foreground_has_no_seam);
  g_test_add_func("/matte/stroke-snaps-to-the-ear", test_stroke_snaps_to_the_ear);
  g_test_add_func("/matte/strokes-that-agree-change-nothing",
                  test_strokes_that_agree_change_nothing);
  g_test_add_func("/matte/any-size-gives-a-mask", test_any_size_gives_a_mask);
  g_test_add_func("/matte/slope-in-the-band-keeps-its-depth",
                  test_slope_in_the_band_keeps_its_depth);
  g_test_add_func("/matte/measured-hair", test_measured_hair);
  return g_test_run();
}
