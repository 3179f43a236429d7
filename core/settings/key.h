// SPDX-License-Identifier: GPL-3.0-or-later
// A setting is declared once, as a row of a table of keys. Parsing, help, presets, widgets and
// each host's arguments are loops over those tables.
#pragma once

#include "core/base/error.h"

#include <math.h>
#include <stddef.h>

typedef struct FbSettings FbSettings;

// The kind fixes the type of the field.
typedef enum {
  FB_KEY_NUMBER,  // double; NAN stands for "auto", where that is the default
  FB_KEY_WHOLE,   // int64_t
  FB_KEY_LENGTH,  // FbLength
  FB_KEY_BOOLEAN, // bool
  FB_KEY_CHOICE,  // an enum whose values index `choices`
  FB_KEY_COLOR,   // FbColor
  FB_KEY_LAYER,   // an interned name, or NULL
  FB_KEY_FILE,    // an interned path, or NULL
} FbKeyKind;

typedef enum {
  FB_SCOPE_LOOK,    // carries over to other pictures; presets hold these only
  FB_SCOPE_PICTURE, // belongs to this picture: a position, or how its depth is read
  FB_SCOPE_HOST,    // needs layers and images, so a GEGL operation has none
} FbScope;

typedef struct {
  double min, max;
  bool above_min; // `min` itself is not allowed
} FbRange;

typedef struct {
  const char *name;
  const char *label; // to be translated
} FbChoice;

typedef struct {
  const char *name;
  const char *label, *help; // to be translated
  FbKeyKind kind;
  size_t offset;        // of the field in FbSettings
  const char *fallback; // the default, as a script would write it
  FbRange range;        // what is accepted; a length's maximum is in pixels
  FbRange slider;       // what is usual, if narrower; a length's is in the filter's default units
  const char *unit;     // such as "%" or "°", or NULL
  const FbChoice *choices;                                    // ends with an empty one
  bool (*active)(const FbSettings *settings, bool has_depth); // has it any effect? NULL: always
  FbScope scope;
} FbKey;

#define FB_FIELD(member) offsetof(FbSettings, member)

static inline void *fb_key_field(const FbKey *key, const FbSettings *settings) {
  return (char *)settings + key->offset;
}

// Stores `text` in the key's field, or says what the key allows. A length is in settings->units.
bool fb_key_parse(const FbKey *key, FbSettings *settings, const char *text, GError **error);

// The field as text that parses back to the same value, without quoting.
char *fb_key_format(const FbKey *key, const FbSettings *settings);

// What the key allows, such as "a number from 0 to 100".
char *fb_key_describe_values(const FbKey *key);

// The shortest text that reads back as `value`, with a point in every locale.
char *fb_format_number(double value);
