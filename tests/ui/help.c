// SPDX-License-Identifier: GPL-3.0-or-later
// The Help button, in an install of its own whose browser notes what it was given.
#include "tests/ui/rig.h"

#include <glib/gstdio.h>

static char *home;

static void put(const char *name, const char *text) {
  g_autofree char *path = g_build_filename(home, name, NULL);
  g_autofree char *folder = g_path_get_dirname(path);
  g_mkdir_with_parents(folder, 0700);
  g_assert_true(g_file_set_contents(path, text, -1, NULL));
}

static void assert_opens(const FbFilter *filter, const char *words, bool as_lens,
                         const char *page) {
  g_autofree char *name = g_strdup_printf("plug in #1/manual/%s.html", page);
  g_autofree char *path = g_build_filename(home, name, NULL);
  const char *opened = g_getenv("TEST_OPENED");
  put(name, "<!DOCTYPE html>");
  g_autoptr(Rig) rig = rig_new();
  rig->document.as_lens = as_lens;
  rig_add(rig, 1, "photo", rig_photo(40, 30));
  rig_open(rig, filter, words);
  rig_press(rig, GDK_KEY_F1, 0);
  g_assert_cmpstr(rig->model->notice, ==, NULL);
  g_autofree char *target = NULL;
  for (int wait = 0; wait < 6000 && !g_file_get_contents(opened, &target, NULL, NULL); wait++)
    g_usleep(10000);
  g_assert_nonnull(target);
  g_autoptr(GFile) shown = g_file_new_for_commandline_arg(target);
  g_autoptr(GFile) expected = g_file_new_for_path(path);
  g_assert_true(g_file_equal(shown, expected));
  g_assert_true(gtk_widget_get_visible(rig->dialog));
  g_assert_cmpint(g_remove(opened) + g_remove(path), ==, 0);
}

static void test_right_page(void) {
  assert_opens(&fb_frosted_glass, "", false, "frosted-glass");
  assert_opens(&fb_frosted_glass, "", true, "depth-of-field");
  assert_opens(&fb_color_spread, "", false, "color-spread");
  assert_opens(&fb_color_spread, "frames=3", false, "animation");
}

static void test_missing(void) {
  g_autoptr(Rig) rig = rig_new();
  rig_add(rig, 1, "photo", rig_photo(40, 30));
  rig_open(rig, &fb_color_spread, "");
  rig_click(rig, "help");
  g_assert_nonnull(strstr(rig->model->notice, "The manual is missing"));
  g_autofree char *page = g_build_filename("plug in #1", "manual", "color-spread.html", NULL);
  g_assert_nonnull(strstr(rig->model->notice, page));
}

int main(int argc, char **argv) {
  // This program is the browser, too. On Windows, build-aux/windows/test has registered it.
  if (g_getenv("TEST_OPENED"))
    return !g_file_set_contents(g_getenv("TEST_OPENED"), argv[1], -1, NULL);
  home = g_dir_make_tmp("frostbloom-XXXXXX", NULL);
  g_autofree char *opened = g_build_filename(home, "opened", NULL);
  g_autofree char *program = g_canonicalize_filename(argv[0], NULL);
  g_setenv("TEST_OPENED", opened, TRUE);
  g_autofree char *locale = g_build_filename(home, "plug in #1", "locale", NULL);
  g_autofree char *browser = g_strdup_printf("[Desktop Entry]\nType=Application\nName=Browser\n"
                                             "MimeType=text/html;\nExec='%s' %%f\n",
                                             program);
  put("applications/browser.desktop", browser);
  put("mimeapps.list", "[Default Applications]\ntext/html=browser.desktop\n");
  g_setenv("XDG_DATA_HOME", home, TRUE);
  g_setenv("XDG_CONFIG_DIRS", home, TRUE);
  g_setenv("GIO_USE_VFS", "local", TRUE);
  rig_init_tests(&argc, &argv);
  bindtextdomain(GETTEXT_PACKAGE, locale);
  g_test_add_func("/help/right-page", test_right_page);
  g_test_add_func("/help/missing", test_missing);
  const int status = rig_run_tests();
  g_spawn_sync(NULL, (char *[]){"rm", "-r", home, NULL}, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL,
               NULL, NULL, NULL, NULL);
  return status;
}
