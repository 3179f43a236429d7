// SPDX-License-Identifier: GPL-3.0-or-later
// A question in a bubble beside a button.
#pragma once

#include "ui/widgets.h"

typedef struct {
  const char *question;
  const char *answer; // what the entry starts with; NULL for no entry
  const char *verb;   // on the button
  // On failure the bubble stays, and shows the error.
  bool (*act)(void *data, const char *answer, GError **error);
  // Something to know before giving this answer. May be NULL, and may return it.
  char *(*warn)(void *data, const char *answer);
  void *data;
} FbPrompt;

void fb_prompt(GtkWidget *button, const FbPrompt *prompt);
