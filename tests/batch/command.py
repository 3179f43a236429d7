#!/usr/bin/python3
# SPDX-License-Identifier: GPL-3.0-or-later
"""Usage: command.py PLUG-IN COMMAND MANUAL [TEST...]"""

import os
import re
import subprocess
import sys
from pathlib import Path

from PIL import Image

from job import RUN_GIMP, SIZE, checker, files_in, is_frosted, save

sys.path.append(str(Path(__file__).resolve().parent.parent / "support"))
from tap import run_in_folders  # noqa: E402

PLUG_IN, COMMAND, MANUAL = map(os.path.abspath, sys.argv[1:4])


def run(*arguments, installed=True):
    done = subprocess.run([RUN_GIMP, *[PLUG_IN] * installed, "--run", COMMAND, *arguments],
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8", check=False)
    return done.returncode, done.stdout


def test_jobs_and_progress():
    names = [f"{number} \"it's\" 旅行.png" for number in range(6)]
    for name in names:
        save(checker(), f"a (b)/{name}")
    status, log = run("--jobs", "3", "frosted-glass", "a (b)/*.png", 'out ")', "radius=9 report=report")
    assert status == 0 and files_in('out ")') == names, log
    assert all(is_frosted(f'out ")/{name}') for name in names)
    lines = log.splitlines()
    assert [line[:5] for line in lines[:-1]] == [f"[{number}/6]" for number in range(1, 7)], log
    assert lines[-1] == "Written: 6. Skipped: 0. Failed: 0." and "旅行" in log, log
    assert Path("report").read_text(encoding="utf-8").splitlines()[-1] == "ok"


def test_depth_of_field():
    save(checker(), "in/a.png")
    depth = Image.new("L", SIZE, 40)
    depth.paste(220, (8, 16, 40, 48))
    save(depth, "maps/a.png")
    words = "radius=6 depth-pattern=../maps/{name}.png depth-type=inverse"
    for name, more in [("depth-of-field", ""), ("frosted-glass", "preset=portrait aim=subject")]:
        status, log = run(name, "in", name, more, words)
        assert status == 0, log
    result = Image.open("depth-of-field/a.png")
    assert result.tobytes() == Image.open("frosted-glass/a.png").tobytes()
    subject, background = (16, 24, 32, 40), (60, 24, 76, 40)
    assert result.crop(subject).tobytes() == checker().crop(subject).tobytes()
    assert result.crop(background).tobytes() != checker().crop(background).tobytes()
    assert "depth-of-field: This is frosted-glass" in run("--keys")[1]


def test_exit_status():
    save(checker(), "in/a.png")
    Path("in/b.png").write_text("Not a picture")
    for expected, says, arguments in [
            (1, "Failed: 1", ["frosted-glass", "in", "out"]),
            (1, "No picture matches", ["frosted-glass", "*.jpg", "none"]),
            (2, "depth-pattern", ["color-spread", "in", "none", "depth_pattern=x"]),
            (2, "“jobs” cannot be “0”", ["-j", "0", "frosted-glass", "in", "none"]),
            (2, "in quotes", ["frosted-glass", "in/a.png", "in/b.png"]),
            (2, "--help", [])]:
        status, log = run(*arguments)
        assert status == expected and says in log, (arguments, status, log)
    status, log = run("frosted-glass", "in/a.png", "none", installed=False)
    assert status == 1 and "Is Frostbloom installed" in log, log
    assert files_in("out") == ["a.png"] and not Path("none").exists()


def test_the_manual_has_all_that_the_help_has():
    status, help_text = run("--help")
    manual = subprocess.run(["man", "--warnings", "-l", MANUAL], capture_output=True, text=True, check=True,
                            env={**os.environ, "LC_ALL": "C", "MANWIDTH": "500"})
    words = re.findall(r"--[a-z]+", help_text) + [f"{key}=" for key in re.findall(r"^  ([a-z-]+):", help_text, re.M)]
    assert status == 0 and len(words) > 10 and not manual.stderr, manual.stderr
    assert all(word in manual.stdout for word in words), words


if __name__ == "__main__":
    run_in_folders(globals(), sys.argv[4:])
