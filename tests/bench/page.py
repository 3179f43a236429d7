# SPDX-License-Identifier: GPL-3.0-or-later
"""Writes a run's figures into docs/performance.md, between its marks, and draws its plot."""

import os
import pathlib
import platform
import re

import report

DOCS = pathlib.Path(__file__).resolve().parent.parent.parent / "docs"

CALLS = {
    "Frosted Glass, radius 30": "radius=30",
    "Reeded glass": "preset=reeded",
    "Color Spread, with depth": "Color Spread, radius=25",
    "The same, with `outside-blur=1.2`": "Color Spread, outside-blur=1.2",
    "Depth of field, `preset=portrait`": "preset=portrait",
}


class Results:
    def __init__(self, folder):
        self.folder = folder

    def rows(self, section, title=""):
        """Those of the section's first table whose title holds `title`, as values by case and column."""
        records = [record for record in report.read(self.folder / section)
                   if title in record["table"] and record["figures"]]
        return {record["case"]: {column: figure.value for column, figure in record["figures"].items()}
                for record in records if record["table"] == records[0]["table"]}

    def text(self, section, title, case, column, unit=1, form=".0f"):
        value = self.rows(section, title).get(case, {}).get(column)
        return "" if value is None else format(value / unit, form)


def markdown(heads, *rows):
    return "\n".join(["| " + " | ".join(heads) + " |", "|" + "---|" * len(heads),
                      *("| " + " | ".join(row) + " |" for row in rows)])


def machine(results):
    processor = re.search(r"model name\s*: (.*)", pathlib.Path("/proc/cpuinfo").read_text())
    system = platform.freedesktop_os_release()
    return (f"Measured on {len(os.sched_getaffinity(0))} cores "
            f"({processor[1] if processor else platform.machine()}), under {system['PRETTY_NAME']}.")


def calls(results):
    def seconds(title, case, column="ms"):
        return [results.text(section, title, case, column, 1000, ".2f")
                for section in ("script-fu", "script-fu-3")]

    if not results.rows("script-fu"):
        return None
    return markdown(
        ["Seconds, on 24 MP", "GIMP 2.10", "GIMP 3", "A real portrait, in 2.10", "Extra memory, MB"],
        ["A plug-in that only copies the pixels", *seconds("scene", "radius=30", "the copy"), "", ""],
        ["GIMP's Gaussian Blur, σ = 15", *seconds("other", "GIMP's Gaussian Blur, σ = 15"), "", ""],
        *([label, *seconds("scene", case), seconds("portrait", case)[0],
           results.text("script-fu", "scene", case, "spare MB")] for label, case in CALLS.items()))


def job(results):
    records = report.read(results.folder / "job")
    times = {case: figures["seconds"] for case, figures in results.rows("job").items()}
    if "a folder of 50" not in times:
        return None
    model = records[0]["table"].partition(" with ")[2]
    return (f"With estimated depth, a 12 MP JPEG takes {times['from opening it to the preview']:.1f} s "
            f"from opening it to its first preview, and a folder\nof 50 takes "
            f"{times['a folder of 50']:.0f} s. Loading and running the model once takes "
            f"{times['the model alone']:.1f} s.\nThese were timed with {model}.")


def dialog(results):
    rows = results.rows("dialog", "scene").values()
    if not rows:
        return None
    medians = [row[zoom] for row in rows for zoom in ("fitted", "at 100%")]
    return (f"In the dialog, the preview of the same 24 MP typically follows a slider in {min(medians):.0f} to "
            f"{max(medians):.0f} ms. Where\nthat is a draft, the exact picture is there within "
            f"{max(row['exact'] for row in rows):.0f} ms.")


def blur(results):
    peers, cases = results.rows("blur", "peers"), [f"r = {radius}" for radius in (8, 30, 64, 400)]
    if not peers:
        return None
    fastest = [min((ms, name) for name, ms in peers[case].items() if name != "a copy") for case in cases]
    return markdown(
        ["Milliseconds", *(case.replace("r =", "Radius") for case in cases)],
        ["Frostbloom", *(results.text("blur", "scene", case, "ms") for case in cases)],
        ["The fastest of the others", *(f"{ms:.0f}, {name}" for ms, name in fastest)])


def draw_plot(results):
    import matplotlib.figure  # slow to load, and seldom wanted
    ours, curves = results.rows("blur", "scene"), {}
    for case, times in results.rows("blur", "peers").items():
        for name, ms in {"Frostbloom": ours[case]["ms"], **times}.items():
            curves.setdefault(name, []).append((float(case.removeprefix("r = ")), ms))
    figure = matplotlib.figure.Figure(figsize=(7.5, 3.6), layout="constrained")
    axes = figure.subplots()
    copy_ms = curves.pop("a copy")[0][1]
    for name, points in curves.items():
        axes.loglog(*zip(*points), ".-", label=name, linewidth=2.5 if name == "Frostbloom" else 1.2)
    axes.axhline(copy_ms, color="gray", linestyle=":", label="Copying the pixels")
    axes.set(xlabel="Radius in pixels", ylabel="Milliseconds for 12 MP RGBA float")
    for axis in axes.xaxis, axes.yaxis:
        axis.set_major_formatter("{x:g}")
    axes.grid(alpha=0.3)
    axes.legend(loc="center left", bbox_to_anchor=(1, 0.5), frameon=False)
    figure.savefig(DOCS / "images/blur-speed.png", dpi=110)


def write(folder):
    """A part whose sections have not run stays as it is."""
    results, path = Results(folder), DOCS / "performance.md"
    text = path.read_text()
    for part in machine, calls, dialog, job, blur:
        start, end = f"<!-- {part.__name__} -->\n", "\n<!-- end -->"
        before, _, rest = text.partition(start)
        if figures := part(results):
            text = before + start + figures + rest[rest.index(end):]
        else:
            print(f"The page's part '{part.__name__}' is left as it was: its section has not run.")
    path.write_text(text)
    if results.rows("blur", "scene"):
        draw_plot(results)
