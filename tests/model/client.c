// SPDX-License-Identifier: GPL-3.0-or-later
// Lets a script call core/model. Each line of the standard input is a command, with tabs between
// its words, and gets one line in reply: "ok ...", "cancelled", "not-set-up MESSAGE" or
// "error MESSAGE". The first two run on threads of their own, so more commands can follow at once.
//
//   estimate MODEL ENCODING SPACE WIDTH HEIGHT PIXELS RESULT   ok WIDTH HEIGHT
//   download FILE                                              ok FRACTION...
//   ready MODEL                                                ok 0 or 1
//   missing                                                    ok BYTES LICENSES
//   hold, release                                              ok
//   cancel                                                     no reply of its own
#include "core/base/base.h"
#include "core/model/model.h"

#include <stdio.h>

typedef struct {
  char **words;
  GCancellable *cancellable;
} Command;

static void reply(const char *text, const GError *error) {
  g_autofree char *message = error ? g_strdelimit(g_strdup(error->message), "\n", ' ') : NULL;
  if (!error)
    printf("ok %s\n", text);
  else if (g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    puts("cancelled");
  else
    printf("%s %s\n", error->domain == FB_MODEL_ERROR ? "not-set-up" : "error", message);
  (void)fflush(stdout);
}

typedef struct {
  FbPicture *picture;
  const char *path;
} Loading;

// The rows arrive while the estimate runs, as they do from GIMP.
static void *load_rows(void *data) {
  const Loading *loading = data;
  FbPicture *picture = loading->picture;
  FILE *file = fopen(loading->path, "rb");
  g_assert_nonnull(file);
  for (int y = 0; y < picture->size.height;) {
    const size_t rows = (size_t)MIN(128, picture->size.height - y);
    g_assert_cmpuint(fread(fb_picture_at(picture, 0, y), picture->stride, rows, file), ==, rows);
    y += (int)rows;
    fb_picture_set_missing_rows(picture, picture->size.height - y);
  }
  (void)fclose(file);
  return NULL;
}

static char *estimate(char **words, GCancellable *cancellable, GError **error) {
  const FbSize size = {(int)g_ascii_strtoll(words[4], NULL, 10),
                       (int)g_ascii_strtoll(words[5], NULL, 10)};
  g_autoptr(FbPicture) picture = fb_picture_new(fb_format_named(words[2], babl_space(words[3])),
                                                size, fb_rect_of_size(size), NULL);
  fb_picture_set_missing_rows(picture, size.height);
  Loading loading = {picture, words[6]};
  GThread *loader = g_thread_new("load", load_rows, &loading);
  g_autoptr(FbPicture) depth = fb_model_estimate(picture, words[1], cancellable, error);
  g_thread_join(loader);
  if (!depth)
    return NULL;
  g_assert_true(depth->format == fb_format_named("Y float", NULL));
  g_assert_true(g_file_set_contents_full(words[7], (const char *)depth->pixels,
                                         (gssize)depth->stride * depth->size.height,
                                         G_FILE_SET_CONTENTS_NONE, 0600, NULL));
  return g_strdup_printf("%d %d", depth->size.width, depth->size.height);
}

static void note_progress(double fraction, void *text) {
  g_string_append_printf(text, "%f ", fraction);
}

static void *run_long_command(void *data) {
  g_autofree Command *command = data;
  g_auto(GStrv) words = command->words;
  g_autoptr(GCancellable) cancellable = command->cancellable;
  g_autoptr(GError) error = NULL;
  if (g_str_equal(words[0], "estimate")) {
    g_autofree char *text = estimate(words, cancellable, &error);
    reply(text, error);
  } else {
    g_autoptr(GString) text = g_string_new(NULL);
    fb_model_download(*words[1] ? words[1] : NULL, note_progress, text, cancellable, &error);
    reply(text->str, error);
  }
  return NULL;
}

int main(void) {
  fb_init();
  g_autoptr(GCancellable) cancellable = g_cancellable_new();
  g_autoptr(GPtrArray) threads = g_ptr_array_new();
  for (char line[4096]; fgets(line, sizeof line, stdin);) {
    line[strcspn(line, "\n")] = '\0';
    g_auto(GStrv) words = g_strsplit(line, "\t", -1);
    if (g_str_equal(words[0], "cancel")) {
      g_cancellable_cancel(cancellable);
      g_object_unref(cancellable);
      cancellable = g_cancellable_new();
    } else if (g_str_equal(words[0], "hold") || g_str_equal(words[0], "release")) {
      (g_str_equal(words[0], "hold") ? fb_model_hold : fb_model_release)();
      reply("", NULL);
    } else if (g_str_equal(words[0], "ready")) {
      reply(fb_model_is_ready(words[1]) ? "1" : "0", NULL);
    } else if (g_str_equal(words[0], "missing")) {
      g_autofree char *licenses = fb_model_download_licenses();
      g_autofree char *text =
          g_strdup_printf("%" G_GUINT64_FORMAT " %s", fb_model_download_size(), licenses);
      reply(text, NULL);
    } else {
      const Command command = {g_steal_pointer(&words), g_object_ref(cancellable)};
      g_ptr_array_add(threads,
                      g_thread_new(NULL, run_long_command, g_memdup2(&command, sizeof command)));
    }
  }
  for (unsigned i = 0; i < threads->len; i++)
    g_thread_join(threads->pdata[i]);
  return 0;
}
