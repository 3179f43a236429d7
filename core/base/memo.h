// SPDX-License-Identifier: GPL-3.0-or-later
// Keeps whole-picture pieces between renders, so that a slider rebuilds only what depends on it.
// One thread at a time may use a memo. Every function takes NULL as a memo that keeps nothing.
#pragma once

#include <glib.h>

typedef struct FbMemo FbMemo;

FbMemo *fb_memo_new(void);
// Also finds the pieces of `base`, which must outlive it, but never changes that.
FbMemo *fb_memo_new_over(const FbMemo *base);
void fb_memo_free(FbMemo *memo);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FbMemo, fb_memo_free)

// A slot holds one piece, and `key` spells out all that it was made from. Pieces are
// g_atomic_rc_box allocations: this returns a new reference, or NULL, having emptied the slot.
void *fb_memo_find(FbMemo *memo, const char *slot, const char *key);

// Takes a reference of its own, and later drops it with `unref`.
void fb_memo_keep(FbMemo *memo, const char *slot, const char *key, void *piece,
                  GDestroyNotify unref);
