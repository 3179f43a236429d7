// SPDX-License-Identifier: GPL-3.0-or-later
// The filters' procedures, apart from how a version of GIMP registers them and passes arguments.
#pragma once

#include "plug-in/common/apply.h"
#include "plug-in/gimp/version.h"

#define FB_AUTHORS "The Frostbloom developers"
#define FB_COPYRIGHT "GPL-3.0-or-later"
#define FB_DATE "2027"
#define FB_IMAGE_TYPES "RGB*, GRAY*"

char *fb_procedure_name(const FbFilter *filter);
// NULL if the procedure is not a filter's.
const FbFilter *fb_procedure_filter(const char *name);

// Returns what fb_call_apply() does.
FbItemId fb_procedure_run(GimpRunMode mode, const FbCall *call, GError **error);

// `error` is NULL for success.
GimpPDBStatusType fb_procedure_status(const GError *error);
