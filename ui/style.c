// SPDX-License-Identifier: GPL-3.0-or-later
#include "ui/style.h"

#include <gtk/gtk.h>

// GIMP's controls are denser than GTK's.
static const char style_sheet[] =
    ".frostbloom entry, .frostbloom button { min-height: 22px; min-width: 16px; }"
    ".frostbloom entry { padding: 0 5px; }"
    ".frostbloom button { padding: 0 8px; }"
    ".frostbloom button.image-button { padding: 0 4px; }"
    ".frostbloom button.color { padding: 2px; }"
    ".frostbloom scale { padding: 8px 9px; }"
    ".frostbloom .dialog-action-area button { min-height: 26px; min-width: 64px; }"
    ".frostbloom .reset { transition: none; }" // a fade that starts while it is hidden never ends
    ".frostbloom .reset:not(:hover):not(:focus) image { opacity: 0.55; }"
    ".frostbloom .reset:disabled { opacity: 0; }"
    ".frostbloom .group-title { font-weight: bold; }"
    ".frostbloom .note { font-size: 92%; }"
    ".frostbloom .caution { color: mix(@warning_color, @theme_fg_color, 0.35); }"
    ".frostbloom .message { padding: 6px 10px; border-radius: 4px; color: white; }"
    ".frostbloom .message.problem { background: #9c2f28; }"
    ".frostbloom .message.notice { background: #75560e; }"
    ".frostbloom .message.waiting { background: rgba(0, 0, 0, 0.72); padding: 8px 14px 12px; }"
    ".frostbloom .waiting trough { min-height: 4px; border: none; background: alpha(white, 0.25); }"
    ".frostbloom .waiting progress { min-height: 4px; margin: 0; border: none; background: white; }"
    ".frostbloom .offer { padding: 8px; margin: 2px 0; border-radius: 4px;"
    "  background: alpha(@theme_fg_color, 0.07); }"
    ".frostbloom .offer progressbar text { color: @theme_fg_color; }"
    ".frostbloom .canvas { background: shade(@theme_bg_color, 0.72); }"
    ".frostbloom .history button.image-button { padding: 0 9px; }"
    ".frostbloom button.tile { padding: 4px; }"
    ".frostbloom button.tile.chosen { background: @theme_selected_bg_color;"
    "  color: @theme_selected_fg_color; text-shadow: none; }"
    ".frostbloom #thumbnail { background: alpha(@theme_fg_color, 0.1); }";

void fb_style_install(void) {
  static GtkCssProvider *provider;
  if (provider)
    return;
  provider = gtk_css_provider_new();
  gtk_css_provider_load_from_data(provider, style_sheet, -1, NULL);
  gtk_style_context_add_provider_for_screen(gdk_screen_get_default(), GTK_STYLE_PROVIDER(provider),
                                            GTK_STYLE_PROVIDER_PRIORITY_APPLICATION);
}
