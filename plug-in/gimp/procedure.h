// SPDX-License-Identifier: GPL-3.0-or-later
// The filters' procedures, apart from how a version of GIMP registers them and passes arguments.
#pragma once

#include "plug-in/apply/apply.h"
#include "plug-in/gimp/version.h"

#define FB_AUTHORS "The Frostbloom developers"
#define FB_COPYRIGHT "GPL-3.0-or-later"
#define FB_DATE "2027"
#define FB_IMAGE_TYPES "RGB*, GRAY*"

typedef struct {
  const char *procedure;
  GimpRunMode mode;
  FbImageId image;
  FbItemId drawable, depth;
  const char *settings;
} FbArguments;

// Do they take the place of the last values?
static inline bool fb_arguments_fill_dialog(const FbArguments *arguments) {
  return arguments->mode == GIMP_RUN_INTERACTIVE && arguments->settings && *arguments->settings;
}

// A procedure in the Filters menu. One filter may have several, each with defaults of its own.
typedef struct {
  const char *name; // as in plug-in-NAME
  const FbFilter *filter;
  const char *title, *blurb, *menu_label; // to be translated
  const char *preset;                     // that it starts from, or NULL
  const char *scripted;                   // and words for what the dialog would find out by itself
  bool as_lens;                           // see FbDocument
} FbMenuEntry;

// Ends with an empty one.
const FbMenuEntry *fb_menu_entries(void);

char *fb_procedure_name(const FbMenuEntry *entry);
// NULL if the procedure is not a filter's.
const FbMenuEntry *fb_procedure_entry(const char *name);
char *fb_procedure_help(const FbMenuEntry *entry);

// Neither is translated: GIMP does that.
char *fb_menu_path(const FbFilter *filter);

bool fb_call_parse(FbCall *call, const FbArguments *arguments, GError **error);

// `error` is NULL for success.
GimpPDBStatusType fb_procedure_status(const GError *error);
