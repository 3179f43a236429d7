// SPDX-License-Identifier: GPL-3.0-or-later
// Labels come from the tables of keys and from translators, so their mnemonics are dealt out here.
#pragma once

#include <gtk/gtk.h>

// Marks a letter in the labels of a mapped window that use underlines and have none yet, by
// bipartite matching, so that no two have the same one. There are more controls than letters, so
// the rows of a folding group go by its title's letter, and buttons get what is left. A label
// without Latin letters gets one after it, as is usual in Chinese.
void fb_mnemonics_deal(GtkWidget *window);
