// SPDX-License-Identifier: GPL-3.0-or-later
// A stack of working memory for one thread. It outlives each job, so that its pages stay warm.
#pragma once

#include "core/base/error.h"

typedef struct FbScratch FbScratch;
typedef void (*FbScratchFunc)(FbScratch *scratch, void *data);

// Calls `func` with this thread's stack. If memory runs out, `func` is abandoned on the spot and
// false is returned, so it must hold nothing else that needs releasing.
bool fb_with_scratch(FbScratchFunc func, void *data, GError **error);

// Never NULL; aligned and with slack, as from fb_alloc().
void *fb_scratch_alloc(FbScratch *scratch, size_t bytes);
#define fb_scratch_new(scratch, Type, count) \
  ((Type *)fb_scratch_alloc(scratch, sizeof(Type) * (size_t)(count)))

// Releasing a mark gives back all that was taken since it was made.
unsigned fb_scratch_mark(const FbScratch *scratch);
void fb_scratch_release(FbScratch *scratch, unsigned mark);
