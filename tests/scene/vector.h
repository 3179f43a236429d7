// SPDX-License-Identifier: GPL-3.0-or-later
// Points, directions and linear colors. x is to the right, y is up and z is away from the camera.
#pragma once

#include "core/base/simd.h"

#include <glib.h>

#define TURN ((float)(2 * G_PI))

typedef FbPixel V3; // the fourth lane is not used

typedef struct {
  V3 from, along;
} Ray;

static inline float dot(V3 a, V3 b) {
  const V3 product = a * b;
  return product[0] + product[1] + product[2];
}

static inline V3 cross(V3 a, V3 b) {
  return (V3){a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

static inline float norm(V3 v) {
  return sqrtf(dot(v, v));
}

static inline V3 unit(V3 v) {
  return v * (1 / (norm(v) + 1e-20f));
}

static inline V3 mix(V3 from, V3 to, float share) {
  return from + (to - from) * share;
}

static inline V3 reflect(V3 along, V3 normal) {
  return along - normal * (2 * dot(along, normal));
}

// The level direction at `angle` from the x axis.
static inline V3 compass(float angle) {
  return (V3){cosf(angle), 0, sinf(angle)};
}

static inline V3 up(float height) {
  return (V3){0, height, 0};
}

// Rises smoothly from 0 at `from` to 1 at `to`.
static inline float ramp(float from, float to, float value) {
  const float share = CLAMP((value - from) / (to - from), 0, 1);
  return share * share * (3 - 2 * share);
}

// The index-th of `count` points that cover the unit sphere evenly, from the top down.
static inline V3 spiral(int index, int count) {
  const float height = 1 - (2 * index + 1.0f) / count;
  return compass(2.399963f * index) * sqrtf(1 - height * height) + up(height);
}
