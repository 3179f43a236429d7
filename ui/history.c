// SPDX-License-Identifier: GPL-3.0-or-later
#include "ui/history.h"

#include "ui/aiming.h"

enum { MOST_STEPS = 500 }; // an order is 7 kB

void fb_history_clear(FbHistory *self) {
  g_queue_clear_full(&self->past, g_free);
  g_queue_clear_full(&self->future, g_free);
}

// Which frame of an animation is shown has no key, so playing one makes no steps.
static bool is_same_order(const FbOrder *a, const FbOrder *b) {
  const FbRuler any = {1, 1};
  g_autofree char *first = fb_settings_format(&a->settings, any);
  g_autofree char *second = fb_settings_format(&b->settings, any);
  return a->target == b->target && a->depth == b->depth &&
         fb_aiming_is_due(a) == fb_aiming_is_due(b) && a->aiming.click.x == b->aiming.click.x &&
         a->aiming.click.y == b->aiming.click.y && g_str_equal(first, second);
}

bool fb_history_record(FbHistory *self, const FbOrder *before, const FbOrder *after) {
  if (is_same_order(before, after))
    return false;
  g_queue_clear_full(&self->future, g_free);
  g_queue_push_head(&self->past, g_memdup2(before, sizeof *before));
  if (self->past.length > MOST_STEPS)
    g_free(g_queue_pop_tail(&self->past));
  return true;
}

static bool travel(GQueue *from, GQueue *to, FbOrder *order) {
  g_autofree FbOrder *next = g_queue_pop_head(from);
  if (!next)
    return false;
  g_queue_push_head(to, g_memdup2(order, sizeof *order));
  *order = *next;
  return true;
}

bool fb_history_undo(FbHistory *self, FbOrder *order) {
  return travel(&self->past, &self->future, order);
}

bool fb_history_redo(FbHistory *self, FbOrder *order) {
  return travel(&self->future, &self->past, order);
}
