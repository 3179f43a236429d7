// SPDX-License-Identifier: GPL-3.0-or-later
#include "plug-in/apply/apply.h"

#include "plug-in/apply/gather.h"
#include "plug-in/apply/output.h"
#include "plug-in/apply/pane/pane.h"

const FbFilter *fb_filter_with_key(const char *name) {
  const FbFilter *const *filter = fb_filters;
  while (*filter && !fb_filter_find_key(*filter, name))
    filter++;
  return *filter;
}

static bool open_and_check(FbSources *sources, const FbCall *call, GError **error) {
  const FbSettings *settings = &call->settings;
  return fb_sources_open(sources, call, error) &&
         fb_settings_check(settings, sources->layer.size,
                           fb_has_depth(settings, sources->depth.id != FB_NO_ID), error) &&
         fb_output_check(settings, &sources->layer, error);
}

bool fb_call_check(const FbCall *call, GError **error) {
  FbSources sources;
  return open_and_check(&sources, call, error);
}

FbItemId fb_call_apply(const FbCall *call, GError **error) {
  const FbSettings *settings = &call->settings;
  FbSources sources;
  const FbDrawable *layer = &sources.layer;
  if (!open_and_check(&sources, call, error))
    return FB_NO_ID;
  const FbRect area = fb_output_area(settings, layer);
  // As with GIMP's own filters, a selection that misses the layer leaves nothing to do.
  if (fb_rect_is_empty(area) && settings->output == FB_OUTPUT_REPLACE)
    return layer->id;

  g_auto(FbInputs) inputs = {0};
  if (!fb_sources_read(&sources, call, area, &inputs, error))
    return FB_NO_ID;
  // Only now does GIMP offer its Cancel button: reading what is below a card takes a hidden image.
  // An animation begins its progress later still.
  if (!fb_settings_animate(settings))
    fb_host_progress_begin(fb_call_title(call));
  g_autoptr(FbMemo) memo = fb_memo_new();
  const FbJob job = {
      .settings = settings,
      .inputs = &inputs,
      .view = {layer->size, layer->size},
      .memo = memo,
      .cancellable = call->cancellable,
      .unattended = !call->previewed,
  };
  if (fb_frosts_below(settings))
    return fb_pane_write(&job, &sources.card, call, error);
  return fb_output_write(&job, layer, call, error);
}
