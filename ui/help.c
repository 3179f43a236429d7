// SPDX-License-Identifier: GPL-3.0-or-later
#include "ui/help.h"

#include <gtk/gtk.h>

// Every kind of install has the manual and the translations in folders beside the plug-in.
static char *page_path(const char *page) {
  g_autofree char *plug_in_folder = g_path_get_dirname(bindtextdomain(GETTEXT_PACKAGE, NULL));
  g_autofree char *name = g_strconcat(page, ".html", NULL);
  return g_build_filename(plug_in_folder, "manual", name, NULL);
}

bool fb_help_show(const char *page, GError **error) {
  g_autofree char *path = page_path(page);
  g_autoptr(GFile) file = g_file_new_for_path(path);
  g_autofree char *shown = g_file_get_parse_name(file);
  if (!g_file_query_exists(file, NULL))
    return fb_fail(error, FB_ERROR_INPUT,
                   _("The manual is missing: there is no %s. Install Frostbloom again."), shown);
  g_autofree char *uri = g_file_get_uri(file);
  g_autoptr(GError) cause = NULL;
  g_autoptr(GdkAppLaunchContext) context =
      gdk_display_get_app_launch_context(gdk_display_get_default());
  gdk_app_launch_context_set_timestamp(context, gtk_get_current_event_time());
  // gtk_show_uri_on_window() would not tell of a failure.
  return g_app_info_launch_default_for_uri(uri, G_APP_LAUNCH_CONTEXT(context), &cause) ||
         fb_fail(error, FB_ERROR_INPUT,
                 _("No browser would show the manual (%s). You can open it yourself: %s"),
                 cause->message, shown);
}
