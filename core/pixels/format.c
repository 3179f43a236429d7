// SPDX-License-Identifier: GPL-3.0-or-later
// Pixel formats, interned by their babl format, and the colors of their spaces.
#include "core/pixels/pixels.h"

static const char *const type_names[] = {"u8", "u16", "u32", "half", "float", "double"};

static FbSampleType sample_type(const Babl *babl) {
  for (FbSampleType type = FB_U8; type <= FB_DOUBLE; type++)
    if (babl_format_get_type(babl, 0) == babl_type(type_names[type]))
      return type;
  g_error("Unsupported pixel format %s", babl_get_name(babl));
}

// The space whose curves the values are stored with, or NULL if they are linear.
static const Babl *curve_space(const Babl *babl) {
  const BablModelFlag flags = babl_get_model_flags(babl);
  if (flags & BABL_MODEL_FLAG_PERCEPTUAL)
    return babl_space("sRGB");
  return flags & BABL_MODEL_FLAG_NONLINEAR ? babl_format_get_space(babl) : NULL;
}

static FbFormat *format_new(const Babl *babl, bool stored) {
  const Babl *curves = stored ? NULL : curve_space(babl);
  FbFormat *format = g_new0(FbFormat, 1);
  format->babl = babl;
  format->stored = format;
  format->space = babl_format_get_space(babl);
  format->type = sample_type(babl);
  format->alpha = babl_format_has_alpha(babl);
  format->channels = babl_format_get_n_components(babl);
  format->colors = format->channels - format->alpha;
  format->bytes_per_pixel = babl_format_get_bytes_per_pixel(babl);
  format->curved = curves != NULL;
  format->curves = curves || format->type == FB_U8 ? fb_curves_of_space(curves) : NULL;
  if (format->type == FB_U32 || format->type == FB_DOUBLE) {
    g_autofree char *name = g_strconcat("Y ", babl_get_name(babl_format_get_type(babl, 0)), NULL);
    format->to_float = babl_fish(babl_format(name), babl_format("Y float"));
    format->from_float = babl_fish(babl_format("Y float"), babl_format(name));
  }
  return format;
}

const FbFormat *fb_format_get(const Babl *babl) {
  static GMutex mutex;
  static GHashTable *known;
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&mutex);
  if (!known)
    known = g_hash_table_new(NULL, NULL);
  FbFormat *format = g_hash_table_lookup(known, babl);
  if (!format) {
    format = format_new(babl, false);
    if (format->curved)
      format->stored = format_new(babl, true);
    g_hash_table_insert(known, (void *)babl, format);
  }
  return format;
}

const FbFormat *fb_format_named(const char *encoding, const Babl *space) {
  static GMutex mutex; // babl makes a format on first use, and takes no lock for it
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&mutex);
  return fb_format_get(babl_format_with_space(encoding, space));
}

const FbFormat *fb_format_of(int channels, FbSampleType type, bool curved, const Babl *space) {
  static const char *const models[2][4] = {{"Y", "YA", "RGB", "RGBA"},
                                           {"Y'", "Y'A", "R'G'B'", "R'G'B'A"}};
  g_autofree char *encoding = g_strjoin(" ", models[curved][channels - 1], type_names[type], NULL);
  return fb_format_named(encoding, space);
}

// ---- Color spaces

static const float srgb_weights[4] = {0.2126729F, 0.7151522F, 0.0721750F, 0};

// Converts one linear color in place. Between spaces, babl uses aligned vector loads and stores
// without checking, so it is given buffers of its own.
static void convert_color(const Babl *from, const Babl *to, float rgba[4]) {
  _Alignas(16) float source[4], result[4];
  memcpy(source, rgba, sizeof source);
  babl_process(babl_fish(babl_format_with_space("RGBA float", from),
                         babl_format_with_space("RGBA float", to)),
               source, result, 1);
  memcpy(rgba, result, sizeof result);
}

static bool has_srgb_primaries(const FbFormat *format) {
  return format->colors == 1 || format->space == babl_space("sRGB");
}

const Babl *fb_space_of_profile(GBytes *profile, int colors) {
  static GMutex mutex; // babl's table of spaces has no lock in every release
  size_t length = 0;
  const char *icc = profile ? g_bytes_get_data(profile, &length) : NULL, *why = NULL;
  if (length < 128 || memcmp(icc + 16, colors == 1 ? "GRAY" : "RGB ", 4) != 0)
    return NULL;
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&mutex);
  return babl_space_from_icc(icc, (int)length, BABL_ICC_INTENT_RELATIVE_COLORIMETRIC, &why);
}

void fb_primaries_in_srgb(const FbFormat *format, float primaries[3][4]) {
  static const float own[3][4] = {{1, 0, 0, 1}, {0, 1, 0, 1}, {0, 0, 1, 1}};
  memcpy(primaries, own, sizeof own);
  for (int c = 0; c < 3 && !has_srgb_primaries(format); c++)
    convert_color(format->space, babl_space("sRGB"), primaries[c]);
}

// babl's own weights are adapted to D50. Measuring each primary in sRGB undoes that.
void fb_luminance_weights(const FbFormat *format, float weights[4]) {
  float primaries[3][4], total = 0;
  fb_primaries_in_srgb(format, primaries);
  for (int c = 0; c < 3; c++) {
    const float *rgb = primaries[c];
    weights[c] = rgb[0] * srgb_weights[0] + rgb[1] * srgb_weights[1] + rgb[2] * srgb_weights[2];
    total += weights[c];
  }
  for (int c = 0; c < 3; c++)
    weights[c] /= total;
  weights[3] = 0;
}

void fb_color_to_linear(FbColor color, const FbFormat *format, float rgba[4]) {
  const float *linear = fb_curves_of_space(babl_space("sRGB"))->byte_to_linear[0];
  const float srgb[4] = {linear[color.red], linear[color.green], linear[color.blue], 1};
  const float luminance =
      srgb[0] * srgb_weights[0] + srgb[1] * srgb_weights[1] + srgb[2] * srgb_weights[2];
  for (int c = 0; c < 4; c++)
    rgba[c] = format->colors == 1 && c < 3 ? luminance : srgb[c];
  if (!has_srgb_primaries(format))
    convert_color(babl_space("sRGB"), format->space, rgba);
}
