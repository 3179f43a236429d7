// SPDX-License-Identifier: GPL-3.0-or-later
// The dialog's playback and its Export… button.
#include "tests/ui/rig.h"

#include <glib/gstdio.h>

static Rig *open_animation(const char *words) {
  Rig *rig = rig_new();
  rig_add(rig, 0, "Photo", rig_photo(401, 301));
  rig_open(rig, &fb_color_spread, words);
  gtk_expander_set_expanded(rig_find(rig, "Animation"), TRUE);
  return rig;
}

static void test_summary(void) {
  g_autoptr(Rig) rig = open_animation("");
  g_assert_false(gtk_widget_is_sensitive(rig_find(rig, "export-movie")));
  rig_assert_says(rig, "export-summary", "set Frames");
  rig_type(rig, "frames", "35");
  gtk_combo_box_set_active_id(rig_find(rig, "export-type"), "mp4");
  rig_assert_says(rig, "export-summary", "400 × 300 pixels, 3.0 s");
  rig_type(rig, "frame-width", "200");
  rig_click(rig, "there-and-back");
  rig_assert_says(rig, "export-summary", "200 × 150 pixels, 4.3 s");
  rig_assert_says(rig, "export-summary", "68 layers, 200 × 150");
}

static int64_t now;

static int64_t read_now(void) {
  return now;
}

static int frame_shown_after(const Rig *rig, int milliseconds) {
  const int frame = rig->model->order.settings.frame;
  now += milliseconds * G_TIME_SPAN_MILLISECOND;
  while (rig->model->order.settings.frame == frame)
    g_main_context_iteration(NULL, TRUE);
  return rig->model->order.settings.frame;
}

static void test_playback_returns(void) {
  g_autoptr(Rig) rig =
      open_animation("frames=3 frame-time=700 there-and-back=true hold-start=60000 hold-end=0");
  rig->model->clock = read_now;
  gtk_range_set_value(rig_find(rig, "scrub"), 2);
  rig_settle(rig);
  gtk_button_clicked(rig_find(rig, "play"));
  g_assert_cmpint(frame_shown_after(rig, 700), ==, 1);
  g_assert_cmpint(frame_shown_after(rig, 700), ==, 0);
  // A preview that falls behind drops a frame, and keeps the pace.
  g_assert_cmpint(frame_shown_after(rig, 60000 + 2 * 700), ==, 2);
}

// Plays the user in each window that the button opens.
typedef struct {
  Rig *rig;
  const char *typed; // in place of the suggested name
  int replace;       // the answer to that question
  char *suggested;
  int questions;
} User;

static gboolean answer_windows(void *data) {
  User *user = data;
  GtkWidget *window = gtk_grab_get_current();
  if (GTK_IS_FILE_CHOOSER(window) && !user->suggested) {
    user->suggested = gtk_file_chooser_get_current_name(GTK_FILE_CHOOSER(window));
    gtk_file_chooser_set_current_name(GTK_FILE_CHOOSER(window), user->typed);
  } else if (GTK_IS_FILE_CHOOSER(window)) {
    gtk_dialog_response(GTK_DIALOG(window), GTK_RESPONSE_ACCEPT);
  } else if (GTK_IS_MESSAGE_DIALOG(window) &&
             !g_str_equal(gtk_widget_get_name(window), "exporting")) {
    user->questions++;
    gtk_dialog_response(GTK_DIALOG(window), user->replace);
  } else if (GTK_IS_MESSAGE_DIALOG(window) && user->rig->slow) {
    gtk_dialog_response(GTK_DIALOG(window), GTK_RESPONSE_CANCEL);
  }
  return G_SOURCE_CONTINUE;
}

// Returns how often the user was asked about replacing.
static int export_as(Rig *rig, const char *suggested, const char *typed, int replace) {
  User user = {rig, typed, replace};
  const unsigned timer = g_timeout_add(100, answer_windows, &user);
  rig_click(rig, "export-movie");
  g_source_remove(timer);
  g_assert_cmpstr(user.suggested, ==, suggested);
  g_free(user.suggested);
  return user.questions;
}

static void test_export(void) {
#ifdef G_OS_WIN32
  g_test_skip("the file chooser is Windows' own, which this test cannot answer");
  return;
#endif
  g_autofree char *folder = g_dir_make_tmp("animation-XXXXXX", NULL);
  g_autofree char *bare = g_build_filename(folder, "loop", NULL);
  g_autofree char *path = g_strconcat(bare, ".webp", NULL);
  g_autofree char *words = g_strdup_printf("frames=5 export='%s/hint.gif'", folder);
  g_autoptr(Rig) rig = open_animation(words);
  g_assert_false(fb_model_can_undo(rig->model));
  g_assert_cmpint(export_as(rig, "hint.gif", path, GTK_RESPONSE_CANCEL), ==, 0);
  g_assert_cmpstr(rig->applied.settings.movie.file, ==, path);
  rig_assert_says(rig, "export-outcome", "loop.webp");

  g_assert_true(g_file_set_contents(path, "old", -1, NULL));
  g_assert_cmpint(export_as(rig, "loop.webp", bare, GTK_RESPONSE_CANCEL), ==, 1);
  rig->slow = true;
  g_assert_cmpint(export_as(rig, "loop.webp", path, GTK_RESPONSE_ACCEPT), ==, 1);
  g_assert_cmpint(rig->applications, ==, 1);
  rig_assert_says(rig, "export-outcome", NULL);
  rig->slow = false;
  rig->failing = true;
  export_as(rig, "loop.webp", bare, GTK_RESPONSE_ACCEPT);
  rig_assert_says(rig, "export-outcome", "Out of memory");

  rig->failing = false;
  g_assert_true(rig_finish(rig, GTK_RESPONSE_OK));
  g_assert_null(rig->applied.settings.movie.file);
  g_unlink(path);
  g_rmdir(folder);
}

static void test_missing_encoder(void) {
  g_setenv("FROSTBLOOM_FFMPEG", "/missing/ffmpeg", TRUE);
  g_autoptr(Rig) rig = open_animation("frames=5");
  g_assert_cmpstr(gtk_combo_box_get_active_id(rig_find(rig, "export-type")), ==, "webp");
  gtk_combo_box_set_active_id(rig_find(rig, "export-type"), "mp4");
  rig_click(rig, "export-movie");
  rig_assert_says(rig, "export-outcome", "install ffmpeg");
}

int main(int argc, char **argv) {
  g_setenv("GIO_USE_VFS", "local", TRUE);
  g_setenv("GIO_USE_VOLUME_MONITOR", "unix", TRUE);
  rig_init_tests(&argc, &argv);
  g_test_add_func("/animation/summary", test_summary);
  g_test_add_func("/animation/playback-returns", test_playback_returns);
  g_test_add_func("/animation/export", test_export);
  g_test_add_func("/animation/missing-encoder", test_missing_encoder);
  return rig_run_tests();
}
