// SPDX-License-Identifier: GPL-3.0-or-later
// An operation cannot fail, so it says what is wrong: in the log, and in its property `error`,
// which GIMP shows above the controls.
#pragma once

#include <gegl.h>

typedef struct FbNotice FbNotice;

GParamSpec *fb_notice_property(void);

FbNotice *fb_notice_new(void);
void fb_notice_free(FbNotice *notice);
void fb_notice_attach(FbNotice *notice, GeglNode *node);

char *fb_notice_text(FbNotice *notice);

// NULL is no trouble. The same trouble is told only once in a row.
void fb_notice_show(FbNotice *notice, const char *operation, const GError *trouble);
