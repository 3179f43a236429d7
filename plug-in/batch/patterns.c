// SPDX-License-Identifier: GPL-3.0-or-later
// Braces are expanded first. Then each part of the pattern, between two separators, becomes a
// regular expression, which is tried on the names in the folders that the parts before it found.
#include "plug-in/batch/patterns.h"

#include <stdbool.h>
#include <string.h>

#ifdef G_OS_WIN32
static const GRegexCompileFlags letter_case = G_REGEX_CASELESS;
#else
static const GRegexCompileFlags letter_case = G_REGEX_DEFAULT;
#endif

char *fb_pattern_escape(const char *text, const char *special) {
  GString *result = g_string_new(NULL);
  for (const char *c = text; *c; c++)
    g_string_append_printf(result, strchr(special, *c) ? "[%c]" : "%c", *c);
  return g_string_free(result, FALSE);
}

static bool is_escape(const char *c) {
  return c[0] == '\\' && !G_IS_DIR_SEPARATOR('\\') && c[1];
}

// Just past the token at `c`: a set in brackets, an escaped character, or one byte.
static const char *token_end(const char *c) {
  if (c[0] == '[' && c[1]) {
    const char *first = c + 1 + (c[1] == '!' || c[1] == '^'); // which may be a plain ]
    const char *close = *first ? strpbrk(first + 1, "]/") : NULL;
    if (close && *close == ']')
      return close + 1;
  }
  return c + 1 + is_escape(c);
}

// Translates the first part of `*pattern`, and moves that past it. Returns NULL if it has no
// wildcard, and `plain` is then the one name that it stands for.
static GRegex *take_part(const char **pattern, GString *plain) {
  g_autoptr(GString) expression = g_string_new(**pattern == '.' ? "" : "(?!\\.)"); // hidden files
  bool wild = false;
  const char *c = *pattern;
  for (const char *end; *c && !G_IS_DIR_SEPARATOR(*c); c = end) {
    end = token_end(c);
    if (*c == '*' || *c == '?') {
      g_string_append(expression, *c == '*' ? ".*" : ".");
      wild = true;
    } else if (end - c > 3) {
      g_string_append_c(expression, '[');
      for (const char *member = c + 1; member < end - 1; member++)
        g_string_append_printf(expression, strchr("\\[]", *member) ? "\\%c" : "%c",
                               member == c + 1 && *member == '!' ? '^' : *member);
      g_string_append_c(expression, ']');
      wild = true;
    } else {
      const char byte = c[end - c > 1]; // of "a", "\a" or "[a]"
      g_string_append_printf(expression, g_ascii_ispunct(byte) ? "\\%c" : "%c", byte);
      g_string_append_c(plain, byte);
    }
  }
  *pattern = c;
  if (!wild)
    return NULL;
  g_autofree char *valid = g_utf8_make_valid(g_string_append(expression, "\\z")->str, -1);
  GRegex *regex = g_regex_new(valid, letter_case | G_REGEX_ANCHORED | G_REGEX_DOTALL, 0, NULL);
  return regex ? regex : g_regex_new("(?!)", 0, 0, NULL); // a range such as [z-a] has nothing in it
}

// NOLINTNEXTLINE(misc-no-recursion): once for each part of the pattern
static void add_matches(GPtrArray *files, const char *path, const char *pattern) {
  if (!*pattern) {
    if (!g_file_test(path, G_FILE_TEST_IS_DIR) &&
        g_file_test(path, G_FILE_TEST_EXISTS | G_FILE_TEST_IS_SYMLINK))
      g_ptr_array_add(files, g_canonicalize_filename(path, NULL));
    return;
  }
  while (G_IS_DIR_SEPARATOR(*pattern))
    pattern++;
  g_autoptr(GString) plain = g_string_new(NULL);
  g_autoptr(GRegex) regex = take_part(&pattern, plain);
  if (!regex) {
    g_autofree char *next = g_build_filename(path, plain->len ? plain->str : ".", NULL);
    add_matches(files, next, pattern);
    return;
  }
  g_autoptr(GDir) listing = g_dir_open(path, 0, NULL);
  for (const char *name; listing && (name = g_dir_read_name(listing));) {
    g_autofree char *valid = g_utf8_make_valid(name, -1);
    g_autofree char *next = g_build_filename(path, name, NULL);
    if (g_regex_match(regex, valid, 0, NULL))
      add_matches(files, next, pattern);
  }
}

// NOLINTNEXTLINE(misc-no-recursion): once for each pair of braces, from the innermost
static void add_alternatives(GPtrArray *files, const char *folder, const char *pattern) {
  const char *open = NULL, *close = pattern;
  for (; *close && !(open && *close == '}'); close = token_end(close))
    if (*close == '{')
      open = close;
  if (open && *close) {
    for (const char *start = open + 1, *end = start; start <= close; start = ++end) {
      while (end < close && *end != ',')
        end = token_end(end);
      g_autofree char *choice = g_strdup_printf("%.*s%.*s%s", (int)(open - pattern), pattern,
                                                (int)(end - start), start, close + 1);
      add_alternatives(files, folder, choice);
    }
  } else if (pattern[0] == '~' && G_IS_DIR_SEPARATOR(pattern[1])) {
    add_matches(files, g_get_home_dir(), pattern + 1);
  } else {
    const char *below = g_path_skip_root(pattern);
    g_autofree char *root = below ? g_strndup(pattern, (size_t)(below - pattern)) : NULL;
    add_matches(files, root ? root : folder, below ? below : pattern);
  }
}

static int by_bytes(const void *a, const void *b) {
  return strcmp(*(char *const *)a, *(char *const *)b);
}

GPtrArray *fb_files_matching(const char *folder, const char *pattern) {
  GPtrArray *files = g_ptr_array_new_with_free_func(g_free);
  add_alternatives(files, folder, pattern);
  g_ptr_array_sort(files, by_bytes);
  for (unsigned i = files->len; i > 1; i--)
    if (g_str_equal(files->pdata[i - 1], files->pdata[i - 2]))
      g_ptr_array_remove_index(files, i - 1);
  return files;
}
