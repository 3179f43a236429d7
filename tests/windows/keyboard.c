// SPDX-License-Identifier: GPL-3.0-or-later
// A keyboard layout with the letters, the digits and the space bar. GTK reads its key map from such
// a DLL of Windows', and Wine has none. The structures are those of the driver kit's kbd.h.
#include <stdint.h>

enum { VK_SHIFT = 0x10, VK_CONTROL, VK_MENU, CAPS_LOCK_SHIFTS = 1 };

typedef struct {
  uint8_t virtual_key, attributes;
  uint16_t plain, shifted;
} Key;

static Key keys[1 + 26 + 10 + 1] = {{' ', 0, ' ', ' '}};

static const uint8_t modifier_bits[][2] = {{VK_SHIFT, 1}, {VK_CONTROL, 2}, {VK_MENU, 4}, {0}};

static const struct {
  const void *bits;
  uint16_t highest_bits;
  uint8_t level_of_bits[2];
} modifiers = {modifier_bits, 1, {0, 1}};

static const struct {
  const Key *keys;
  uint8_t levels, key_size;
} key_tables[] = {{keys, 2, sizeof(Key)}, {0}};

// The rest has the dead keys, the keys' names, the scan codes and the ligatures.
static const void *const layout[13] = {&modifiers, key_tables};

const void *KbdLayerDescriptor(void) {
  Key *key = keys + 1;
  for (int letter = 'A'; letter <= 'Z'; letter++)
    *key++ = (Key){letter, CAPS_LOCK_SHIFTS, letter - 'A' + 'a', letter};
  for (int digit = 0; digit <= 9; digit++)
    *key++ = (Key){'0' + digit, 0, '0' + digit, ")!@#$%^&*("[digit]};
  return layout;
}
