// SPDX-License-Identifier: GPL-3.0-or-later
#include "plug-in/gegl/notice.h"

#include "core/base/error.h"

#include <gegl-plugin.h>

struct FbNotice {
  GMutex lock;
  char *text;
  GWeakRef node;
  bool announcing;
};

GParamSpec *fb_notice_property(void) {
  GParamSpec *spec = g_param_spec_string("error", _("Problem"),
                                         _("What keeps the filter from working, if anything."), "",
                                         G_PARAM_READWRITE);
  gegl_param_spec_set_property_key(spec, "error", "true");
  return spec;
}

FbNotice *fb_notice_new(void) {
  FbNotice *notice = g_atomic_rc_box_new0(FbNotice);
  g_mutex_init(&notice->lock);
  g_weak_ref_init(&notice->node, NULL);
  notice->text = g_strdup("");
  return notice;
}

static void notice_clear(void *data) {
  FbNotice *notice = data;
  g_mutex_clear(&notice->lock);
  g_weak_ref_clear(&notice->node);
  g_free(notice->text);
}

void fb_notice_unref(void *notice) {
  g_atomic_rc_box_release_full(notice, notice_clear);
}

char *fb_notice_text(FbNotice *notice) {
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&notice->lock);
  return g_strdup(notice->text);
}

// The node speaks, because a change announced by the operation would discard what is rendered.
static gboolean announce(void *data) {
  FbNotice *notice = data;
  g_mutex_lock(&notice->lock);
  notice->announcing = false;
  g_mutex_unlock(&notice->lock);
  g_autoptr(GeglNode) node = g_weak_ref_get(&notice->node);
  GParamSpec *spec = node ? gegl_node_find_property(node, "error") : NULL;
  if (spec)
    g_object_notify_by_pspec(G_OBJECT(node), spec);
  return G_SOURCE_REMOVE;
}

static bool change_text(FbNotice *notice, GeglNode *node, const char *text) {
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&notice->lock);
  if (g_str_equal(text, notice->text))
    return false;
  g_free(notice->text);
  notice->text = g_strdup(text);
  g_weak_ref_set(&notice->node, node);
  // Widgets are for the main thread, once the render is over.
  if (!notice->announcing)
    g_idle_add_full(G_PRIORITY_DEFAULT, announce, g_atomic_rc_box_acquire(notice), fb_notice_unref);
  notice->announcing = true;
  return true;
}

void fb_notice_show(FbNotice *notice, GeglNode *node, const GError *trouble) {
  if (!change_text(notice, node, trouble ? trouble->message : "") || !trouble)
    return;
  // GIMP puts GEGL's messages before the user. That suits a file that has gone since the image was
  // saved, but not a slider on its way past a limit.
  g_log(g_error_matches(trouble, FB_ERROR, FB_ERROR_SETTING) ? G_LOG_DOMAIN : "GEGL",
        G_LOG_LEVEL_MESSAGE, "%s: %s", gegl_node_get_operation(node), trouble->message);
}
