// SPDX-License-Identifier: GPL-3.0-or-later
// A filter is a chain of stages. Each fills tiles of working pixels from the stage before it, and
// knows neither its filter nor its host. A pixel's value never depends on the tile it falls in.
#pragma once

#include "core/base/parallel.h"
#include "core/stages/tile.h"

typedef struct FbStage FbStage;

typedef struct {
  // Runs on many threads at once, and takes memory only from `scratch`.
  void (*fill)(const FbStage *stage, FbScratch *scratch, const FbTile *tile);
  // What it reads of its input to fill `rect`. NULL: the same rectangle.
  FbRect (*needs)(const FbStage *stage, FbRect rect);
  // Runs on one thread, before tiles within `rect` are filled. NULL: prepares the inputs.
  bool (*prepare)(FbStage *stage, FbRect rect, GCancellable *cancellable, GError **error);
  // Frees what the stage holds besides its inputs. May be NULL.
  void (*clear)(FbStage *stage);
} FbStageClass;

// The first member of every stage.
struct FbStage {
  const FbStageClass *class;
  FbStage *input;  // owned; NULL at the start of a chain
  FbStage *second; // owned; another chain, of which the stage reads the pixels that it fills
  // What the chain up to here works best in; at first, the input's.
  FbSize tile_size;
  int band;  // the rows to prepare at a time, if more than a tile's
  int strip; // the most columns to prepare at a time, in whole host tiles; 0 for any number
  int other_owners;
};

void *fb_stage_alloc(size_t size, const FbStageClass *class, FbStage *input);
#define fb_stage_new(Type, class, input) ((Type *)fb_stage_alloc(sizeof(Type), class, input))

// For a stage with two inputs. If either is NULL, it frees the other and returns NULL.
void *fb_stage_alloc_joining(size_t size, const FbStageClass *class, FbStage *input,
                             FbStage *second);
#define fb_stage_join(Type, class, input, second) \
  ((Type *)fb_stage_alloc_joining(sizeof(Type), class, input, second))

// Gives the stage one more owner, so that two chains can read it.
FbStage *fb_stage_share(FbStage *stage);

// Frees the whole chain, down to a stage that has another owner.
void fb_stage_free(FbStage *stage);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FbStage, fb_stage_free)

void fb_stage_fill(const FbStage *stage, FbScratch *scratch, const FbTile *tile);
bool fb_stage_prepare(FbStage *stage, FbRect rect, GCancellable *cancellable, GError **error);

// What the starts of the chain are asked for when `rect` is filled.
FbRect fb_stage_reads(const FbStage *stage, FbRect rect);
