// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/presets/store.h"

#include "core/filter.h"

#include <glib/gstdio.h>
#include <string.h>

enum { VERSION = 1 };

bool fb_store_damaged(const FbStore *store, const GError *cause, GError **error) {
  g_autofree char *path = g_filename_display_name(store->path);
  return fb_fail(error, FB_ERROR_INPUT,
                 _("%s cannot be read, and was left as it is. Repair it or move it away. (%s)"),
                 path, cause->message);
}

// A file with nothing in it has no version, and nothing to lose.
static bool check_version(GKeyFile *file, GError **error) {
  g_autofree char *first_group = g_key_file_get_start_group(file);
  if (!first_group)
    return true;
  g_autoptr(GError) cause = NULL;
  const int version = g_key_file_get_integer(file, FB_STORE_HEADER, "version", &cause);
  if (cause)
    return fb_fail(error, FB_ERROR_INPUT, "%s", cause->message);
  return version <= VERSION ||
         fb_fail(error, FB_ERROR_INPUT, _("It is from a later release of Frostbloom."));
}

static bool load(const FbStore *store, GError **error) {
  static const char byte_order_mark[] = "\xef\xbb\xbf";
  g_autofree char *text = NULL;
  size_t length = 0;
  if (!g_file_get_contents(store->path, &text, &length, error))
    return false;
  const size_t start = g_str_has_prefix(text, byte_order_mark) ? strlen(byte_order_mark) : 0;
  return g_key_file_load_from_data(store->file, text + start, length - start,
                                   G_KEY_FILE_KEEP_COMMENTS, error) &&
         check_version(store->file, error);
}

bool fb_store_open(FbStore *store, const FbFilter *filter, const char *kind, GError **error) {
  g_autofree char *name = g_strdup_printf("%s-%s.ini", filter->name, kind);
  *store = (FbStore){g_build_filename(g_get_user_config_dir(), "frostbloom", name, NULL),
                     g_key_file_new()};
  g_autoptr(GError) cause = NULL;
  if (g_file_test(store->path, G_FILE_TEST_EXISTS) && !load(store, &cause))
    return fb_store_damaged(store, cause, error);
  g_key_file_set_integer(store->file, FB_STORE_HEADER, "version", VERSION);
  return true;
}

void fb_store_clear(FbStore *store) {
  g_clear_pointer(&store->path, g_free);
  g_clear_pointer(&store->file, g_key_file_unref);
}

char *fb_store_get(const FbStore *store, const char *group, const char *key, GError **error) {
  g_autoptr(GError) cause = NULL;
  g_autofree char *value = g_key_file_get_string(store->file, group, key, &cause);
  if (!cause)
    return g_steal_pointer(&value);
  fb_store_damaged(store, cause, error);
  return NULL;
}

bool fb_store_save(const FbStore *store, GError **error) {
  g_autofree char *folder = g_path_get_dirname(store->path);
  g_mkdir_with_parents(folder, 0700); // if this fails, saving says why
  return g_key_file_save_to_file(store->file, store->path, error);
}
