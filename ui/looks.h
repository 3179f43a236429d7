// SPDX-License-Identifier: GPL-3.0-or-later
// The presets as one dialog offers them: in which order, and what each would do to its picture.
#pragma once

#include "ui/model.h"

// As fb_presets_list(), with the groups that suit the dialog and its layer first.
GPtrArray *fb_looks_list(const FbModel *model, GError **error);

// The model's order as it would be with `preset`, or for NULL with the default look. `kept`, which
// may be NULL, is a length that stays as it is unless the preset gives it.
bool fb_looks_try(const FbModel *model, const FbPreset *preset, const FbKey *kept, FbOrder *order,
                  GError **error);

// The look of `preset`, or for NULL the default look, as fb_look_format() spells it. NULL if the
// preset is damaged.
char *fb_looks_spell(const FbModel *model, const FbPreset *preset);
