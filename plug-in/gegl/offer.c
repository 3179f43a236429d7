// SPDX-License-Identifier: GPL-3.0-or-later
#include "plug-in/gegl/offer.h"

#include "core/base/base.h"

#include <glib/gstdio.h>

static bool copy_module(const char *from, const char *folder, const char *name, GError **error) {
  g_autoptr(GMappedFile) module = g_mapped_file_new(from, FALSE, error);
  g_autofree char *copy = g_build_filename(folder, name, NULL);
  // GIMP has the last version loaded, and Windows lets such a file be renamed but not replaced.
  g_autofree char *retired = g_strconcat(copy, ".old", NULL);
  g_mkdir_with_parents(folder, 0755);
  if (module && g_rename(copy, retired) == 0)
    g_unlink(retired);
  return module && g_file_set_contents(copy, g_mapped_file_get_contents(module),
                                       (gssize)g_mapped_file_get_length(module), error);
}

void fb_offer_gegl_module(void) {
  g_autofree char *home = fb_installed_file(NULL);
  g_autofree char *module = g_build_filename(home, "gegl", FB_GEGL_MODULE, NULL);
  if (!g_file_test(module, G_FILE_TEST_IS_REGULAR))
    return;
  g_autofree char *folder = g_build_filename(g_get_user_data_dir(), "gegl-0.4", "plug-ins", NULL);
  g_autofree char *note = g_build_filename(folder, FB_FOLDER_NOTE, NULL);
  g_autoptr(GError) error = NULL;
  if (!copy_module(module, folder, FB_GEGL_MODULE, &error) ||
      !g_file_set_contents(note, home, -1, &error))
    g_message(_("The on-canvas filters cannot be installed: %s"), error->message);
}
