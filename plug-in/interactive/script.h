// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "ui/document.h"

// Script-Fu that carries out the order on the open images, finding its layers by name.
char *fb_script_for(const FbDocument *document, const FbOrder *order, FbRuler ruler);
