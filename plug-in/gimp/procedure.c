// SPDX-License-Identifier: GPL-3.0-or-later
#include "plug-in/gimp/procedure.h"

#include "core/render.h"

const FbMenuEntry *fb_menu_entries(void) {
  static GArray *entries;
  if (entries)
    return (const FbMenuEntry *)entries->data;
  entries = g_array_new(TRUE, TRUE, sizeof(FbMenuEntry));
  for (const FbFilter *const *filter = fb_filters; *filter; filter++) {
    const FbMenuEntry plain = {(*filter)->name, *filter, (*filter)->title, (*filter)->blurb,
                               (*filter)->menu_label};
    g_array_append_val(entries, plain);
  }
  const FbMenuEntry lens = {
      .name = FB_LENS_NAME,
      .filter = fb_lens_filter,
      .title = N_("Depth of Field"),
      .blurb = N_("Keeps the subject sharp, and blurs the rest of a photo as a lens would."),
      .menu_label = N_("_Depth of Field..."),
      .preset = FB_LENS_PRESET,
      .scripted = FB_LENS_SCRIPTED,
      .as_lens = true,
  };
  return (const FbMenuEntry *)g_array_append_val(entries, lens)->data;
}

char *fb_procedure_name(const FbMenuEntry *entry) {
  return g_strconcat("plug-in-", entry->name, NULL);
}

const FbMenuEntry *fb_procedure_entry(const char *name) {
  for (const FbMenuEntry *entry = fb_menu_entries(); entry->name; entry++)
    if (g_str_has_suffix(name, entry->name))
      return entry;
  return NULL;
}

char *fb_procedure_help(const FbMenuEntry *entry) {
  g_autofree char *help = fb_filter_help(entry->filter);
  if (!entry->preset)
    return g_steal_pointer(&help);
  // Translators: the name of a filter, a preset, more settings, and that filter's own help.
  return g_strdup_printf(_("This is %s, with “preset=%s %s” in front of the settings.\n\n%s"),
                         _(entry->filter->title), entry->preset, entry->scripted, help);
}

char *fb_menu_path(const FbFilter *filter) {
  return g_strconcat("<Image>/Filters/", filter->menu, NULL);
}

bool fb_call_parse(FbCall *call, const FbArguments *arguments, GError **error) {
  const FbMenuEntry *entry = fb_procedure_entry(arguments->procedure);
  *call = (FbCall){arguments->image, arguments->drawable, arguments->depth,
                   fb_settings_defaults(entry->filter), .title = entry->title};
  const bool scripted = arguments->mode == GIMP_RUN_NONINTERACTIVE;
  // With no words to read in other units, the dialog may as well show the preset's.
  if (!scripted && !fb_arguments_fill_dialog(arguments))
    return !entry->preset || fb_preset_apply(&call->settings, entry->preset, error);
  g_autofree char *preset = entry->preset ? g_strconcat("preset=", entry->preset, NULL) : NULL;
  return fb_settings_parse(&call->settings, preset, error) &&
         fb_settings_parse(&call->settings, scripted ? entry->scripted : NULL, error) &&
         fb_settings_parse(&call->settings, arguments->settings, error);
}

GimpPDBStatusType fb_procedure_status(const GError *error) {
  if (!error)
    return GIMP_PDB_SUCCESS;
  if (g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    return GIMP_PDB_CANCEL;
  return g_error_matches(error, FB_ERROR, FB_ERROR_SETTING) ? GIMP_PDB_CALLING_ERROR
                                                            : GIMP_PDB_EXECUTION_ERROR;
}
