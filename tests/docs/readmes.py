#!/usr/bin/python3 -B
# SPDX-License-Identifier: GPL-3.0-or-later
"""Usage: readmes.py README TRANSLATION

A translated README must have the commands, links and figures of the English one. The links must
lead somewhere, and each of the two must link to the other."""

import re
import sys
from collections import Counter
from pathlib import Path

LINK = r"\]\(([^)]+)\)"
BLOCK = r"(?s)```.*?```"


def anchors(page):
    """The page's headings, named as GitHub names them."""
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text(encoding="utf-8"))
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def leads_somewhere(readme, link):
    path, _, fragment = link.partition("#")
    target = readme.parent / path if path else readme
    return "://" in link or target.exists() and (not fragment or fragment in anchors(target))


def facts(readme, other):
    """Counts all that a translation must keep."""
    text = readme.read_text(encoding="utf-8")
    prose = re.sub(BLOCK, "", text)
    found = [("command", line.partition(" #")[0].strip())
             for block in re.findall(BLOCK, text) for line in block.splitlines()]
    found += [("code", code) for code in re.findall(r"`([^`]+)`", prose)]
    found += [("link", link) for link in re.findall(LINK, prose) if link != other.name]
    found += [("figure", figure) for figure in re.findall(r"\d+(?:\.\d+)*", text)]
    return Counter(found)


def faults(readme, other):
    links = re.findall(LINK, readme.read_text(encoding="utf-8"))
    if other.name not in links:
        yield f"{readme.name} does not link to {other.name}"
    for link in links:
        if not leads_somewhere(readme, link):
            yield f"{readme.name} points to {link}, which is not there"
    for kind, fact in facts(readme, other) - facts(other, readme):
        yield f"{readme.name} has the {kind} {fact} more often than {other.name}"


english, translation = map(Path, sys.argv[1:])
sys.exit("\n".join([*faults(english, translation), *faults(translation, english)]) or None)
