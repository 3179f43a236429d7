// SPDX-License-Identifier: GPL-3.0-or-later
#include "ui/render/drafting.h"

// Each change of coarseness reduces the whole picture again, so there are few of them.
enum { FINEST = 2, COARSEST = 8 };

// What is left of a thirtieth of a second after the screen's share.
static const int64_t budget = 20 * G_TIME_SPAN_MILLISECOND;

static void start_over(FbDrafting *self, FbSize view) {
  *self = (FbDrafting){.coarseness = FINEST, .view = view};
}

void fb_drafting_learn(FbDrafting *self, const FbFrame *frame) {
  const FbSize view = frame->request.size;
  const bool slow = frame->cost > budget && !frame->error;
  const bool wanted = slow || fb_frame_is_draft(frame);
  if (!wanted || !fb_rect_equal(fb_rect_of_size(view), fb_rect_of_size(self->view)))
    start_over(self, view);
  self->wanted = wanted;
  if (frame->coarseness != self->coarseness)
    return;
  self->tried = !slow || self->coarseness == COARSEST;
  if (!self->tried)
    self->coarseness *= 2;
}

void fb_drafting_insist(FbDrafting *self) {
  self->wanted = true;
  self->coarseness = MAX(self->coarseness, FINEST);
}
