// SPDX-License-Identifier: GPL-3.0-or-later
// Which files the patterns of a folder run find, on every system.
#include "plug-in/batch/paths.h"
#include "tests/support/support.h"

#include <glib/gstdio.h>

static const char *const names[] = {
    "a1.jpg",
    "a2.png",
    "b3.JPG",
    ".hidden.jpg",
    "照片.jpg",
    "x{1}.jpg",
    "照片/海 边.jpg",
    "Trip [2026]/c[1].jpg",
    "Trip [2026]/c[1]_d.png",
    "Trip [2026]/c1_d.png",
};
static char *top;

// `expected` is the paths below the top folder, with bars between them.
static void assert_files(GPtrArray *found, const char *expected) {
  g_autoptr(GPtrArray) files = found;
  g_autoptr(GString) list = g_string_new(NULL);
  for (unsigned i = 0; i < files->len; i++) {
    g_assert_true(g_str_has_prefix(files->pdata[i], top));
    g_string_append_printf(list, "%s%s", i ? "|" : "", (char *)files->pdata[i] + strlen(top) + 1);
  }
  g_assert_cmpstr(g_strdelimit(list->str, G_DIR_SEPARATOR_S, '/'), ==, expected);
}

static void test_pictures(void) {
  static const char *const cases[][2] = {
      {"a*", "a1.jpg|a2.png"},
      {"??.jp[g]", G_DIR_SEPARATOR == '/' ? "a1.jpg|照片.jpg" : "a1.jpg|b3.JPG|照片.jpg"},
      {"[ab][2-9].*", "a2.png|b3.JPG"},
      {"a[!1].*", "a2.png"},
      {"[照海]片.jpg", "照片.jpg"},
      {"a?.{png,jp{g,eg},png}", "a1.jpg|a2.png"},
      {"{照片/,a}*.jpg", "a1.jpg|照片/海 边.jpg"},
      {"x{1}.jpg", "x{1}.jpg"},
      {".h*", ".hidden.jpg"},
      {"*hidden*", ""},
      {"照片", "照片/海 边.jpg"},
      {"照片" G_DIR_SEPARATOR_S "*", "照片/海 边.jpg"},
      {"Trip [2026]/*.jpg", "Trip [2026]/c[1].jpg"},
      {"*/*.jpg", "Trip [2026]/c[1].jpg|照片/海 边.jpg"},
      {"照片/../a1.jpg", "a1.jpg"},
      {"[z-a]*", ""},
      {"a[", ""},
      {"{a", ""},
      {"missing/*", ""},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autofree char *whole = g_build_filename(top, cases[i][0], NULL);
    assert_files(fb_find_pictures(cases[i][0]), cases[i][1]);
    assert_files(fb_find_pictures(whole), cases[i][1]);
  }
  assert_files(fb_find_pictures(""), "");
}

static void test_depth_files(void) {
  g_autofree char *picture = g_build_filename(top, "Trip [2026]", "c[1].jpg", NULL);
  assert_files(fb_find_depth_files(picture, "{name}*"), "Trip [2026]/c[1]_d.png");
  assert_files(fb_find_depth_files(picture, ".." G_DIR_SEPARATOR_S "a2.*"), "a2.png");
}

static void test_below_wildcard(void) {
  g_autofree char *picture = g_build_filename(top, "照片", "海 边.jpg", NULL);
  g_autofree char *pattern = g_build_filename(top, "*", "*.jpg", NULL);
  g_assert_cmpstr(fb_path_below_wildcard(picture, pattern), ==,
                  "照片" G_DIR_SEPARATOR_S "海 边.jpg");
  g_assert_cmpstr(fb_path_below_wildcard(picture, "照片/*.jpg"), ==, "海 边.jpg");
}

int main(int argc, char **argv) {
  test_init(&argc, &argv);
  g_autofree char *made = g_dir_make_tmp("patterns-XXXXXX", NULL);
  g_assert_cmpint(g_chdir(made), ==, 0);
  top = g_get_current_dir();
  g_mkdir("照片", 0700);
  g_mkdir("Trip [2026]", 0700);
  for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
    g_assert_true(g_file_set_contents(names[i], "", 0, NULL));

  g_test_add_func("/patterns/pictures", test_pictures);
  g_test_add_func("/patterns/depth-files", test_depth_files);
  g_test_add_func("/patterns/below-wildcard", test_below_wildcard);
  const int status = g_test_run();

  for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
    g_unlink(names[i]);
  g_rmdir("照片");
  g_rmdir("Trip [2026]");
  g_rmdir(top);
  return status;
}
