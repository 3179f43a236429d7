// SPDX-License-Identifier: GPL-3.0-or-later
// A setting is declared once, as a row of a table of keys. Parsing, help, presets, widgets and
// each host's arguments are loops over those tables.
#pragma once

#include "core/base/base.h"

#include <math.h>
#include <stddef.h>

// Whatever holds the values. This module only passes it on.
typedef struct FbSettings FbSettings;

typedef enum { FB_PIXELS, FB_PERCENT, FB_SCENE } FbUnits;

// A length carries its own units, so that it keeps its size when the `units` key changes.
typedef struct {
  double value;
  FbUnits units;
} FbLength;

// What the units come to on one layer.
typedef struct {
  double longer_side;      // in pixels
  double pixels_per_scene; // at the center's distance; 1 without depth
} FbRuler;

double fb_length_in(FbLength length, FbUnits units, FbRuler ruler);

// One of so many equal parts, counted from 1.
typedef struct {
  unsigned numerator, denominator;
} FbFraction;

// Circles on the picture, written as `x,y,radius;x,y,radius`.
enum { FB_MAX_CIRCLES = 32 };

typedef struct {
  double x, y; // in percent of the width and of the height
  FbLength radius;
} FbCircle;

typedef struct {
  int count;
  FbCircle items[FB_MAX_CIRCLES];
} FbCircles;

// A stroke of a round brush, written as `subject,radius,x,y,x,y…` or `background,radius,x,y…`.
// Semicolons part one from the next, and a later one wins.
typedef struct {
  bool subject;
  double radius; // in percent of the longer side
  int count;
  double points[]; // x and y of each in turn, in percent of the width and of the height
} FbStroke;

// Of FbStroke, or NULL if the text is malformed. NULL is no strokes.
GPtrArray *fb_strokes_parse(const char *text);

// The kind fixes the type of the field.
typedef enum {
  FB_KEY_NUMBER,   // double; NAN stands for "auto", where that is the default
  FB_KEY_WHOLE,    // int64_t
  FB_KEY_LENGTH,   // FbLength
  FB_KEY_BOOLEAN,  // bool
  FB_KEY_CHOICE,   // an enum whose values index `choices`
  FB_KEY_COLOR,    // FbColor
  FB_KEY_FRACTION, // FbFraction
  FB_KEY_LAYER,    // an interned name, or NULL
  FB_KEY_FILE,     // an interned path, or NULL; a leading ~/ is the home folder
  FB_KEY_CIRCLES,  // FbCircles
  FB_KEY_STROKES,  // interned text for fb_strokes_parse(), or NULL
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
  const char *alias; // another spelling, or NULL
} FbChoice;

typedef struct {
  const char *name;
  const char *label, *help; // to be translated
  FbKeyKind kind;
  size_t offset;        // of the field in the structure that the table describes
  const char *fallback; // the default, as a script would write it
  FbRange range;        // what is accepted; a length's maximum is in pixels
  FbRange slider;       // what is usual, if narrower; a length's is in the filter's default units
  const char *unit;     // such as "%" or "°", or NULL
  const FbChoice *choices;                                    // ends with an empty one
  bool (*active)(const FbSettings *settings, bool has_depth); // has it any effect? NULL: always
  FbScope scope;
} FbKey;

static inline void *fb_key_field(const FbKey *key, const void *values) {
  return (char *)values + key->offset;
}

// The lengths that the key's field holds, counted from 0. NULL past the last.
FbLength *fb_key_length(const FbKey *key, const void *values, int index);

// In a table that ends with an empty key. Ignores letter case, and gives NULL if there is none.
const FbKey *fb_keys_find(const FbKey *table, const char *name);

// Stores `text` in the key's field, or says what the key allows and leaves that as it was. A length
// is in `units`, unless it carries its own.
bool fb_key_parse(const FbKey *key, void *values, const char *text, FbUnits units, GError **error);

// The field as text that parses back to the same value, without quoting.
char *fb_key_format(const FbKey *key, const void *values);

// What the key allows, such as "a number from 0 to 100".
char *fb_key_describe_values(const FbKey *key);

// The same with its name, its default and what it does, on one line.
char *fb_key_help(const FbKey *key);

// The shortest text that reads back as `value`, with a point in every locale.
char *fb_format_number(double value);

// With the home folder in place of a leading "~/".
char *fb_path_expand_home(const char *path);

typedef struct {
  char *name, *value; // without quotes
} FbWord;

// Of FbWord. NULL is no words.
GPtrArray *fb_words_split(const char *text, GError **error);
