// SPDX-License-Identifier: GPL-3.0-or-later
#include "plug-in/interactive/language.h"

char *fb_language_init(const char *program) {
  g_autofree char *link = g_file_read_link(program, NULL);
  g_autofree char *folder = g_path_get_dirname(link && g_path_is_absolute(link) ? link : program);
  char *locale = g_build_filename(folder, "locale", NULL);
  bindtextdomain(GETTEXT_PACKAGE, locale);
  bind_textdomain_codeset(GETTEXT_PACKAGE, "UTF-8");
  return locale;
}

const char *fb_menu_label(const FbFilter *filter) {
  return filter == &fb_color_spread ? N_("Color Sprea_d...") : N_("F_rosted Glass...");
}

const char *fb_menu_path(const FbFilter *filter) {
  return filter == &fb_color_spread ? "<Image>/Filters/Artistic" : "<Image>/Filters/Blur";
}
