// SPDX-License-Identifier: GPL-3.0-or-later
#include "ui/looks.h"

#include "ui/aiming.h"
#include "ui/pairing.h"

// Depth of Field without a preset still varies by depth.
static bool apply_look(const FbModel *model, const FbPreset *preset, FbSettings *settings,
                       GError **error) {
  return preset ? fb_preset_use(settings, preset, error)
                : fb_look_apply(settings, model->document->as_lens ? "vary=depth" : "", error);
}

typedef enum { WANTED, OWN, OTHER, OUT_OF_PLACE } Rank;

// A group goes by its first preset.
static Rank rank_of(const FbModel *model, const GPtrArray *presets, const FbPreset *preset) {
  if (!preset->built_in)
    return OWN;
  FbPreset *const *first = (FbPreset **)presets->pdata;
  while (g_strcmp0((*first)->group, preset->group) != 0)
    first++;
  FbSettings settings = fb_settings_defaults(model->order.settings.filter);
  fb_preset_use(&settings, *first, NULL);
  if (model->document->as_lens && fb_depth_use(&settings) >= FB_USES_DISTANCES)
    return WANTED;
  const bool on_card =
      !model->document->as_lens && fb_pair_could_be_card(model->document, model->order.target);
  return (*first)->pane && !on_card ? OUT_OF_PLACE : OTHER;
}

static int by_rank(const void *a, const void *b, void *ranks) {
  return GPOINTER_TO_INT(g_hash_table_lookup(ranks, *(void *const *)a)) -
         GPOINTER_TO_INT(g_hash_table_lookup(ranks, *(void *const *)b));
}

GPtrArray *fb_looks_list(const FbModel *model, GError **error) {
  GPtrArray *presets = fb_presets_list(model->order.settings.filter, error);
  g_autoptr(GHashTable) ranks = g_hash_table_new(NULL, NULL);
  for (unsigned i = 0; i < presets->len; i++)
    g_hash_table_insert(ranks, presets->pdata[i],
                        GINT_TO_POINTER(rank_of(model, presets, presets->pdata[i])));
  g_ptr_array_sort_with_data(presets, by_rank, ranks); // which is stable
  return presets;
}

static bool keep_length(FbSettings *settings, const FbSettings *before, const FbKey *kept,
                        FbRuler ruler, GError **error) {
  if (fb_settings_given(settings, kept->name) || !fb_settings_given(before, kept->name))
    return true;
  const double value = fb_length_in(*fb_key_length(kept, before, 0), settings->units, ruler);
  g_autofree char *text = fb_format_number(fb_round_digits(value, 5));
  if (!fb_settings_set(settings, kept->name, text, error))
    return false;
  if (!fb_settings_named(before, kept->name))
    fb_aiming_release_look(settings);
  return true;
}

bool fb_looks_try(const FbModel *model, const FbPreset *preset, const FbKey *kept, FbOrder *order,
                  GError **error) {
  const FbOrder *now = &model->order;
  const FbSettings before = fb_aiming_is_by_hand(now) ? now->settings : fb_aiming_look(now);
  FbSettings settings = before;
  if (!apply_look(model, preset, &settings, error))
    return false;
  fb_aiming_release_look(&settings);
  if (preset && kept && !keep_length(&settings, &before, kept, model->ruler, error))
    return false;
  if (preset && preset->built_in)
    fb_pair_with_preset(model->document, now->target, preset->name, &settings);
  *order = fb_model_order_with(model, &settings);
  if (fb_order_lacks_depth(order)) {
    fb_settings_reset(&order->settings, fb_model_key(model, "depth-source"));
    fb_pair_layers(model->document, order);
  }
  fb_aiming_follow(order, now);
  fb_aiming_renew(order);
  return true;
}

char *fb_looks_spell(const FbModel *model, const FbPreset *preset) {
  FbSettings settings = fb_settings_defaults(model->order.settings.filter);
  return apply_look(model, preset, &settings, NULL) ? fb_look_format(&settings, model->ruler)
                                                    : NULL;
}
