# SPDX-License-Identifier: GPL-3.0-or-later
"""The core and GEGL, on NumPy arrays (see bridge.h)."""

import ctypes
import functools

import cv2
import numpy as np

TYPES = {"uint8": "u8", "uint16": "u16", "float16": "half", "float32": "float"}


class Array(ctypes.Structure):
    _fields_ = [("encoding", ctypes.c_char_p), ("width", ctypes.c_int), ("height", ctypes.c_int),
                ("pixels", ctypes.c_void_p)]


def describe(array):
    """Whole numbers are sRGB and floats are linear, as in most images."""
    if array is None:
        return ctypes.byref(Array())
    model = {1: "Y'", 3: "R'G'B'", 4: "R'G'B'A"}[array.shape[2] if array.ndim == 3 else 1]
    if array.dtype.kind == "f":
        model = model.replace("'", "")
    encoding = f"{model} {TYPES[array.dtype.name]}".encode()
    return ctypes.byref(Array(encoding, array.shape[1], array.shape[0], array.ctypes.data))


def padded(array):
    """A copy with room after it, since kernels read whole vectors. Unlike zeros(), empty() asks for
    huge pages, as the plug-in does for its pictures."""
    copy = np.empty(array.size + 256, array.dtype)[:array.size].reshape(array.shape)
    copy[:] = array
    return copy


class Core:
    def __init__(self, build):
        self.library = ctypes.CDLL(str(build / "tests/bench/libbridge.so"), ctypes.RTLD_GLOBAL)
        self.library.bridge_gegl.restype = ctypes.c_double
        self.library.bridge_force_isa.restype = ctypes.c_bool
        self.library.bridge_init()

    def force_isa(self, name):
        return self.library.bridge_force_isa(name.encode())

    @functools.cached_property
    def scene(self):
        color, depth = np.zeros((1000, 1500, 3), "uint8"), np.zeros((1000, 1500), "float32")
        self.library.bridge_scene(describe(color), describe(depth))
        return color, depth

    def picture(self, size, dtype="float32", channels=4, source=None):
        """From 8-bit RGB `source`, or else from the scene."""
        color = cv2.resize(self.scene[0] if source is None else source, size)
        color = cv2.cvtColor(color, {1: cv2.COLOR_RGB2GRAY, 4: cv2.COLOR_RGB2RGBA}[channels]) \
            if channels != 3 else color
        values = np.arange(256) / 255
        table = values ** 2.2 if "float" in dtype else values * np.iinfo(dtype).max + 0.5
        return padded(table.astype(dtype)[color])

    def depth(self, size):
        return padded(cv2.resize(self.scene[1], size, interpolation=cv2.INTER_NEAREST))

    def copy(self, picture, result):
        self.library.bridge_copy(describe(picture), describe(result))

    def render(self, name, words, picture, result, depth=None):
        self.library.bridge_render(name.encode(), words.encode(), describe(picture),
                                   describe(depth), describe(result))

    def gegl_ms(self, chain, picture, aux=None):
        return 1000 * self.library.bridge_gegl(chain.encode(), describe(picture), describe(aux))
