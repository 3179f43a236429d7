# SPDX-License-Identifier: GPL-3.0-or-later
"""The core and GEGL, on NumPy arrays (see bridge.h)."""

import ctypes
import functools
import itertools
import subprocess
import time

import cv2
import numpy as np

TYPES = {"uint8": "u8", "uint16": "u16", "float16": "half", "float32": "float"}
TASK = np.dtype([("loop", "int64"), ("function", "uint64"), ("start", "double"), ("end", "double")])


class Refused(ValueError):
    """A call failed, and the next can go ahead."""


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
        self.path = build / "tests/bench/libbridge.so"
        self.library = ctypes.CDLL(str(self.path), ctypes.RTLD_GLOBAL)
        for function in self.library.bridge_preset, self.library.bridge_render, self.library.bridge_gegl:
            function.restype = ctypes.c_char_p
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
        if dtype == "uint8":
            return padded(color)
        values = np.arange(256) / 255
        table = values ** 2.2 if "float" in dtype else values * np.iinfo(dtype).max + 0.5
        return padded(table.astype(dtype)[color])

    def depth(self, size):
        return padded(cv2.resize(self.scene[1], size, interpolation=cv2.INTER_NEAREST))

    def copy(self, picture, result):
        self.library.bridge_copy(describe(picture), describe(result))

    def render(self, name, words, picture, result, depth=None):
        if error := self.library.bridge_render(name.encode(), words.encode(), describe(picture),
                                               describe(depth), describe(result)):
            raise Refused(f"{name} {words}: {error.decode()}")

    def presets(self, name):
        """The words of each built-in preset, by its name."""
        lines = (self.library.bridge_preset(name.encode(), index) for index in itertools.count())
        return dict(line.decode().split(" ", 1) for line in itertools.takewhile(bool, lines))

    def trace(self, work, threads):
        """The tasks of the parallel loops in `work`, and the process's CPU clock before and after."""
        tasks = np.empty(1 << 20, TASK)
        self.library.bridge_trace_begin(threads, ctypes.c_void_p(tasks.ctypes.data), len(tasks))
        try:
            start = time.process_time()
            work()
            end = time.process_time()
        finally:
            count = self.library.bridge_trace_end()
        return tasks[:count], start, end

    @functools.cached_property
    def function_names(self):
        """By their addresses."""
        lines = subprocess.check_output(["nm", "--defined-only", self.path], text=True).splitlines()
        symbols = [(int(offset, 16), name) for offset, _, name in map(str.split, lines)]
        base = (ctypes.cast(self.library.bridge_init, ctypes.c_void_p).value
                - next(offset for offset, name in symbols if name == "bridge_init"))
        return {base + offset: name for offset, name in symbols}

    def gegl_ms(self, chain, picture, aux=None):
        seconds = ctypes.c_double()
        if error := self.library.bridge_gegl(chain.encode(), describe(picture), describe(aux),
                                             ctypes.byref(seconds)):
            raise Refused(f"{chain}: {error.decode()}")
        return 1000 * seconds.value
