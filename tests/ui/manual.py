#!/usr/bin/python3 -B
# SPDX-License-Identifier: GPL-3.0-or-later
"""Usage: manual.py FOLDER

The manual that is installed must have the pages that Help opens, and all that they point to."""

import re
import sys
from pathlib import Path
from urllib.parse import unquote

folder = Path(sys.argv[1])
pages = {path.name: path.read_text(encoding="utf-8") for path in folder.glob("*.html")}
faults = [f"There is no page {name}"
          for name in ["frosted-glass", "color-spread", "depth-of-field", "cards", "animation"]
          if name + ".html" not in pages]
for name, text in pages.items():
    for path, fragment in re.findall(r'<(?:a|img) [^>]*?(?:href|src)="([^":#]*)#?([^":]*)"', text):
        if not (folder / unquote(path or name)).is_file() or (
                fragment and f'id="{unquote(fragment)}"' not in pages[path or name]):
            faults.append(f"{name} points to {path}#{fragment}, which is not there")
    if "|---" in text:
        faults.append(f"{name} has a table that is still Markdown")
sys.exit("\n".join(faults) or None)
