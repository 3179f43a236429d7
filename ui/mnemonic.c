// SPDX-License-Identifier: GPL-3.0-or-later
#include "ui/mnemonic.h"

#include "ui/widgets.h"

#include <string.h>

enum { LETTERS = 26 };

typedef struct {
  GtkLabel *label;
  bool hidden, on_button;
  char choices[LETTERS + 1]; // in lower case, the best first
  char letter;               // 0 for none
} Claim;

typedef struct {
  Claim *owner;
  bool fixed;   // a translator chose it
  bool visited; // in the search for a free letter
} Letter;

static void add_choice(Claim *claim, char letter) {
  if (g_ascii_isalpha(letter) && !strchr(claim->choices, g_ascii_tolower(letter)))
    claim->choices[strlen(claim->choices)] = g_ascii_tolower(letter);
}

// The first letters of words come before the others.
static void add_choices(Claim *claim, const char *text) {
  for (const char *c = text; *c; c++)
    if (c == text || c[-1] == ' ')
      add_choice(claim, *c);
  for (const char *c = text; *c; c++)
    add_choice(claim, *c);
}

static bool is_within_a_group(GtkWidget *label) {
  GtkWidget *group = gtk_widget_get_ancestor(label, GTK_TYPE_EXPANDER);
  return group && label != gtk_expander_get_label_widget(GTK_EXPANDER(group));
}

static Claim claim_for(GtkWidget *label) {
  Claim claim = {GTK_LABEL(label), !gtk_widget_get_mapped(label),
                 gtk_widget_get_ancestor(label, GTK_TYPE_BUTTON) != NULL};
  add_choices(&claim, gtk_label_get_text(claim.label));
  if (*claim.choices)
    return claim;
  GtkWidget *control = gtk_label_get_mnemonic_widget(claim.label);
  add_choices(&claim, control ? gtk_widget_get_name(control) : "");
  add_choices(&claim, "abcdefghijklmnopqrstuvwxyz");
  return claim;
}

static bool give(Letter *letters, char letter, Claim *claim) {
  letters[letter - 'a'].owner = claim;
  claim->letter = letter;
  return true;
}

static bool take_free(Letter *letters, Claim *claim) {
  for (const char *c = claim->choices; *c; c++)
    if (!letters[*c - 'a'].owner && !letters[*c - 'a'].fixed)
      return give(letters, *c, claim);
  return false;
}

// Takes a letter whose owner can move to another.
// NOLINTNEXTLINE(misc-no-recursion): no letter is visited twice
static bool displace(Letter *letters, Claim *claim) {
  for (size_t i = strlen(claim->choices); i-- > 0;) {
    Letter *letter = &letters[claim->choices[i] - 'a'];
    if (letter->fixed || letter->visited)
      continue;
    letter->visited = true;
    if (take_free(letters, letter->owner) || displace(letters, letter->owner))
      return give(letters, claim->choices[i], claim);
  }
  return false;
}

static void serve(Letter *letters, Claim *claim) {
  for (int i = 0; i < LETTERS; i++)
    letters[i].visited = false;
  if (!take_free(letters, claim))
    displace(letters, claim);
}

static void mark(const Claim *claim) {
  if (!claim->letter)
    return;
  const char *text = gtk_label_get_text(claim->label);
  const char capital = g_ascii_toupper(claim->letter);
  const char *at = strpbrk(text, (char[]){claim->letter, capital, 0});
  g_autofree char *marked = at ? g_strdup_printf("%.*s_%s", (int)(at - text), text, at)
                               : g_strdup_printf("%s(_%c)", text, capital);
  gtk_label_set_text_with_mnemonic(claim->label, marked);
}

static int rank_of(const Claim *claim) {
  return 2 * claim->on_button + claim->hidden;
}

static int by_rank(const void *a, const void *b) {
  return rank_of(a) - rank_of(b);
}

// Of Claim, in the order that they pick. The letters that labels have already become fixed.
static GArray *claims_in(GtkWidget *window, Letter *letters) {
  g_autoptr(GPtrArray) tree = fb_widget_tree(window);
  GArray *claims = g_array_new(FALSE, FALSE, sizeof(Claim));
  for (unsigned i = 0; i < tree->len; i++) {
    if (!GTK_IS_LABEL(tree->pdata[i]) || !gtk_label_get_use_underline(tree->pdata[i]))
      continue;
    const unsigned key = gtk_label_get_mnemonic_keyval(tree->pdata[i]);
    if (key == GDK_KEY_VoidSymbol && !is_within_a_group(tree->pdata[i]))
      g_array_append_vals(claims, (Claim[]){claim_for(tree->pdata[i])}, 1);
    else if (key >= GDK_KEY_a && key <= GDK_KEY_z)
      letters[key - GDK_KEY_a].fixed = true;
  }
  g_array_sort(claims, by_rank);
  return claims;
}

void fb_mnemonics_deal(GtkWidget *window) {
  Letter letters[LETTERS] = {0};
  g_autoptr(GArray) claims = claims_in(window, letters);
  for (unsigned i = 0; i < claims->len; i++)
    serve(letters, &g_array_index(claims, Claim, i));
  for (unsigned i = 0; i < claims->len; i++)
    mark(&g_array_index(claims, Claim, i));
}
