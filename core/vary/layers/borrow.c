// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/vary/layers/borrow.h"

typedef struct {
  FbStage stage;
  FbStage *chain;
} Borrow;

static void borrow_fill(const FbStage *stage, FbScratch *scratch, const FbTile *tile) {
  fb_stage_fill(((const Borrow *)stage)->chain, scratch, tile);
}

static bool borrow_prepare(FbStage *stage, FbRect rect, GCancellable *cancellable, GError **error) {
  return fb_stage_prepare(((Borrow *)stage)->chain, rect, cancellable, error);
}

FbStage *fb_borrow_stage(FbStage *chain) {
  static const FbStageClass class = {.fill = borrow_fill, .prepare = borrow_prepare};
  Borrow *self = fb_stage_new(Borrow, &class, NULL);
  self->chain = chain;
  return &self->stage;
}
