// SPDX-License-Identifier: GPL-3.0-or-later
#include "plug-in/batch/paths.h"

#include "core/keys/keys.h"
#include "plug-in/batch/patterns.h"

#include <string.h>

// ---- Extensions

// The first of each is the usual one.
static const char *const extensions_of[] = {
    [FB_FILE_PNG] = "png",   [FB_FILE_JPEG] = "jpg|jpeg", [FB_FILE_TIFF] = "tif|tiff",
    [FB_FILE_WEBP] = "webp", [FB_FILE_EXR] = "exr",
};

bool fb_path_has_extension(const char *path, const char *extensions) {
  g_autofree char *pattern = g_strdup_printf("\\.(%s)$", extensions);
  return g_regex_match_simple(pattern, path, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

FbFileType fb_path_type(const char *path) {
  for (FbFileType type = FB_FILE_PNG; type <= FB_FILE_EXR; type++)
    if (fb_path_has_extension(path, extensions_of[type]))
      return type;
  return FB_FILE_OTHER;
}

// Up to the dot before the extension, if there is one.
static int length_of_stem(const char *path) {
  const char *dot = strrchr(path, '.');
  return (int)(dot && !strpbrk(dot, "/" G_DIR_SEPARATOR_S) ? (size_t)(dot - path) : strlen(path));
}

char *fb_path_with_type(const char *path, FbFileType type) {
  const FbFileType own = fb_path_type(path);
  if (own != FB_FILE_OTHER && (type == own || type == FB_FILE_OTHER))
    return g_strdup(path);
  if (type == FB_FILE_OTHER) // these can be brighter than white
    type = fb_path_has_extension(path, "hdr|pfm") ? FB_FILE_EXR : FB_FILE_PNG;
  return g_strdup_printf("%.*s.%.*s", length_of_stem(path), path,
                         (int)strcspn(extensions_of[type], "|"), extensions_of[type]);
}

// ---- Patterns

char *fb_path_expand(const char *path) {
  g_autofree char *whole = fb_path_expand_home(path);
  return g_canonicalize_filename(whole, NULL);
}

static bool is_folder(const char *pattern) {
  g_autofree char *path = fb_path_expand(pattern);
  return *pattern && g_file_test(path, G_FILE_TEST_IS_DIR);
}

// Folders are often called "Trip [2026]", so a pattern is first read with brackets as plain text.
GPtrArray *fb_find_pictures(const char *pattern) {
  if (is_folder(pattern)) {
    g_autofree char *folder = fb_path_expand(pattern);
    return fb_files_matching(folder, "*");
  }
  g_autofree char *plain = fb_pattern_escape(pattern, FB_BRACKETS);
  g_autoptr(GPtrArray) files = fb_files_matching(".", plain);
  return files->len > 0 ? g_steal_pointer(&files) : fb_files_matching(".", pattern);
}

const char *fb_path_below_wildcard(const char *picture, const char *pattern) {
  g_autofree char *tidy = g_canonicalize_filename(pattern, G_DIR_SEPARATOR_S);
  int folders = 0;
  for (const char *c = is_folder(pattern) ? NULL : strpbrk(tidy, FB_WILDCARDS); c && *c; c++)
    folders += G_IS_DIR_SEPARATOR(*c);
  const char *start = picture + strlen(picture);
  while (start > picture + 1 && (!G_IS_DIR_SEPARATOR(start[-1]) || folders-- > 0))
    start--;
  return start;
}

GPtrArray *fb_find_depth_files(const char *picture, const char *pattern) {
  g_autofree char *folder = g_path_get_dirname(picture);
  g_autofree char *stem = g_path_get_basename(picture);
  stem[length_of_stem(stem)] = '\0';
  g_autofree char *plain_stem = fb_pattern_escape(stem, FB_BRACKETS FB_WILDCARDS "~");
  g_autofree char *plain_pattern = fb_pattern_escape(pattern, FB_BRACKETS);
  g_autofree char *mark = fb_pattern_escape(FB_NAME_MARK, FB_BRACKETS);
  g_autoptr(GString) whole = g_string_new(plain_pattern);
  g_string_replace(whole, mark, plain_stem, 0);

  GPtrArray *files = fb_files_matching(folder, whole->str);
  unsigned own = 0;
  if (g_ptr_array_find_with_equal_func(files, picture, g_str_equal, &own))
    g_ptr_array_remove_index(files, own);
  return files;
}
