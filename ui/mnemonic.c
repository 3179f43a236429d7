// SPDX-License-Identifier: GPL-3.0-or-later
#include "ui/mnemonic.h"

#include <string.h>

// How often each letter has been taken.
static int *uses_of(FbModel *model, char letter) {
  static const char field[] = "fb-mnemonics";
  if (!g_object_get_data(G_OBJECT(model), field))
    g_object_set_data_full(G_OBJECT(model), field, g_new0(int, 26), g_free);
  return (int *)g_object_get_data(G_OBJECT(model), field) + (g_ascii_tolower(letter) - 'a');
}

static const char *take_letter(FbModel *model, const char *text) {
  const char *best = NULL;
  for (const char *c = text; *c; c++)
    if (g_ascii_isalpha(*c) && (!best || *uses_of(model, *c) < *uses_of(model, *best)))
      best = c;
  if (best)
    ++*uses_of(model, *best);
  return best;
}

char *fb_mnemonic_for(FbModel *model, const char *label, const char *name) {
  const char *letter = take_letter(model, label);
  if (letter)
    return g_strdup_printf("%.*s_%s", (int)(letter - label), label, letter);
  g_autofree char *letters = g_strconcat(name, "abcdefghijklmnopqrstuvwxyz", NULL);
  return g_strdup_printf("%s(_%c)", label, g_ascii_toupper(*take_letter(model, letters)));
}

const char *fb_mnemonic_reserve(FbModel *model, const char *marked) {
  const char *mark = strchr(marked, '_');
  // Far more than a row's, because a button that shares its letter no longer acts on it.
  if (mark && g_ascii_isalpha(mark[1]))
    *uses_of(model, mark[1]) += 100;
  return marked;
}
