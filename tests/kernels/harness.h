// SPDX-License-Identifier: GPL-3.0-or-later
// Checks and times every kernel, in every instruction set, against plain C.
//
// A kernel `name` has two functions in its module's file. name() is the plain version, with the
// kernel's signature. check_name() makes inputs, calls RUN(), and says what the outputs are. The
// harness runs the check with the plain version and with the kernel, from the same random numbers,
// and compares the outputs. Any other byte of the trial's memory must stay as it was.
#pragma once

#include "core/stages/stages.h"

// One run of a check.
typedef struct {
  int width;  // of the rows that the check is to make
  int pixels; // what a time is divided by: the width, unless the check changes it
  bool plain;
  bool timed; // so the check should not give the kernel a way to finish early
  struct TrialState *state;
} Trial;

// ---- The list of checks

typedef struct {
  const char *name;
  size_t offset;
  void (*run)(Trial *t);
} Check;

typedef struct {
  const char *name;
  size_t size;
  const Check *checks; // ends with zeros
} Table;

#define CHECK(Type, member) \
  { #member, offsetof(Type, member), check_##member }
#define TABLE(table, checks) \
  { #table, sizeof table##_baseline, checks }

// Each ends with zeros.
extern const Table pixels_tables[], stages_tables[], blur_tables[], layers_tables[], depth_tables[],
    matte_tables[], lens_tables[], frost_tables[], spread_tables[];

// Both use the instruction set of fb_isa(). This returns what is wrong, or NULL. `worst` gets the
// largest error, as a fraction of its tolerance.
char *harness_compare(const Table *table, const Check *check, uint32_t seed, double *worst);
// In nanoseconds a pixel: the mean over the check's variants of the quickest call of each.
double harness_time(const Table *table, const Check *check, bool plain);

// ---- Inputs

// From 0 to `count` − 1. The check is run with every combination of its choices, so it must make
// the same number of them each time.
int choice(Trial *t, int count);
#define ONE_OF(t, Type, ...) \
  ((const Type[]){__VA_ARGS__}[choice(t, sizeof((Type[]){__VA_ARGS__}) / sizeof(Type))])

float uniform(Trial *t, double low, double high);
int whole(Trial *t, int low, int high); // may give both ends

// Memory that lasts as long as the trial, and has FB_MEMORY_SLACK. It is full of rubbish, which
// changes from run to run, and is aligned only to a pixel.
void *room(Trial *t, size_t bytes) __attribute__((returns_nonnull));
#define ROOM(t, Type, count) ((Type *)room(t, sizeof(Type) * (size_t)(count)))

float *random_floats(Trial *t, int count, double low, double high);
void *random_bytes(Trial *t, int count);
// A row of the trial's width, with values from 0 to 1.
float *random_pixels(Trial *t);
FbTile blank_tile(Trial *t, FbRect rect, int channels);
FbTile random_tile(Trial *t, FbRect rect, int channels, double low, double high);

// Puts special values in about a quarter of `count` places, which are `step` apart. It does nothing
// in a timed trial.
void sprinkle(Trial *t, float *values, int count, int step, const float *specials, int n_specials);
#define SPRINKLE(t, values, count, step, ...)                    \
  sprinkle(t, values, count, step, (const float[]){__VA_ARGS__}, \
           sizeof((float[]){__VA_ARGS__}) / sizeof(float))

// ---- The call

// The loop `while (CALLING(…))` runs once, or many times on fresh copies of the memory if timed.
bool trial_is_calling(Trial *t, const char *table, const char *member);
#define CALLING(t, table, member) trial_is_calling(t, #table, #member)
#define KERNEL(t, table, member) ((t)->plain ? (member) : table()->member)

#define RUN(t, table, member, ...)  \
  while (CALLING(t, table, member)) \
  KERNEL(t, table, member)(__VA_ARGS__)
#define RUN_FOR(result, t, table, member, ...) \
  while (CALLING(t, table, member))            \
  (result) = KERNEL(t, table, member)(__VA_ARGS__)

// ---- Outputs

// A float may differ from the plain one by `tolerance`, or by that fraction of it if it is above 1.
// NaN and infinity must match. The `slack` floats after the last may be overwritten.
void expect_floats(Trial *t, const float *values, int count, int slack, double tolerance);
// Rows of the trial's width with FB_ROW_SLACK: of one float a pixel, and of four.
void expect_values(Trial *t, const float *values, double tolerance);
void expect_pixels(Trial *t, const float *rgba, double tolerance);
void expect_tile(Trial *t, const FbTile *tile, double tolerance);
void expect_bytes(Trial *t, const void *bytes, size_t count);
void expect_number(Trial *t, double number);
void expect_rect(Trial *t, FbRect rect);
void may_overwrite(Trial *t, const void *bytes, size_t count);

// The tolerances of kernels that copy or select, and of those that round once or twice.
#define EXACT 0.0
#define ROUNDING 2.4e-7

// ---- For the plain versions

// Is `a` above `b`? If they are within `margin`, rounding could decide either way, so the harness
// drops these inputs and draws others.
bool exceeds(double a, double b, double margin);

// The floats in a vector, for the few contracts that speak of whole vectors.
static inline int vector_lanes(void) {
  return fb_isa() == FB_ISA_AVX2 ? 8 : 4;
}

// NaN becomes `low`.
static inline double bound(double value, double low, double high) {
  return value > low ? MIN(value, high) : low;
}

static inline double unit(double value) {
  return bound(value, 0, 1);
}

static inline double lerp(double from, double to, double fraction) {
  return from + (to - from) * fraction;
}

static inline double squared(double value) {
  return value * value;
}

static inline double smoothstep(double t) {
  return t * t * (3 - 2 * t);
}

// What a linear interpolation takes from the first (0) or the second (1) of its two points.
static inline double tent(int point, double fraction) {
  return point ? fraction : 1 - fraction;
}

static inline FbRect row_of(const Trial *t) {
  return (FbRect){3, 5, t->width, 1};
}
