// SPDX-License-Identifier: GPL-3.0-or-later
// One call of a filter in a process of its own, so that its peak memory can be told, and so that it
// can be stopped. The files are named by role: picture=, depth=, selection=, shape= and layer=.
//
//   extreme-call draw FILTER SEED FILE…    prints settings at their extremes, a word on each line
//   extreme-call time FILTER WORDS FILE…   prints milliseconds of CPU time, and the peak megabytes
//                                          beyond those of the pictures
#include "core/io/io.h"
#include "core/presets/presets.h"
#include "core/render.h"

#include <stdio.h>
#include <time.h>

// ---- Drawing settings

// An end of what the key accepts, or of its slider. Where there is no end, it is far out.
static char *draw_number(const FbKey *key, GRand *random) {
  const bool usual = key->slider.max > key->slider.min && g_rand_int_range(random, 0, 3) == 0;
  const FbRange range = usual ? key->slider : key->range;
  const double least = range.min + (range.above_min ? 0.001 : 0);
  const double value = CLAMP(g_rand_int_range(random, 0, 3) ? range.max : least, -1e9, 1e9);
  g_autofree char *text = fb_format_number(value);
  return g_strconcat(text, key->kind == FB_KEY_LENGTH && !usual ? "px" : "", NULL);
}

// As many circles as there may be, or as many strokes across the picture.
static char *draw_marks(const FbKey *key, GRand *random) {
  static const char *const radii[] = {"0.01", "10", "100"};
  const char *radius = radii[g_rand_int_range(random, 0, G_N_ELEMENTS(radii))];
  GString *text = g_string_new(NULL);
  for (int i = 0; i < FB_MAX_CIRCLES; i++) {
    const int x = g_rand_int_range(random, 0, 100), y = g_rand_int_range(random, 40, 100);
    g_string_append(text, i > 0 ? ";" : "");
    if (key->kind == FB_KEY_CIRCLES)
      g_string_append_printf(text, "%d,%d,%s%%", x, y, radius);
    else
      g_string_append_printf(text, "%s,%s,%d,%d,%d,%d", i % 2 ? "subject" : "background", radius, x,
                             y, 100 - x, 100 - y);
  }
  return g_string_free(text, FALSE);
}

// NULL for a key that has no extremes.
static char *draw_value(const FbKey *key, GRand *random) {
  int choices = 0;
  switch (key->kind) {
  case FB_KEY_NUMBER:
  case FB_KEY_WHOLE:
  case FB_KEY_LENGTH: return draw_number(key, random);
  case FB_KEY_CIRCLES:
  case FB_KEY_STROKES: return draw_marks(key, random);
  case FB_KEY_BOOLEAN: return g_strdup("true");
  case FB_KEY_COLOR: return g_strdup(g_rand_boolean(random) ? "#000000" : "#ffffff");
  case FB_KEY_LAYER: return g_strdup("layer");
  case FB_KEY_CHOICE:
    while (key->choices[choices].name)
      choices++;
    return g_strdup(key->choices[g_rand_int_range(random, 1, choices)].name);
  default: return NULL;
  }
}

// The depth model is never run, the result is always a picture, and only a shape makes a card.
static bool can_render(const FbSettings *settings, const FbInputs *inputs) {
  const bool has_depth = fb_has_depth(settings, inputs->depth.picture);
  return settings->depth.origin == FB_DEPTH_GIVEN && settings->output == FB_OUTPUT_REPLACE &&
         fb_frosts_below(settings) == (inputs->shape != NULL) &&
         fb_settings_check(settings, inputs->picture->size, has_depth, NULL);
}

// A key is drawn only once it has an effect, which a later key may give it. Most that describe the
// picture's depth would leave nothing to do, so they are drawn less often.
static void draw_settings(FbSettings *settings, const FbInputs *inputs, GRand *random) {
  for (int round = 0; round < 3; round++)
    FB_FOR_EACH_KEY (key, settings->filter) {
      const double chance = key->scope == FB_SCOPE_LOOK ? 0.17 : 0.05;
      const bool has_depth = fb_has_depth(settings, inputs->depth.picture);
      if (g_rand_double(random) > chance || fb_settings_given(settings, key->name) ||
          g_str_equal(key->name, "units") || (key->active && !key->active(settings, has_depth)))
        continue;
      g_autofree char *value = draw_value(key, random);
      FbSettings changed = *settings;
      if (value && fb_settings_set(&changed, key->name, value, NULL) &&
          can_render(&changed, inputs)) {
        *settings = changed;
        printf("%s=%s\n", key->name, value);
      }
    }
}

// ---- Timing a call

static double cpu_ms(void) {
  struct timespec now;
  clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
  return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static double megabytes_of(const FbPicture *picture) {
  return picture ? (double)picture->stride * picture->area.height / 1e6 : 0;
}

// Of an animation, it renders the middle frame.
static bool time_call(FbSettings *settings, const FbInputs *inputs, GError **error) {
  const FbPicture *picture = inputs->picture;
  g_autoptr(FbPicture) result =
      fb_picture_new(picture->format, picture->size, picture->area, error);
  if (!result)
    return false;
  fb_picture_copy(result, picture, picture->area);
  settings->frame = (int)(settings->frames / 2);
  g_autoptr(FbMemo) memo = fb_memo_new();
  // Decoding the files has had its own peak.
  if (!g_file_set_contents_full("/proc/self/clear_refs", "5", 1, G_FILE_SET_CONTENTS_NONE, 0,
                                error))
    return false;
  const double began = cpu_ms();
  g_autoptr(FbStage) graph =
      fb_render_graph(&(FbJob){settings, inputs, {picture->size, picture->size}, memo}, error);
  if (!graph || !fb_encode(graph, result, NULL, error))
    return false;
  const double ms = cpu_ms() - began;
  g_autofree char *status = NULL;
  if (!g_file_get_contents("/proc/self/status", &status, NULL, error))
    return false;
  const double peak = g_ascii_strtod(strstr(status, "VmHWM:") + strlen("VmHWM:"), NULL) * 1024e-6;
  printf("%.1f %.1f\n", ms,
         peak - 2 * megabytes_of(picture) - megabytes_of(inputs->depth.picture) -
             megabytes_of(inputs->selection) - megabytes_of(inputs->shape) -
             megabytes_of(inputs->noise));
  return true;
}

// ---- The inputs

static bool read_input(FbInputs *inputs, const char *argument, GError **error) {
  g_auto(GStrv) role = g_strsplit(argument, "=", 2);
  g_auto(FbPictureFile) file = {0};
  const bool is_picture = g_str_equal(role[0], "picture");
  if (!fb_file_read(&file, role[1], is_picture ? FB_READ_PICTURE : FB_READ_DEPTH, error))
    return false;
  if (is_picture)
    return (inputs->picture = fb_file_decode(&file, error)) != NULL;
  if (g_str_equal(role[0], "shape")) {
    FbPicture *shape = fb_shape_new(file.picture->size, error);
    if (shape) {
      fb_shape_multiply(shape, file.picture);
      fb_shape_finish(shape);
    }
    return (inputs->shape = shape) != NULL;
  }
  *(g_str_equal(role[0], "depth")       ? &inputs->depth.picture
    : g_str_equal(role[0], "selection") ? &inputs->selection
                                        : &inputs->noise) = fb_picture_ref(file.picture);
  return true;
}

static bool carry_out(char **arguments, GError **error) {
  static FbInputs inputs; // which last as long as the process
  for (char **file = arguments + 3; *file; file++)
    if (!read_input(&inputs, *file, error))
      return false;
  const FbFilter *const *filter = fb_filters;
  while (filter[1] && !g_str_equal((*filter)->name, arguments[1]))
    filter++;
  FbSettings settings = fb_settings_defaults(*filter);
  if (inputs.shape && !fb_settings_set(&settings, "source", "below", error))
    return false;
  if (g_str_equal(arguments[0], "time"))
    return fb_settings_parse(&settings, arguments[2], error) &&
           time_call(&settings, &inputs, error);
  g_autoptr(GRand) random = g_rand_new_with_seed(g_str_hash(arguments[2]));
  draw_settings(&settings, &inputs, random);
  return true;
}

int main(int argc, char **argv) {
  g_autoptr(GError) error = NULL;
  if (argc < 5)
    return 2;
  fb_init();
  if (carry_out(argv + 1, &error))
    return 0;
  (void)fprintf(stderr, "%s\n", error->message);
  return 1;
}
