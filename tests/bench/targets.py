# SPDX-License-Identifier: GPL-3.0-or-later
"""Every target for speed and memory. Most are ratios to something that is timed in the same run."""

# ---- The core on 12 MP RGBA float: how many times as fast as the fastest peer.


def disc(radius):
    return 2 if radius < 8 else 10 if radius < 64 else 20 if radius < 400 else 40


GRID = 3
MAP, NOISY_MAP = 10, 4  # beside gegl:lens-blur with that mask
MATTE = 20  # beside pymatting's closed form

# ---- The core: how many times as long as something else.

NEAR_COPY = 1.5  # copying the pixels; this will also do for a grid, and for a disc below 8 px
BLADES = 1.5  # the round disc
SPREAD = 3  # copying the pixels, with depth and noise but no matte
HUGE = 1.3  # for each pixel of 240 MP, a pixel of 24 MP

SERIAL_PERCENT = 10
EXTREME = 10  # settings at their extremes, beside their neighbors

# ---- Script-Fu on 24 MP RGBA 8-bit: how many times as long as the plug-in that only copies.

PLAIN_BLUR = 1.3
LOOK = 2  # a preset without depth, or Color Spread with a phone's map and its matte
SURFACES = 2.5
HEAVY = 3  # depth of field, outside-blur and scatter

SPARE_MB = 150  # the plug-in's peak memory, less the layer's and the depth's own bytes

# ---- Estimating depth on 24 MP.

ESTIMATE = 1.15  # the time that it adds to a call, over ONNX Runtime's alone
CACHED_ESTIMATE_MS = 100  # more than with that map as a file

# ---- The GEGL operation on 12 MP RGBA 8-bit, from 16 px: how many times as fast as GEGL's own.

LENS_BLUR, GAUSSIAN_BLUR = 8, 3

# ---- The dialog on 24 MP, and export.

FIRST_PICTURE_MS, SLIDER_MS, EXACT_PICTURE_MS, CANCEL_MS = 500, 33, 250, 200
EXPORT_MS = 3000  # for three seconds of 1080p from 12 MP, less the encoder
