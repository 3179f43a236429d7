# SPDX-License-Identifier: GPL-3.0-or-later
"""Times by the wall clock. Whatever disturbs a run only adds to it, so the best of several counts."""

import time

PATIENCE_MS = 300


def once_ms(work):
    began = time.perf_counter()
    work()
    return 1000 * (time.perf_counter() - began)


def best_of(measure):
    """The least of up to 9 measurements, which stop once they have taken PATIENCE_MS together."""
    times = [measure()]
    while sum(times) < PATIENCE_MS and len(times) < 9:
        times.append(measure())
    return min(times)


def best_ms(work):
    return best_of(lambda: once_ms(work))
