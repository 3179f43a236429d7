// SPDX-License-Identifier: GPL-3.0-or-later
// The shell's patterns for file names: *, ?, [a-z], [!a-z], {a,b} and a leading ~/. On Windows a
// backslash separates folders, and letter case does not count. Elsewhere it makes the next
// character plain.
#pragma once

#include <glib.h>

#define FB_WILDCARDS "*?"
#ifdef G_OS_WIN32
#define FB_BRACKETS "[{}"
#else
#define FB_BRACKETS "[{}\\"
#endif

// A pattern in which the `special` characters of `text` stand for themselves.
char *fb_pattern_escape(const char *text, const char *special);

// Absolute paths of files, not folders, each once and in the same order in every locale. A relative
// pattern starts from `folder`.
GPtrArray *fb_files_matching(const char *folder, const char *pattern);
