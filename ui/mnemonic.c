// SPDX-License-Identifier: GPL-3.0-or-later
#include "ui/mnemonic.h"

#include <string.h>

// What sharing a letter costs. A button that shares its letter only takes the focus.
enum { FOLDED_COST = 1, SHOWN_COST = 30, BUTTON_COST = 1000 };

typedef struct {
  int costs[26];
  bool folded;
} Letters;

static Letters *letters_of(FbModel *model) {
  static const char field[] = "fb-mnemonics";
  if (!g_object_get_data(G_OBJECT(model), field))
    g_object_set_data_full(G_OBJECT(model), field, g_new0(Letters, 1), g_free);
  return g_object_get_data(G_OBJECT(model), field);
}

static int *cost_of(FbModel *model, char letter) {
  return &letters_of(model)->costs[g_ascii_tolower(letter) - 'a'];
}

void fb_mnemonic_set_folded(FbModel *model, bool folded) {
  letters_of(model)->folded = folded;
}

static const char *take_letter(FbModel *model, const char *text) {
  const char *best = NULL;
  for (const char *c = text; *c; c++)
    if (g_ascii_isalpha(*c) && (!best || *cost_of(model, *c) < *cost_of(model, *best)))
      best = c;
  if (best)
    *cost_of(model, *best) += letters_of(model)->folded ? FOLDED_COST : SHOWN_COST;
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
  if (mark && g_ascii_isalpha(mark[1]))
    *cost_of(model, mark[1]) += BUTTON_COST;
  return marked;
}
