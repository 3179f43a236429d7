// SPDX-License-Identifier: GPL-3.0-or-later
// Set-up for a dialog: says what is missing, and has `frostbloom-depth --setup` fetch it, so that
// no host links to network code. The helper prints a line "progress DONE TOTAL" as bytes arrive,
// and the reason for a failure on its standard error.
#include "core/model/model.h"

#include "build-config.h"

#include <string.h>

uint64_t fb_model_download_size(void) {
  if (!FB_WITH_MODEL) // no download would help
    return 0;
  uint64_t bytes = 0;
  for (FbModelPart part = 0; part < FB_N_PARTS; part++) {
    g_autofree char *found = fb_model_find_part(part);
    bytes += found ? 0 : fb_model_pinned(part).bytes;
  }
  return bytes;
}

char *fb_model_download_licenses(void) {
  GString *text = g_string_new(NULL);
  for (FbModelPart part = 0; part < FB_N_PARTS; part++) {
    g_autofree char *found = fb_model_find_part(part);
    const FbModelDownload download = fb_model_pinned(part);
    if (!found)
      g_string_append_printf(text, "%s%s (%s)", text->len ? ", " : "", download.title,
                             download.license);
  }
  return g_string_free(text, FALSE);
}

// Returns when the helper closes its output.
static void relay_setup_progress(GSubprocess *helper, FbModelProgressFunc progress, void *data) {
  static const char tag[] = "progress ";
  g_autoptr(GDataInputStream) lines = g_data_input_stream_new(g_subprocess_get_stdout_pipe(helper));
  for (char *line; (line = g_data_input_stream_read_line(lines, NULL, NULL, NULL)); g_free(line)) {
    if (!progress || !g_str_has_prefix(line, tag))
      continue;
    char *rest = NULL;
    const double done = g_ascii_strtod(line + strlen(tag), &rest);
    const double total = g_ascii_strtod(rest, NULL);
    if (total > 0)
      progress(CLAMP(done / total, 0, 1), data);
  }
}

bool fb_model_download(const char *local_file, FbModelProgressFunc progress, void *data,
                       GCancellable *cancellable, GError **error) {
  if (g_cancellable_set_error_if_cancelled(cancellable, error))
    return false;
  const char *const arguments[] = {"--setup", "--progress", local_file ? "--from" : NULL,
                                   local_file, NULL};
  g_autoptr(GSubprocess) helper = fb_model_spawn(
      arguments, G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_PIPE, error);
  if (!helper)
    return false;
  const gulong handler = fb_model_kill_on_cancel(helper, cancellable);
  relay_setup_progress(helper, progress, data);
  char reason[4096];
  size_t length = 0;
  g_input_stream_read_all(g_subprocess_get_stderr_pipe(helper), reason, sizeof reason, &length,
                          NULL, NULL);
  const bool succeeded = g_subprocess_wait_check(helper, NULL, NULL);
  g_cancellable_disconnect(cancellable, handler);

  if (g_cancellable_set_error_if_cancelled(cancellable, error))
    return false;
  if (succeeded)
    return true;
  g_autofree char *message = g_strstrip(g_utf8_make_valid(reason, (gssize)length));
  return fb_fail(error, FB_ERROR_INPUT, "%s",
                 *message ? message : _("The download stopped before it was done. Try again."));
}
