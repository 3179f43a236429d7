// SPDX-License-Identifier: GPL-3.0-or-later
#include "ui/desktop.h"

#include <gtk/gtk.h>
#ifdef GDK_WINDOWING_X11
#include <gdk/gdkx.h>
#endif
#ifdef GDK_WINDOWING_WAYLAND
#include <gdk/gdkwayland.h>
#endif
#ifdef GDK_WINDOWING_WIN32
#include <gdk/gdkwin32.h>
#endif

// Adwaita, in the greys of GIMP's own themes.
static const char *const theme_css[] = {
    [FB_THEME_SYSTEM] = "",
    [FB_THEME_DARK] = ".frostbloom.background { background-color: #454545; }",
    [FB_THEME_LIGHT] = ".frostbloom.background { background-color: #e8e8e8; }",
};

static void apply_theme(FbTheme theme) {
  if (theme != FB_THEME_SYSTEM)
    g_object_set(gtk_settings_get_default(), "gtk-theme-name", "Adwaita",
                 "gtk-application-prefer-dark-theme", theme == FB_THEME_DARK, NULL);
  g_autoptr(GtkCssProvider) provider = gtk_css_provider_new();
  gtk_css_provider_load_from_data(provider, theme_css[theme], -1, NULL);
  gtk_style_context_add_provider_for_screen(gdk_screen_get_default(), GTK_STYLE_PROVIDER(provider),
                                            GTK_STYLE_PROVIDER_PRIORITY_APPLICATION);
}

// By the "ICC Profiles in X" convention; other window systems have no such property.
static GBytes *profile_of_display(int monitor) {
  g_autofree char *name =
      monitor > 0 ? g_strdup_printf("_ICC_PROFILE_%d", monitor) : g_strdup("_ICC_PROFILE");
  uint8_t *icc = NULL;
  int size = 0;
  const bool found = gdk_property_get(gdk_get_default_root_window(), gdk_atom_intern(name, FALSE),
                                      GDK_NONE, 0, 64 << 20, FALSE, NULL, NULL, &size, &icc);
  return found ? g_bytes_new_take(icc, (size_t)size) : NULL;
}

bool fb_desktop_open(FbDesktop *desktop, GError **error) {
  char *words[] = {"frostbloom", "--display", (char *)desktop->display_name, NULL};
  char **argv = words;
  int argc = desktop->display_name ? 3 : 1;
  gtk_disable_setlocale(); // GIMP has set it, and other threads are using it
  if (!gtk_init_check(&argc, &argv))
    return fb_fail(error, FB_ERROR_INPUT, _("There is no display to show the dialog on."));
  if (desktop->wm_class)
    gdk_set_program_class(desktop->wm_class);
  apply_theme(desktop->theme);

  FbMonitor *monitor = &desktop->monitor;
  GBytes *profile = monitor->from_display ? profile_of_display(desktop->monitor_number) : NULL;
  if (profile) {
    g_bytes_unref(monitor->profile);
    monitor->profile = profile;
  }
  return true;
}

void fb_desktop_clear(FbDesktop *desktop) {
  g_clear_pointer(&desktop->monitor.profile, g_bytes_unref);
  g_clear_pointer(&desktop->parent, g_bytes_unref);
}

#ifdef GDK_WINDOWING_WIN32
// A window that another process's window owns shares its input queue, and both hang when one waits
// for the other. So the dialog is topmost instead, for as long as GIMP's window is the active one.
static HWND gimp_window, own_window;

static void CALLBACK on_foreground(HWINEVENTHOOK hook, DWORD event, HWND active, LONG object,
                                   LONG child, DWORD thread, DWORD time) {
  const UINT only_order = SWP_NOMOVE | SWP_NOSIZE | SWP_NOACTIVATE;
  if (active == gimp_window) {
    SetWindowPos(own_window, HWND_TOPMOST, 0, 0, 0, 0, only_order);
  } else if (GetWindowLong(own_window, GWL_EXSTYLE) & WS_EX_TOPMOST) {
    SetWindowPos(own_window, HWND_NOTOPMOST, 0, 0, 0, 0, only_order);
    if (active != own_window && !(GetWindowLong(active, GWL_EXSTYLE) & WS_EX_TOPMOST))
      SetWindowPos(own_window, active, 0, 0, 0, 0, only_order);
  }
}
#endif

// GIMP's handle is a number on X11 and Windows, and text on Wayland. One of another window system
// than the dialog's is left alone.
static void keep_above(GdkWindow *window, GBytes *parent) {
  size_t size = 0;
  const void *handle = g_bytes_get_data(parent, &size);
#ifdef GDK_WINDOWING_X11
  if (GDK_IS_X11_WINDOW(window) && (size == sizeof(Window) || size == sizeof(uint32_t))) {
    const Window id = size == sizeof(Window) ? *(const Window *)handle : *(const uint32_t *)handle;
    g_autoptr(GdkWindow) foreign =
        id ? gdk_x11_window_foreign_new_for_display(gdk_window_get_display(window), id) : NULL;
    if (foreign)
      gdk_window_set_transient_for(window, foreign);
  }
#endif
#ifdef GDK_WINDOWING_WAYLAND
  if (GDK_IS_WAYLAND_WINDOW(window) && size > sizeof(uint64_t)) {
    g_autofree char *exported = g_strndup(handle, size);
    gdk_wayland_window_set_transient_for_exported(window, exported);
  }
#endif
#ifdef GDK_WINDOWING_WIN32
  if (size == sizeof(HWND)) {
    gimp_window = *(const HWND *)handle;
    own_window = GDK_WINDOW_HWND(window);
    SetWinEventHook(EVENT_SYSTEM_FOREGROUND, EVENT_SYSTEM_FOREGROUND, NULL, on_foreground, 0, 0,
                    WINEVENT_OUTOFCONTEXT);
  }
#endif
  (void)handle; // on macOS no window can have a parent in another process
}

void fb_desktop_present(const FbDesktop *desktop, void *window) {
  gtk_widget_realize(window);
  if (desktop->parent)
    keep_above(gtk_widget_get_window(window), desktop->parent);
  gtk_window_present_with_time(window, desktop->user_time);
}
