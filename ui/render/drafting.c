// SPDX-License-Identifier: GPL-3.0-or-later
#include "ui/render/drafting.h"

// Each change of coarseness reduces the whole picture again, so there are few of them.
enum { FINEST = 2, COARSEST = 8 };

// What is left of a thirtieth of a second after the screen's share, for which drafts need more.
static const int64_t exact_budget = 20 * G_TIME_SPAN_MILLISECOND,
                     draft_budget = 16 * G_TIME_SPAN_MILLISECOND;

static void start_over(FbDrafting *self, FbSize view) {
  *self = (FbDrafting){.coarseness = FINEST, .view = view};
}

static int64_t cost_at(const FbFrame *frame, int coarseness) {
  return frame->cost * frame->coarseness * frame->coarseness / coarseness / coarseness;
}

void fb_drafting_learn(FbDrafting *self, const FbFrame *frame) {
  const FbSize view = frame->request.size;
  const bool wanted = fb_frame_is_draft(frame) || (frame->cost > exact_budget && !frame->error);
  if (!wanted || !fb_rect_equal(fb_rect_of_size(view), fb_rect_of_size(self->view)))
    start_over(self, view);
  self->wanted = wanted;
  self->tried |= frame->coarseness == self->coarseness;
  while (self->coarseness < COARSEST && cost_at(frame, self->coarseness) > draft_budget) {
    self->coarseness *= 2;
    self->tried = false;
  }
}

void fb_drafting_insist(FbDrafting *self) {
  self->wanted = true;
  self->coarseness = MAX(self->coarseness, FINEST);
}
