// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/base/sort.h"

#include <glib.h>
#include <stdint.h>
#include <string.h>

// One byte of a whole number that has the same order as the floats.
static unsigned digit_of(float value, int shift) {
  uint32_t bits;
  memcpy(&bits, &value, sizeof bits);
  return (bits >> 31 ? ~bits : bits | 1U << 31) >> shift & UINT8_MAX;
}

static void sort_by_digit(const float *from, float *to, int count, int shift) {
  int places[UINT8_MAX + 2] = {0};
  for (int i = 0; i < count; i++)
    places[digit_of(from[i], shift) + 1]++;
  for (int digit = 1; digit <= UINT8_MAX; digit++)
    places[digit] += places[digit - 1];
  for (int i = 0; i < count; i++)
    to[places[digit_of(from[i], shift)]++] = from[i];
}

void fb_sort_floats(float *values, int count) {
  g_autofree float *spare = g_new(float, count);
  for (int shift = 0; shift < 32; shift += 16) {
    sort_by_digit(values, spare, count, shift);
    sort_by_digit(spare, values, count, shift + 8);
  }
}
