// SPDX-License-Identifier: GPL-3.0-or-later
#include "plug-in/interactive/host-dialog.h"

#include "plug-in/gimp/version.h"

#include <string.h>

static FbTheme preferred_theme(void) {
  g_autofree char *name = fb_version_theme();
  // An unset theme is GIMP's default, the dark one.
  g_autofree char *lower = g_ascii_strdown(name ? name : "dark", -1);
  if (strstr(lower, "dark") || strstr(lower, "gray"))
    return FB_THEME_DARK;
  return strstr(lower, "light") ? FB_THEME_LIGHT : FB_THEME_SYSTEM;
}

static FbMonitor preferred_monitor(void) {
  g_autoptr(GObject) object = G_OBJECT(gimp_get_color_configuration());
  if (!object)
    return (FbMonitor){.managed = true};
  GimpColorConfig *config = GIMP_COLOR_CONFIG(object);
  g_autoptr(GObject) profile = G_OBJECT(gimp_color_config_get_display_color_profile(config, NULL));
  size_t size = 0;
  const uint8_t *icc =
      profile ? gimp_color_profile_get_icc_profile(GIMP_COLOR_PROFILE(profile), &size) : NULL;
  return (FbMonitor){
      .managed = gimp_color_config_get_mode(config) != GIMP_COLOR_MANAGEMENT_OFF,
      .from_display = gimp_color_config_get_display_profile_from_gdk(config),
      .profile = icc ? g_bytes_new(icc, size) : NULL,
      .intent = (int)gimp_color_config_get_display_intent(config),
      .black_point_compensation = gimp_color_config_get_display_bpc(config),
  };
}

void fb_host_desktop(FbDesktop *desktop) {
  desktop->theme = preferred_theme();
  desktop->display_name = gimp_display_name();
  desktop->wm_class = gimp_wm_class();
  desktop->parent = gimp_progress_get_window_handle();
  desktop->user_time = gimp_user_time();
  desktop->monitor_number = gimp_monitor_number();
  desktop->monitor = preferred_monitor();
  desktop->check_size = 4 << gimp_check_size();
  fb_version_check_greys(desktop->check_greys);
}

char *fb_host_image_name(FbImageId image) {
  return gimp_image_get_name(gimp_image_get_by_id(image));
}

GArray *fb_host_layers(FbImageId image, FbItemId parent) {
  if (parent != FB_NO_ID)
    return fb_take_item_ids(gimp_item_get_children(gimp_item_get_by_id(parent)));
  return fb_take_item_ids((GimpItem **)gimp_image_get_layers(gimp_image_get_by_id(image)));
}

GdkPixbuf *fb_host_thumbnail(FbItemId item, int size) {
  return gimp_drawable_get_thumbnail(fb_drawable_by_id(item), size, size, GIMP_PIXBUF_SMALL_CHECKS);
}

void fb_host_remember(const char *key, const char *text) {
  GimpParasite *parasite = gimp_parasite_new(key, 0, (uint32_t)strlen(text) + 1, text);
  gimp_attach_parasite(parasite);
  gimp_parasite_free(parasite);
}

char *fb_host_recall(const char *key) {
  return fb_take_parasite_text(gimp_get_parasite(key));
}
