# SPDX-License-Identifier: GPL-3.0-or-later
"""Prints tables of figures beside their targets, keeps them in a file, and ranks the misses."""

import json
import math
from typing import NamedTuple, Optional

CASE_WIDTH, CELL_WIDTH = 52, 13


class Figure(NamedTuple):
    value: float
    text: str
    distance: Optional[float] = None  # from its target, as a factor: above 1 is a miss

    @property
    def missed(self):
        return self.distance is not None and self.distance > 1


def digits(value):
    """Three of them, but every whole one."""
    return f"{value:.{0 if abs(value) >= 100 else 1 if abs(value) >= 10 else 2}f}"


def plain(value):
    return Figure(float(value), digits(value))


def at_most(value, limit):
    """With no limit, it is a plain figure."""
    if limit is None:
        return plain(value)
    sign = "≤" if value <= limit else ">"
    return Figure(float(value), f"{digits(value)} {sign} {limit}", float(value / limit))


def at_least(value, limit):
    if limit is None:
        return plain(value)
    sign = "≥" if value >= limit else "<"
    return Figure(float(value), f"{digits(value)} {sign} {limit}",
                  float(limit / value) if value > 0 else math.inf)


class Report:
    """Each row is added to the file at once, so that it outlives a crash."""

    def __init__(self, path):
        self.path = path
        self.title, self.columns = "", []

    def table(self, title, *columns):
        self.title, self.columns = title, columns
        print(f"\n{title}")
        self.show("", [f"{column}  " for column in columns])

    def row(self, case, *cells):
        """A cell is a Figure, a number, or None. Text at the end is a note."""
        note = cells[-1] if isinstance(cells[-1], str) else ""
        figures = [cell if cell is None or isinstance(cell, Figure) else plain(cell)
                   for cell in cells if not isinstance(cell, str)]
        self.show(case, [cell.text + (" !" if cell.missed else "  ") if cell else ""
                         for cell in figures], note)
        self.keep(case=case, figures={column: cell for column, cell in zip(self.columns, figures)
                                      if cell})

    def failure(self, case, reason):
        print(f"  {case}: FAILED: {reason}", flush=True)
        self.keep(case=case, failure=str(reason))

    def show(self, case, texts, note=""):
        cells = (text.rjust(max(len(column) + 2, CELL_WIDTH))
                 for text, column in zip(texts, self.columns))
        print(f"  {case:{CASE_WIDTH}}{' '.join(cells)} {note}".rstrip(), flush=True)

    def keep(self, **record):
        with self.path.open("a") as file:
            print(json.dumps({"table": self.title, **record}), file=file)


class Skipped(Exception):
    """A section cannot run here. The message says why."""


def read(path):
    records = [json.loads(line) for line in path.read_text().splitlines()] if path.exists() else []
    for record in records:
        record["figures"] = {column: Figure(*cell)
                             for column, cell in record.get("figures", {}).items()}
    return records


def summarize(records):
    judged = [(figure, column, record) for record in records
              for column, figure in record["figures"].items() if figure.distance is not None]
    missed = sorted((entry for entry in judged if entry[0].missed),
                    key=lambda entry: -entry[0].distance)
    print(f"\n{len(judged) - len(missed)} targets met, {len(missed)} missed"
          + ", the furthest first:" * bool(missed))
    for figure, column, record in missed:
        print(f"  {figure.distance:5.2f}×  {record['case']:{CASE_WIDTH}} "
              f"{f'{column}: {figure.text}':32} {record['table']}")
    for record in records:
        if "failure" in record:
            print("FAILED", *filter(None, map(record.get, ("table", "case", "failure"))), sep=": ")
