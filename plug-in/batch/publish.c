// SPDX-License-Identifier: GPL-3.0-or-later
#include "plug-in/batch/publish.h"

#include <errno.h>
#include <glib/gstdio.h>

bool fb_make_folder(const char *folder, GError **error) {
  if (g_mkdir_with_parents(folder, 0777) == 0 && g_access(folder, W_OK) == 0)
    return true;
  const char *reason = g_strerror(errno);
  g_autofree char *name = g_filename_display_name(folder);
  return fb_fail(error, FB_ERROR_INPUT, _("Cannot write to the folder %s: %s."), name, reason);
}

static bool copy_durably(const char *from, const char *to, GError **error) {
  g_autoptr(GMappedFile) file = g_mapped_file_new(from, FALSE, error);
  return file && g_file_set_contents_full(
                     to, g_mapped_file_get_contents(file), (gssize)g_mapped_file_get_length(file),
                     G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_DURABLE, 0666, error);
}

// Only a rename within one file system is sure to be all or nothing.
bool fb_publish(const char *draft, const char *path, bool overwrite, GError **error) {
  g_autofree char *folder = g_path_get_dirname(path);
  g_autofree char *unique = g_uuid_string_random();
  g_autofree char *hidden = g_strdup_printf("%s/.frostbloom-%s", folder, unique);
  g_autoptr(GFile) from = g_file_new_for_path(hidden);
  g_autoptr(GFile) to = g_file_new_for_path(path);
  const GFileCopyFlags flags =
      G_FILE_COPY_NO_FALLBACK_FOR_MOVE | (overwrite ? G_FILE_COPY_OVERWRITE : 0);
  if (fb_make_folder(folder, error) && copy_durably(draft, hidden, error) &&
      g_file_move(from, to, flags, NULL, NULL, NULL, error))
    return true;
  g_unlink(hidden);
  return false;
}
