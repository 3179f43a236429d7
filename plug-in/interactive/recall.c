// SPDX-License-Identifier: GPL-3.0-or-later
#include "plug-in/interactive/recall.h"

#include "core/render.h"
#include "plug-in/interactive/host-dialog.h"
#include "ui/aiming.h"
#include "ui/pairing.h"

// The target, its depth and the settings. Then the keys that were fitted, the settings beneath
// them, and the click if there was one.
#define ORDER_TYPE "(iisssbii)"

// Each entry of the menu has last values of its own, and the core files them by a filter's name.
static FbFilter namesake(const FbDocument *document, const FbFilter *filter) {
  FbFilter named = *filter;
  named.name = document->as_lens ? FB_LENS_NAME : filter->name;
  return named;
}

static char *key_of(const FbDocument *document, const FbOrder *order) {
  return g_strconcat("frostbloom-last-", namesake(document, order->settings.filter).name, NULL);
}

// What the dialog last applied since GIMP started, on any image.
static bool recall_last(const FbDocument *document, const FbFilter *filter, FbOrder *last) {
  const FbSettings defaults = fb_settings_defaults(filter);
  *last = (FbOrder){defaults, .aiming.beneath = defaults};
  g_autofree char *key = key_of(document, last);
  g_autofree char *text = fb_host_recall(key);
  g_autoptr(GVariant) stored =
      text ? g_variant_parse(G_VARIANT_TYPE(ORDER_TYPE), text, NULL, NULL, NULL) : NULL;
  if (!stored)
    return false;
  FbAiming *aiming = &last->aiming;
  g_autofree char *words = NULL;
  g_autofree char *beneath = NULL;
  g_autofree char *fitted = NULL;
  gboolean clicked = FALSE;
  g_variant_get(stored, ORDER_TYPE, &last->target, &last->depth, &words, &fitted, &beneath,
                &clicked, &aiming->click.x, &aiming->click.y);
  aiming->clicked = clicked;
  g_auto(GStrv) names = g_strsplit(fitted, " ", -1);
  FB_FOR_EACH_KEY (fit, filter) {
    aiming->fitted.has[fb_filter_key_index(filter, fit)] =
        g_strv_contains((const char *const *)names, fit->name);
  }
  return fb_settings_parse(&last->settings, words, NULL) &&
         fb_settings_parse(&aiming->beneath, beneath, NULL);
}

static bool recall_on_same_image(FbDocument *document, FbOrder *order) {
  FbOrder last;
  if (!recall_last(document, order->settings.filter, &last))
    return false;
  const FbLayer *target = fb_document_layer(document, last.target);
  if (!target || target->image != fb_document_layer(document, order->target)->image ||
      (last.depth != FB_NO_LAYER && !fb_document_layer(document, last.depth)))
    return false;
  // The depth layer is still the active one after the photo beneath it was filtered.
  if (order->target != last.depth && order->target != last.target) {
    last.target = order->target;
    // The photo's own depth, and a fit to it, say nothing of another layer.
    if (fb_order_uses_photo(&last)) {
      fb_settings_reset(&last.settings, fb_filter_find_key(last.settings.filter, "depth-source"));
      fb_aiming_start(&last, NULL);
    }
    fb_pair_layers(document, &last);
  }
  *order = last;
  return true;
}

bool fb_recall_order(FbDocument *document, FbOrder *order, GError **error) {
  FbSettings stored = order->settings;
  const FbFilter named = namesake(document, stored.filter);
  stored.filter = &named;
  const bool whole = fb_last_values_load(&stored, error);
  stored.filter = order->settings.filter;
  fb_aiming_release_look(&stored);
  if (order->depth != FB_NO_LAYER || !recall_on_same_image(document, order)) {
    order->settings = stored;
    fb_pair_layers(document, order);
  }
  // The last call's card says nothing of a photo, which must not be made see-through.
  if (fb_frosts_below(&order->settings) && !fb_pair_could_be_card(document, order->target))
    fb_settings_reset(&order->settings, fb_filter_find_key(order->settings.filter, "source"));
  return whole;
}

// A picture that was left flat stays so. One that had its own depth fails if the next has none.
static void repeat_source(const FbDocument *document, FbOrder *order, const FbOrder *last) {
  FbSettings *settings = &order->settings;
  if (!fb_order_has_depth(last))
    fb_settings_reset(settings, fb_filter_find_key(settings->filter, "depth-source"));
  if (!fb_order_uses_photo(last) || !fb_pair_is_photo(document, order))
    return;
  settings->depth.origin = last->settings.depth.origin;
  settings->depth.model = last->settings.depth.model;
}

bool fb_recall_to_repeat(FbDocument *document, FbOrder *order, GError **error) {
  FbOrder last;
  if (!fb_recall_order(document, order, error))
    return false;
  if (recall_last(document, order->settings.filter, &last))
    repeat_source(document, order, &last);
  fb_aiming_begin(order);
  if (order->aiming.due)
    fb_settings_set(&order->settings, "aim", "subject", NULL);
  return true;
}

bool fb_remember_order(const FbDocument *document, const FbOrder *order, FbRuler ruler,
                       GError **error) {
  g_autofree char *key = key_of(document, order);
  g_autofree char *words = fb_settings_format(&order->settings, ruler);
  const FbAiming *aiming = &order->aiming;
  g_autoptr(GString) fitted = g_string_new(NULL);
  FB_FOR_EACH_KEY (fit, order->settings.filter) {
    if (fb_aiming_has_fitted(order, fit))
      g_string_append_printf(fitted, "%s ", fit->name);
  }
  g_autofree char *beneath =
      fitted->len ? fb_settings_format(&aiming->beneath, ruler) : g_strdup("");
  g_autoptr(GVariant) stored = g_variant_ref_sink(
      g_variant_new(ORDER_TYPE, order->target, order->depth, words, fitted->str, beneath,
                    (gboolean)aiming->clicked, aiming->click.x, aiming->click.y));
  g_autofree char *text = g_variant_print(stored, FALSE);
  fb_host_remember(key, text);
  FbSettings look = fb_aiming_look(order);
  const FbFilter named = namesake(document, look.filter);
  look.filter = &named;
  return fb_last_values_save(&look, ruler, error);
}
