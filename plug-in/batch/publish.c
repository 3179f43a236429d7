// SPDX-License-Identifier: GPL-3.0-or-later
#include "plug-in/batch/publish.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <unistd.h>

bool fb_make_folder(const char *folder, GError **error) {
  if (g_mkdir_with_parents(folder, 0777) == 0 && g_access(folder, W_OK) == 0)
    return true;
  const char *reason = g_strerror(errno);
  g_autofree char *name = g_filename_display_name(folder);
  return fb_fail(error, FB_ERROR_INPUT, _("Cannot write to the folder %s: %s."), name, reason);
}

bool fb_check_replaceable(const char *path, GError **error) {
  GStatBuf facts;
  return g_stat(path, &facts) != 0 || ((facts.st_mode & 0222) && g_access(path, W_OK) == 0) ||
         fb_fail(error, FB_ERROR_INPUT, _("The file that its result would replace is read-only."));
}

static bool copy_durably(const char *from, const char *to, int mode, GError **error) {
  g_autoptr(GMappedFile) file = g_mapped_file_new(from, FALSE, error);
  return file && g_file_set_contents_full(
                     to, g_mapped_file_get_contents(file), (gssize)g_mapped_file_get_length(file),
                     G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_DURABLE, mode, error);
}

// Only root can give a file away, and some file systems have neither owners nor modes. If the group
// cannot be kept, the new one does not get its rights.
static void pass_on_rights(const GStatBuf *old, GFile *file) {
  g_file_set_attribute_uint32(file, G_FILE_ATTRIBUTE_UNIX_UID, old->st_uid, 0, NULL, NULL);
  const bool same_group =
      g_file_set_attribute_uint32(file, G_FILE_ATTRIBUTE_UNIX_GID, old->st_gid, 0, NULL, NULL);
  g_chmod(g_file_peek_path(file), (int)old->st_mode & (same_group ? 0777 : 0707));
}

// Only a rename within one file system is sure to be all or nothing. A link stays a link, and the
// file that it leads to is replaced.
bool fb_publish(const char *draft, const char *picture, const char *path, bool overwrite,
                GError **error) {
  GStatBuf source, old;
  const bool replaces = g_stat(path, &old) == 0;
  const int mode = replaces || g_stat(picture, &source) != 0 ? 0 : (int)source.st_mode & 0066;
  g_autofree char *real = replaces ? fb_path_follow_links(path) : g_strdup(path);
  g_autofree char *folder = g_path_get_dirname(real);
  g_autofree char *unique = g_uuid_string_random();
  g_autofree char *hidden = g_strdup_printf("%s/.frostbloom-%s", folder, unique);
  g_autoptr(GFile) from = g_file_new_for_path(hidden);
  g_autoptr(GFile) to = g_file_new_for_path(real);
  const GFileCopyFlags flags =
      G_FILE_COPY_NO_FALLBACK_FOR_MOVE | (overwrite ? G_FILE_COPY_OVERWRITE : 0);
  if (fb_make_folder(folder, error) && copy_durably(draft, hidden, 0600 | mode, error)) {
    if (replaces)
      pass_on_rights(&old, from);
    if (g_file_move(from, to, flags, NULL, NULL, NULL, error))
      return true;
  }
  g_unlink(hidden);
  return false;
}
