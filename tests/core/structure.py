#!/usr/bin/python3 -B
# SPDX-License-Identifier: GPL-3.0-or-later
"""The rules of the source's layout that docs/architecture.md states."""

import re
import sys
from collections import defaultdict
from pathlib import Path

ROOT = Path(sys.argv[1])
sys.path.insert(0, str(ROOT / "tests/support"))
import tap

# A module may include only those on earlier lines.
LAYERS = [
    ["core/base"],
    ["core/pixels"],
    ["core/io", "core/keys", "core/stages"],
    ["core/blur", "core/filter", "core/model"],
    ["core/depth", "core/lens", "core/presets"],
    ["core/matte"],
    ["core/frost", "core/spread"],
    ["core"],
    ["core/movie"],
    ["ui"],
    ["plug-in"],
]
LEVEL = {module: level for level, modules in enumerate(LAYERS) for module in modules}


def sources(*folders):
    found = {path.relative_to(ROOT): path.read_text() for folder in folders
             for path in (ROOT / folder).rglob("*") if path.suffix in (".c", ".h", ".cpp")}
    assert len(found) > 50
    return found


def module_of(path):
    return str(path.parent) if path.parts[0] == "core" else path.parts[0]


def includes():
    for path, text in sources("core", "ui", "plug-in").items():
        for header in re.findall(r'^#include "(.*/.*)"', text, re.M):
            yield path, Path(header)


def test_includes_point_down():
    wrong = [f"{path} includes {header}" for path, header in includes()
             if module_of(header) != module_of(path)
             and LEVEL[module_of(header)] >= LEVEL[module_of(path)]]
    assert not wrong, wrong


def test_a_module_has_one_public_header():
    wrong = [f"{path} includes {header}" for path, header in includes()
             if header.parts[0] == "core" and module_of(header) not in (module_of(path), "core")
             and header.stem != header.parent.name
             and not (header.name == "simd.h" and path.stem.endswith("-kernels"))]
    assert not wrong, wrong


def test_names_are_unique():
    function = r"^(?!typedef|extern)[A-Za-z][^;(){}=]*?\b(\w+)\([^;{}]*\) \{"
    typedef = r"^(?:\}|typedef enum \{.*\}) (\w+);|^typedef [^{;]*\(\*(\w+)\)"
    places = defaultdict(list)
    for path, text in sources("core").items():
        for match in re.finditer(f"{function}|{typedef}", text, re.M):
            places[match[match.lastindex]].append(str(path))
    assert "fb_blur_stage" in places and "FbTile" in places
    repeated = {name: paths for name, paths in places.items() if len(paths) > 1}
    assert not repeated, repeated


def test_only_the_list_names_a_filter():
    naming = {str(path) for path, text in sources("core", "ui", "plug-in").items()
              if re.search(r"\bfb_(frosted_glass|color_spread)\b", text)}
    assert naming == {"core/render.c", "core/frost/frost.c", "core/frost/frost.h",
                      "core/spread/spread.c", "core/spread/spread.h"}, naming


tap.run_in_folders(globals(), sys.argv[2:])
