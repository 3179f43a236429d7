// SPDX-License-Identifier: GPL-3.0-or-later
// Labels come from the tables of keys and from translators, so their mnemonics are dealt out here.
#pragma once

#include "ui/model.h"

// Marks the letter of `label` that is least used in the model's dialog. A label without Latin
// letters gets one of `name`'s after it, as is usual in Chinese.
char *fb_mnemonic_for(FbModel *model, const char *label, const char *name);
// Controls that start folded away give way to those in sight.
void fb_mnemonic_set_folded(FbModel *model, bool folded);
// Counts a mnemonic that is marked already, and returns it.
const char *fb_mnemonic_reserve(FbModel *model, const char *marked);
