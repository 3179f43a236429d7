// SPDX-License-Identifier: GPL-3.0-or-later
// Writes docs/settings.md from the key tables, or checks that it is up to date.
#include "core/render.h"
#include "tests/support/support.h"

static const char introduction[] =
    "# Settings\n\n"
    "<!-- Made from the key tables by `ninja -C build/test settings-page-update`. -->\n\n"
    "This page lists every setting. The *label* is its name in the dialog, and the *key* its name "
    "in a\n[script](scripting.md#settings) or a [folder run](folders.md). You can give a *length* "
    "in any of the\nfilter's `units`; the Default column is in its default units.\n\n"
    "| Scope | The setting |\n|---|---|\n"
    "| look | Is part of the look, so a preset can hold it |\n"
    "| picture | Describes one picture, such as where its subject is. Presets leave it alone |\n"
    "| host | Needs an image that is open in GIMP, so folder runs and "
    "[layer effects](gegl.md) lack it |\n";

static void append_key(GString *page, const FbKey *key) {
  static const char *const scopes[] = {"look", "picture", "host"};
  g_autofree char *values = fb_key_describe_values(key);
  g_autofree char *fallback =
      *key->fallback ? g_strdup_printf("`%s`", key->fallback) : g_strdup("none");
  g_string_append_printf(page, "| `%s` | %s | %s%s | %s | %s | %s |\n", key->name, key->label,
                         key->kind == FB_KEY_LENGTH && isinf(key->range.max) ? "length: " : "",
                         values, fallback, scopes[key->scope], key->help);
}

static void append_filter(GString *page, const FbFilter *filter) {
  g_string_append_printf(page,
                         "\n## %s\n\n`plug-in-%s`\n\n"
                         "| Key | Label | Values | Default | Scope | Meaning |\n"
                         "|---|---|---|---|---|---|\n",
                         filter->title, filter->name);
  FB_FOR_EACH_KEY (key, filter) {
    append_key(page, key);
  }
  g_string_append(page, "\n| Built-in `preset` | Label | Stands for |\n|---|---|---|\n");
  for (const FbBuiltInPreset *preset = filter->presets; preset->name; preset++)
    g_string_append_printf(page, "| `%s` | %s | `%s` |\n", preset->name, preset->label,
                           preset->words);
}

static char *make_page(void) {
  GString *page = g_string_new(introduction);
  for (const FbFilter *const *filter = fb_filters; *filter; filter++)
    append_filter(page, *filter);
  return g_string_free(page, FALSE);
}

static void test_page_is_current(const void *path) {
  g_autofree char *expected = make_page();
  g_autofree char *found = NULL;
  g_assert_true(g_file_get_contents(path, &found, NULL, NULL));
  if (!g_str_equal(found, expected))
    g_test_fail_printf("%s is out of date: build the target settings-page-update",
                       (const char *)path);
}

int main(int argc, char **argv) {
  g_assert_cmpint(argc, ==, 3);
  const char *path = argv[2];
  if (g_str_equal(argv[1], "--write")) {
    g_autofree char *page = make_page();
    return !g_file_set_contents(path, page, -1, NULL);
  }
  argc = 1;
  test_init(&argc, &argv);
  g_test_add_data_func("/docs/settings-page-is-current", path, test_page_is_current);
  return g_test_run();
}
