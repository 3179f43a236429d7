# SPDX-License-Identifier: GPL-3.0-or-later
"""Times things, and prints each result beside its target."""

import time


def once_ms(work):
    began = time.perf_counter()
    work()
    return 1000 * (time.perf_counter() - began)


def best_ms(work, seconds=0.8):
    """The least of as many runs as fit in the time, up to 15."""
    times = [once_ms(work)]
    while sum(times) < 1000 * seconds and len(times) < 15:
        times.append(once_ms(work))
    return min(times)


class Report:
    def __init__(self):
        self.margins = []  # (how far within its target, where 1 is just on it; the case)
        self.title = ""

    def section(self, title):
        self.title = title
        print(f"\n{title}", flush=True)

    def row(self, case, value, beside=None, goal="", margin=None, unit="ms"):
        others = ", ".join(f"{name} {other:.0f}" for name, other in (beside or {}).items())
        verdict = "" if margin is None else "met" if margin >= 1 else "MISSED"
        print(f"  {case:46}{value:8.1f} {unit:3} {others:48} {goal:34} {verdict}".rstrip(),
              flush=True)
        if margin is not None:
            self.margins.append((margin, f"{self.title}: {case}"))

    def faster(self, case, ms, peers, factor, copy_ms=None):
        """`factor` times the fastest peer; or, given its time, within 1.5 times a copy."""
        ratio = min(peers.values()) / ms
        goal, margin = f"{ratio:.1f}× faster (target {factor})", ratio / factor
        if copy_ms and 1.5 * copy_ms / ms > margin:
            goal, margin = f"{ms / copy_ms:.2f}× a copy (target 1.5)", 1.5 * copy_ms / ms
        self.row(case, ms, peers, goal, margin)

    def within(self, case, ms, name, other_ms, factor):
        self.row(case, ms, {name: other_ms}, f"{ms / other_ms:.2f}× as long (target {factor})",
                 factor * other_ms / ms)

    def summary(self):
        missed = sorted(entry for entry in self.margins if entry[0] < 1)
        print(f"\n{len(self.margins) - len(missed)} targets met, {len(missed)} missed")
        for margin, case in missed:
            print(f"  {1 / margin:.2f}× over: {case}")
