// SPDX-License-Identifier: GPL-3.0-or-later
// Noise from 0 to 1, placed in the scene. Scripts rely on each seed keeping its pattern.
#pragma once

#include "core/spread/sphere.h"

enum { FB_OCTAVES = 4 };

// From a point in the scene, in pixels, to the cells of a lattice or the tiles of a texture.
typedef struct {
  float rows[3][3];
} FbNoiseAxes;

// Built-in noise is a half, plus these, and then clamped.
typedef struct {
  FbNoiseAxes axes;
  uint32_t seed;
  float height; // the most that it adds or takes
  float rest;   // and no less than that of all the later octaves together
} FbOctave;

typedef struct {
  float amount; // how far it eats into the radius, in pixels
  FbOctave octaves[FB_OCTAVES];
  float *texture; // in place of the octaves, or NULL
  FbSize texture_size;
  FbNoiseAxes texture_axes;
} FbNoise;

bool fb_noise_init(FbNoise *noise, const FbJob *job, const FbSphere *sphere, GError **error);
void fb_noise_clear(FbNoise *noise);
