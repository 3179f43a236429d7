// SPDX-License-Identifier: GPL-3.0-or-later
// Labels come from the tables of keys and from translators, so their mnemonics are dealt out here.
#pragma once

#include <gtk/gtk.h>

// Marks a letter in each label of a mapped window that uses underlines and has none yet. Those in
// sight get letters of their own as far as that is possible, and the rest share; buttons get only
// what is left. A label without Latin letters gets one after it, as is usual in Chinese.
void fb_mnemonics_deal(GtkWidget *window);
