// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/pixels/pixels.h"
#include "tests/reference/reference.h"
#include "tests/support/patterns.h"

static const char *const spaces[] = {"sRGB", "Adobish", "ProPhoto", "Rec2020"};

static void test_every_stored_value_survives(void) {
  enum { COUNT = 65536 };
  g_autofree float *row = g_new0(float, 4 * (COUNT + FB_ROW_SLACK));
  g_autofree uint16_t *stored = g_new0(uint16_t, COUNT + 64);
  g_autofree uint16_t *back = g_new0(uint16_t, COUNT);
  for (int i = 0; i < COUNT; i++)
    stored[i] = (uint16_t)i;
  static const char *const encodings[] = {"Y' u16", "Y u16", "Y'A u8", "R'G'B'A u8", "RGBA u8"};
  for (size_t s = 0; s < G_N_ELEMENTS(spaces); s++)
    for (size_t e = 0; e < G_N_ELEMENTS(encodings); e++) {
      const FbFormat *format = fb_format_named(encodings[e], babl_space(spaces[s]));
      const int count = 2 * COUNT / format->bytes_per_pixel;
      g_test_message("%s", babl_get_name(format->babl));
      fb_decode_row(format, (const uint8_t *)stored, row, count, FB_STRAIGHT);
      fb_encode_row(format, row, (uint8_t *)back, count);
      g_assert_cmpmem(back, 2 * COUNT, stored, 2 * COUNT);
    }
}

static void paint_ramp(int x, int y, float rgba[4], const void *data) {
  for (int c = 0; c < 4; c++)
    rgba[c] = (float)((x + 40 * c) % 301) / 300;
}

// babl is the independent witness of what the stored bytes mean.
static void test_every_format_agrees_with_babl(void) {
  static const char *const models[] = {"Y", "Y'", "YA", "Y'A", "RGB", "R'G'B'", "RGBA", "R'G'B'A"};
  static const char *const types[] = {"u8", "u16", "u32", "half", "float", "double"};
  static const double steps[] = {0.005, 2e-5, 1e-5, 0.0012, 1e-5, 1e-5};
  for (size_t m = 0; m < G_N_ELEMENTS(models); m++)
    for (size_t t = 0; t < G_N_ELEMENTS(types); t++) {
      g_autofree char *encoding = g_strconcat(models[m], " ", types[t], NULL);
      g_autoptr(FbPicture) ramp = test_picture(encoding, 301, 1, paint_ramp, NULL);
      double witness[301][4];
      babl_process(babl_fish(ramp->format->babl, babl_format("RGBA double")), ramp->pixels, witness,
                   301);
      g_test_message("%s", encoding);
      for (int x = 0; x < 301; x++) {
        float painted[4];
        paint_ramp(x, 0, painted, NULL);
        g_assert_cmpfloat_with_epsilon(witness[x][0], painted[0], steps[t]);
        for (int c = 0; c < 4; c++)
          g_assert_cmpfloat_with_epsilon(test_value(ramp, x, 0, c), witness[x][c], 1e-5);
      }
    }
}

static void test_halves(void) {
  enum { COUNT = 65536 };
  const FbFormat *format = fb_format_named("RGBA half", NULL);
  g_autofree float *row = g_new0(float, COUNT + 4 * FB_ROW_SLACK);
  g_autofree float *witness = g_new(float, COUNT);
  g_autofree uint16_t *stored = g_new0(uint16_t, COUNT + 64);
  g_autofree uint16_t *back = g_new0(uint16_t, COUNT);
  for (int i = 0; i < COUNT; i++)
    stored[i] = (uint16_t)i;
  babl_process(babl_fish(format->babl, babl_format("RGBA float")), stored, witness, COUNT / 4);
  fb_decode_row(format, (const uint8_t *)stored, row, COUNT / 4, FB_STRAIGHT);
  fb_encode_row(format, row, (uint8_t *)back, COUNT / 4);
  for (int i = 0; i < COUNT; i++) {
    const bool is_number = (i & 0x7fff) <= 0x7c00;
    g_assert_true(is_number ? row[i] == witness[i] && back[i] == i
                            : isnan(row[i]) && (back[i] & 0x7fff) > 0x7c00);
  }

  // Halfway between two halves gives the even one, up to infinity; a little more, the larger.
  for (int i = 0; i < 0x7c00; i++) {
    const float halfway = (witness[i] + fminf(witness[i + 1], 65536)) / 2;
    float pixel[4 * (1 + FB_ROW_SLACK)] = {halfway, nextafterf(halfway, 1e9F),
                                           nextafterf(halfway, 0), 1e9F};
    fb_encode_row(format, pixel, (uint8_t *)back, 1);
    const uint16_t expected[] = {i + i % 2, i + 1, i, 0x7c00};
    g_assert_cmpmem(back, sizeof expected, expected, sizeof expected);
  }
}

static void test_floats_outside_0_to_1_survive(void) {
  const float colors[][4] = {{7.5F, 1000, -0.25F, 1}, {0, 1e-6F, 1, 0.5F}};
  for (size_t i = 0; i < G_N_ELEMENTS(colors); i++) {
    g_autoptr(FbPicture) pixel = test_picture("R'G'B'A float", 1, 1, paint_flat, colors[i]);
    for (int c = 0; c < 4; c++)
      g_assert_cmpfloat(fabsf(test_value(pixel, 0, 0, c) - colors[i][c]), <=,
                        1e-5 * fabsf(colors[i][c]));
  }
}

static void test_wide_gamut(void) {
  const FbFormat *adobe = fb_format_named("R'G'B' u8", babl_space("Adobish"));
  float row[4 * (1 + FB_ROW_SLACK)], weights[4], red[4];
  fb_decode_row(adobe, (const uint8_t[]){1, 128, 255}, row, 1, FB_STRAIGHT);
  g_assert_cmpfloat_with_epsilon(row[0], pow(1 / 255.0, 563 / 256.0), 1e-7);
  g_assert_cmpfloat_with_epsilon(row[1], pow(128 / 255.0, 563 / 256.0), 2e-4);

  // The Y row of Adobe RGB (1998), and sRGB's red within that space.
  fb_luminance_weights(adobe, weights);
  g_assert_cmpfloat_with_epsilon(weights[0], 0.2974, 0.0005);
  g_assert_cmpfloat_with_epsilon(weights[2], 0.0753, 0.0005);
  fb_color_to_linear((FbColor){255, 0, 0}, adobe, red);
  g_assert_cmpfloat_with_epsilon(red[0], 0.7152, 0.001);
  g_assert_cmpfloat_with_epsilon(red[1], 0, 0.001);
}

static void test_color_into_unaligned_floats(void) {
  const FbFormat *adobe = fb_format_named("R'G'B' u8", babl_space("Adobish"));
  _Alignas(16) float room[4 * 4];
  for (int offset = 0; offset < 4; offset++) {
    fb_color_to_linear((FbColor){255, 0, 0}, adobe, room + offset);
    g_assert_cmpfloat_with_epsilon(room[offset], 0.7152, 0.001);
    fb_primaries_in_srgb(adobe, (float(*)[4])(room + offset));
    g_assert_cmpfloat_with_epsilon(room[offset], 1 / 0.7152, 0.002);
  }
}

static void test_color_on_grey_is_its_luminance(void) {
  float rgba[4];
  fb_color_to_linear((FbColor){0, 255, 0}, fb_format_named("Y' u8", NULL), rgba);
  g_assert_cmpfloat_with_epsilon(rgba[0], 0.7151522, 1e-6);
}

int main(int argc, char **argv) {
  test_init(&argc, &argv);
  test_add_for_each_isa("/codec/every-stored-value-survives", test_every_stored_value_survives);
  test_add_for_each_isa("/codec/every-format-agrees-with-babl", test_every_format_agrees_with_babl);
  test_add_for_each_isa("/codec/halves", test_halves);
  test_add_for_each_isa("/codec/floats-outside-0-to-1", test_floats_outside_0_to_1_survive);
  g_test_add_func("/codec/wide-gamut", test_wide_gamut);
  g_test_add_func("/codec/color-into-unaligned-floats", test_color_into_unaligned_floats);
  g_test_add_func("/codec/color-on-grey", test_color_on_grey_is_its_luminance);
  return g_test_run();
}
