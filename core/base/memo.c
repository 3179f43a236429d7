// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/base/memo.h"

typedef struct {
  char *key;
  void *piece;
  GDestroyNotify unref;
} Entry;

struct FbMemo {
  GHashTable *slots;
};

static void entry_free(void *data) {
  Entry *entry = data;
  entry->unref(entry->piece);
  g_free(entry->key);
  g_free(entry);
}

FbMemo *fb_memo_new(void) {
  FbMemo *memo = g_new(FbMemo, 1);
  memo->slots = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, entry_free);
  return memo;
}

void fb_memo_free(FbMemo *memo) {
  if (memo)
    g_hash_table_unref(memo->slots);
  g_free(memo);
}

void *fb_memo_find(FbMemo *memo, const char *slot, const char *key) {
  if (!memo)
    return NULL;
  const Entry *entry = g_hash_table_lookup(memo->slots, slot);
  if (entry && g_str_equal(entry->key, key))
    return g_atomic_rc_box_acquire(entry->piece);
  g_hash_table_remove(memo->slots, slot);
  return NULL;
}

void fb_memo_keep(FbMemo *memo, const char *slot, const char *key, void *piece,
                  GDestroyNotify unref) {
  if (!memo)
    return;
  Entry *entry = g_new(Entry, 1);
  *entry = (Entry){g_strdup(key), g_atomic_rc_box_acquire(piece), unref};
  g_hash_table_insert(memo->slots, g_strdup(slot), entry);
}
