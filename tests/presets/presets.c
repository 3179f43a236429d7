// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/render.h"
#include "tests/presets/config.h"
#include "tests/support/support.h"

#include <glib/gstdio.h>
#include <string.h>

static const FbRuler ruler = {2000, 400};

static char *path_of(const char *name) {
  return g_build_filename(g_get_user_config_dir(), "frostbloom", name, NULL);
}

// NULL removes the file.
static void put_file(const char *name, const char *text) {
  g_autofree char *path = path_of(name);
  g_autofree char *folder = g_path_get_dirname(path);
  g_mkdir_with_parents(folder, 0700);
  g_remove(path);
  g_assert_true(!text || g_file_set_contents(path, text, -1, NULL));
}

static void assert_file_is(const char *name, const char *expected) {
  g_autofree char *path = path_of(name), *text = NULL;
  g_assert_true(g_file_get_contents(path, &text, NULL, NULL));
  g_assert_cmpstr(text, ==, expected);
}

static void save(const FbFilter *filter, const char *words, const char *name) {
  g_autoptr(GError) error = NULL;
  const FbSettings settings = test_settings(filter, words);
  fb_preset_save(&settings, ruler, name, &error);
  g_assert_no_error(error);
}

static void assert_words(const FbFilter *filter, const char *words, const char *expected) {
  const FbSettings settings = test_settings(filter, words);
  g_autofree char *formatted = fb_settings_format(&settings, ruler);
  g_assert_cmpstr(formatted, ==, expected);
}

static void assert_refused(const FbFilter *filter, const char *words, const char *says) {
  g_autoptr(GError) error = NULL;
  FbSettings settings = fb_settings_defaults(filter);
  g_assert_false(fb_settings_parse(&settings, words, &error));
  test_assert_error_says(error, says);
  g_assert_true(fb_key_set_is_empty(&settings.given));
}

static void test_built_in(void) {
  for (const FbFilter *const *filter = fb_filters; *filter; filter++)
    for (const FbBuiltInPreset *preset = (*filter)->presets; preset->name; preset++) {
      g_autofree char *words = g_strconcat("preset=", preset->name, NULL);
      const FbSettings settings = test_settings(*filter, words);
      g_assert_false(fb_key_set_is_empty(&settings.given));
      FB_FOR_EACH_KEY (key, *filter) {
        g_assert_true(key->scope == FB_SCOPE_LOOK || !fb_settings_given(&settings, key->name));
      }
      g_autofree char *help = fb_filter_help(*filter);
      g_assert_nonnull(strstr(help, preset->name));
    }
  assert_words(&fb_frosted_glass, "preset=shader", "radius=400 smoothness=50 edge=wrap");
}

static void test_applies_first(void) {
  assert_words(&fb_frosted_glass, "smoothness=7 PRESET=Shader radius=9",
               "radius=9 smoothness=7 edge=wrap");
  assert_words(&fb_frosted_glass, "preset=shader preset='heavy frost'", "radius=120");
  assert_words(&fb_color_spread, "units=pixels preset=color-splash",
               "units=pixels fade=40 noise=0");
  assert_refused(&fb_color_spread, "preset=shader", "ink-bloom");
}

static void test_holds_the_look_alone(void) {
  put_file("color-spread-presets.ini", NULL);
  save(&fb_color_spread, "units=scene radius=2 center-x=9 fov=30 output=mask noise-layer=a",
       "Mine");
  assert_words(&fb_color_spread, "preset=mine", "radius=40");
}

static void test_save_rename_delete(void) {
  const FbFilter *filter = &fb_frosted_glass;
  put_file("frosted-glass-presets.ini", NULL);
  save(filter, "mix=10", "One");
  save(filter, "mix=20", "Two");
  save(filter, "mix=30", " one ");
  g_assert_true(fb_preset_rename(filter, "two", "Three", NULL));
  g_assert_true(fb_preset_rename(filter, "three", "THREE", NULL));
  assert_words(filter, "preset=one", "mix=30");
  assert_words(filter, "preset=three", "mix=20");
  assert_refused(filter, "preset=two", "THREE");

  const FbSettings settings = fb_settings_defaults(filter);
  g_assert_false(fb_preset_rename(filter, "three", "one", NULL));
  g_assert_false(fb_preset_save(&settings, ruler, "Shader", NULL));
  g_assert_false(fb_preset_save(&settings, ruler, "  ", NULL));
  g_assert_false(fb_preset_delete(filter, "shader", NULL));
  g_assert_true(fb_preset_delete(filter, "one", NULL));
  assert_refused(filter, "preset=one", "no preset");
  assert_words(filter, "preset=three", "mix=20");
}

static void test_any_name(void) {
  static const char *const pieces[] = {"[", "]",  "=",   "#",  "\\", "\n",
                                       "'", "\"", "../", "毛", "é",  ";"};
  put_file("frosted-glass-presets.ini", NULL);
  for (int round = 0; round < 30; round++) {
    g_autoptr(GString) name = g_string_new(NULL);
    for (int i = 0; i < 4; i++)
      g_string_append(name, pieces[g_test_rand_int_range(0, G_N_ELEMENTS(pieces))]);
    g_string_append_printf(name, "%d", round);
    g_autofree char *look = g_strdup_printf("mix=%d", round);
    g_autofree char *quoted = g_shell_quote(name->str);
    g_autofree char *words = g_strconcat("preset=", quoted, NULL);
    save(&fb_frosted_glass, look, name->str);
    assert_words(&fb_frosted_glass, words, look);
  }
}

// As the first release writes it, and as Notepad saves that.
static void test_version_1_opens(void) {
  put_file("frosted-glass-presets.ini",
           "\xef\xbb\xbf[Frostbloom]\r\nversion=1\r\n\r\n[Preset 1]\r\n"
           "name=毛玻璃\r\nsettings=radius=2 units=percent\r\n");
  assert_words(&fb_frosted_glass, "preset=毛玻璃", "radius=40");
}

static void test_empty_files(void) {
  static const char *const texts[] = {"", "\xef\xbb\xbf\r\n", "# Mine\n"};
  FbSettings settings = fb_settings_defaults(&fb_frosted_glass);
  for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
    put_file("frosted-glass-presets.ini", texts[i]);
    put_file("frosted-glass-last-values.ini", texts[i]);
    save(&fb_frosted_glass, "mix=5", "Mine");
    assert_words(&fb_frosted_glass, "preset=mine", "mix=5");
    g_assert_true(fb_last_values_load(&settings, NULL));
    g_assert_true(fb_last_values_save(&settings, ruler, NULL));
  }
}

static void test_damaged_files(void) {
  static const char *const texts[] = {"not a key file", "[Frostbloom]\nversion=2\n",
                                      "[Preset 1]\nname=a\nsettings=\n",
                                      "[Frostbloom]\nversion=1\n[Last values]\nname=cut off\n"};
  FbSettings settings = fb_settings_defaults(&fb_frosted_glass);
  for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
    put_file("frosted-glass-presets.ini", texts[i]);
    put_file("frosted-glass-last-values.ini", texts[i]);
    assert_refused(&fb_frosted_glass, "preset=mine", "frosted-glass-presets.ini");
    assert_words(&fb_frosted_glass, "preset=heavy-frost", "radius=120");
    g_assert_false(fb_preset_save(&settings, ruler, "Mine", NULL));
    g_assert_false(fb_last_values_load(&settings, NULL));
    g_assert_false(fb_last_values_save(&settings, ruler, NULL));
    assert_file_is("frosted-glass-presets.ini", texts[i]);
    assert_file_is("frosted-glass-last-values.ini", texts[i]);
  }
  put_file("frosted-glass-presets.ini",
           "[Frostbloom]\nversion=1\n[A]\nname=a\nsettings=preset=a\n");
  assert_refused(&fb_frosted_glass, "preset=a", "damaged");
}

static void test_full_disk(void) {
  const char *text = "[Frostbloom]\nversion=1\n\n[Preset 1]\nname=Old\nsettings=radius=7\n";
  put_file("frosted-glass-presets.ini", text);
  const FbSettings settings = fb_settings_defaults(&fb_frosted_glass);
  g_autoptr(GError) error = NULL;
  if (!test_set_disk_full(true))
    return;
  const bool saved = fb_preset_save(&settings, ruler, "New", &error);
  test_set_disk_full(false);
  g_assert_false(saved);
  test_assert_error_says(error, "frosted-glass-presets.ini");
  assert_file_is("frosted-glass-presets.ini", text);
}

static void test_last_values(void) {
  put_file("color-spread-last-values.ini", NULL);
  FbSettings loaded = fb_settings_defaults(&fb_color_spread);
  g_assert_true(fb_last_values_load(&loaded, NULL));
  g_assert_true(fb_key_set_is_empty(&loaded.given));
  const FbSettings used = test_settings(
      &fb_color_spread, "units=pixels fade=7 output=layer center-x=3 depth-file=a noise-layer=b");
  g_assert_true(fb_last_values_save(&used, ruler, NULL));
  g_assert_true(fb_last_values_load(&loaded, NULL));
  g_autofree char *words = fb_settings_format(&loaded, ruler);
  g_assert_cmpstr(words, ==, "units=pixels fade=7 output=layer");
}

// Copies one of the files that a release wrote into the user's folder.
static void put_released(const char *name) {
  g_autofree char *path = g_build_filename(FB_RELEASED_FOLDER, name, NULL), *text = NULL;
  g_assert_true(g_file_get_contents(path, &text, NULL, NULL));
  put_file(name, text);
}

static void assert_last_values(const FbFilter *filter, const char *expected) {
  FbSettings settings = fb_settings_defaults(filter);
  g_assert_true(fb_last_values_load(&settings, NULL));
  g_autofree char *words = fb_settings_format(&settings, ruler);
  g_assert_cmpstr(words, ==, expected);
}

static void test_released_files_open_whole(void) {
  static const char *const names[] = {"frosted-glass-presets.ini", "frosted-glass-last-values.ini",
                                      "color-spread-presets.ini", "color-spread-last-values.ini"};
  for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
    put_released(names[i]);
  assert_words(&fb_frosted_glass, "preset='磨砂 card' units=percent",
               "radius=2 units=percent light=perceptual tint-opacity=20 rim=40");
  assert_words(&fb_color_spread, "preset=night-scan",
               "fade=3 noise=0 boundary-opacity=80 boundary-style=glow");
  assert_last_values(&fb_frosted_glass,
                     "radius=0.2 units=percent light=perceptual source=below card-opacity=0 "
                     "tint-opacity=7 saturation=120 brightness=103 dither=true rim=85 "
                     "rim-width=0.25 refraction=3.2 bevel=3 dispersion=25");
  assert_last_values(&fb_color_spread, "radius=22 fade=1 noise=14 noise-size=4 frames=36");
  for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
    put_file(names[i], NULL);
}

static void test_no_line_is_ignored(void) {
#define HEAD "[Frostbloom]\nversion=1\n[Mine]\nname=Mine\n"
  const char *name = "frosted-glass-presets.ini";
  put_file(name, HEAD "settings=radius=4\n  mix = 50 grain=3\ntint=#102030\n");
  assert_words(&fb_frosted_glass, "preset=mine", "radius=4 mix=50 tint=#102030 grain=3");
  save(&fb_frosted_glass, "radius=7", "Mine");
  assert_words(&fb_frosted_glass, "preset=mine", "radius=7");
  put_file(name, HEAD "radius=2\n");
  assert_words(&fb_frosted_glass, "preset=mine", "radius=2");
  put_file(name, HEAD "settings=radius=4\nradios=2\n");
  assert_refused(&fb_frosted_glass, "preset=mine", "radios");
  put_file(name, HEAD "settings=radius=4\nsettings=mix=2\n");
  assert_refused(&fb_frosted_glass, "preset=mine", "Line 6");
  put_file(name, "[Frostbloom]\nversion=1\nname=Mine\nsettings=radius=4\n");
  assert_refused(&fb_frosted_glass, "preset=mine", "heading");
  put_file(name, NULL);
#undef HEAD
}

int main(int argc, char **argv) {
  g_autofree char *config = test_use_fresh_config();
  test_init(&argc, &argv);
  g_test_add_func("/presets/built-in", test_built_in);
  g_test_add_func("/presets/applies-first", test_applies_first);
  g_test_add_func("/presets/holds-the-look-alone", test_holds_the_look_alone);
  g_test_add_func("/presets/save-rename-delete", test_save_rename_delete);
  g_test_add_func("/presets/any-name", test_any_name);
  g_test_add_func("/presets/version-1-opens", test_version_1_opens);
  g_test_add_func("/presets/released-files-open-whole", test_released_files_open_whole);
  g_test_add_func("/presets/no-line-is-ignored", test_no_line_is_ignored);
  g_test_add_func("/presets/empty-files", test_empty_files);
  g_test_add_func("/presets/damaged-files", test_damaged_files);
  g_test_add_func("/presets/full-disk", test_full_disk);
  g_test_add_func("/presets/last-values", test_last_values);
  const int status = g_test_run();
  test_remove_config(config);
  return status;
}
