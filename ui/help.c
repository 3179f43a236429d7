// SPDX-License-Identifier: GPL-3.0-or-later
#include "ui/help.h"

#include "core/base/base.h"

// Every kind of install has the manual and the translations in folders beside the plug-in.
static char *page_path(const char *page) {
  g_autofree char *plug_in_folder = g_path_get_dirname(bindtextdomain(GETTEXT_PACKAGE, NULL));
  g_autofree char *name = g_strconcat(page, ".html", NULL);
  return g_build_filename(plug_in_folder, "manual", name, NULL);
}

bool fb_help_show(GtkWindow *parent, const char *page, GError **error) {
  g_autofree char *path = page_path(page);
  g_autoptr(GFile) file = g_file_new_for_path(path);
  g_autofree char *shown = g_file_get_parse_name(file);
  if (!g_file_query_exists(file, NULL))
    return fb_fail(error, FB_ERROR_INPUT,
                   _("The manual is missing: there is no %s. Install Frostbloom again."), shown);
  g_autofree char *uri = g_file_get_uri(file);
  g_autoptr(GError) cause = NULL;
  return gtk_show_uri_on_window(parent, uri, gtk_get_current_event_time(), &cause) ||
         fb_fail(error, FB_ERROR_INPUT,
                 _("No browser would show the manual (%s). You can open it yourself: %s"),
                 cause->message, shown);
}
