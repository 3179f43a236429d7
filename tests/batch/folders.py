#!/usr/bin/python3
# SPDX-License-Identifier: GPL-3.0-or-later
"""Usage: folders.py PLUG-IN [TEST...]"""

import os
import signal
import sys
import time
from pathlib import Path

from PIL import Image

from job import (SIZE, Job, checker, files_in, is_frosted, odd_profile, output_of, red_of,
                 run_jobs, save, start_gimp)

sys.path.append(str(Path(__file__).resolve().parent.parent / "support"))
from tap import run_in_folders  # noqa: E402

PLUG_IN = os.path.abspath(sys.argv[1])


def test_names():
    folder = "Trip [2026] {all} 旅行"
    names = ["毛玻璃.png", """it's a "b" $c; 100% \\n.png""", "-dash #1.TIF"]
    for name in names:
        save(checker(), f"{folder}/{name}")
    job = Job(f"{folder}/*", "结果 'x'/deeper")
    log = run_jobs(PLUG_IN, job)
    assert job.verdict() == "ok", job.lines
    assert files_in("结果 'x'/deeper") == sorted(names)
    assert all(is_frosted(f"结果 'x'/deeper/{name}") for name in names)
    assert "[3/3]" in log and "毛玻璃.png" in log, log


def test_patterns():
    for path in "in/a/1.png", "in/b/1.png", "in/b/2.png":
        save(checker(), path)
    run_jobs(PLUG_IN, Job("in/*/1.png", "tree"), Job("in/a/", "folder"),
             Job("in/b/[2-3].{png,jpg}", "class"))
    assert files_in("tree") == ["a/1.png", "b/1.png"]
    assert files_in("folder") == ["1.png"]
    assert files_in("class") == ["2.png"]


def test_bad_files_do_not_stop_the_run():
    noise = Image.effect_noise((300, 300), 60).convert("RGB")
    for name in "cut.png", "cut.jpg", "cut.tif", "cut.webp":
        save(noise, f"in/{name}")
        os.truncate(f"in/{name}", os.path.getsize(f"in/{name}") // 2)
    Path("in/empty.png").touch()
    Path("in/notes.jpg").write_text("Not a picture at all")
    os.mkfifo("in/pipe.png")
    save(noise, "in/frames.gif", save_all=True, append_images=[noise.rotate(90)])
    save(checker(), "in/zebra.png")
    job = Job("in")
    run_jobs(PLUG_IN, job)
    assert files_in("out") == ["zebra.png"], job.lines
    assert list(job.outcomes().values()) == ["error"] * 8 + ["written"], job.lines
    assert "incomplete" in job.reason("cut.jpg") and "frames" in job.reason("frames.gif")
    assert job.verdict() == "failed"


def test_the_call_fails_at_the_end():
    Path("bad.png").touch()
    call = '(plug-in-frostbloom-batch RUN-NONINTERACTIVE "frosted-glass" "*.png" "out" "")'
    log = start_gimp(PLUG_IN, call).communicate()[0]
    assert "Failed: 1. The first failure is" in log, log


def test_overwriting():
    save(checker(), "in/a.png")
    original = Path("in/a.png").read_bytes()
    for folder in "kept", "replaced":
        Path(folder).mkdir()
        Path(folder, "a.png").write_text("precious")
    os.symlink("in", "alias")
    for name in "a.png", "a.tif":
        save(checker(), f"twins/{name}")
    jobs = [Job("in", "kept"), Job("in", "replaced", "overwrite=true"), Job("in", "alias"),
            Job("twins", "one", "format=png overwrite=true"),
            Job("twins", "twins", "format=tiff overwrite=true part=1/2")]
    run_jobs(PLUG_IN, *jobs)
    assert [job.verdict() for job in jobs] == ["ok", "ok", "failed", "failed", "failed"]
    assert Path("kept/a.png").read_text() == "precious" and jobs[0].outcomes() == {"a.png": "skipped"}
    assert is_frosted("replaced/a.png") and files_in("replaced") == ["a.png"]
    assert Path("in/a.png").read_bytes() == original
    assert jobs[3].outcomes() == {"a.png": "written", "a.tif": "error"}
    assert not is_frosted("twins/a.tif")


def test_profile_and_metadata():
    names = ["a.jpg", "b.png", "c.tif", "d.webp"]
    for name in names:
        save(Image.new("RGB", SIZE, (200, 50, 50)), f"in/{name}", icc_profile=odd_profile(),
             dpi=(240, 240), lossless=True)
    output_of("exiftool", "-overwrite_original", "-EXIF:Model=Camera 7", "-XMP-dc:Title=花园",
              "-EXIF:DateTimeOriginal=2020:02:03 04:05:06", "-IPTC:Keywords=garden", "in")
    output_of("exiftool", "-overwrite_original", "-Orientation#=6", "-Comment=A note", "in/a.jpg")
    job = Job("in")
    run_jobs(PLUG_IN, job)
    for name in names:
        result = Image.open(f"out/{name}")
        assert red_of(result.info["icc_profile"]) == red_of(odd_profile()), name
        assert all(abs(a - b) <= 3 for a, b in zip(result.getpixel((9, 9)), (200, 50, 50))), name
        tags = output_of("exiftool", "-s3", "-Model", "-Title", "-DateTimeOriginal", f"out/{name}")
        assert tags.splitlines() == ["Camera 7", "花园", "2020:02:03 04:05:06"], (name, tags)
        assert name == "d.webp" or round(result.info["dpi"][0]) == 240, name
    tags = output_of("exiftool", "-s3", "-IPTC:Keywords", "-Comment", "out/a.jpg")
    assert tags.splitlines() == ["garden", "A note"], tags
    upright = Image.open("out/a.jpg")
    assert upright.size == SIZE[::-1] and upright.getexif().get(274, 1) == 1


def test_kinds_of_picture():
    save(checker().convert("P"), "in/palette.png")
    save(checker(), "in/still.gif")
    save(Image.new("I;16", SIZE, 12345), "in/deep.png")
    save(Image.new("CMYK", SIZE, (0, 0, 0, 0)), "in/print.jpg")
    save(Image.new("RGBA", SIZE, (0, 0, 0, 0)), "clear.png")
    save(checker(), "checker.png")
    jobs = [Job("in"), Job("clear.png", words="format=JPEG"),
            Job("checker.png", words="format=webp quality=100"),
            Job("checker.png", words="format=exr"), Job("out/checker.exr", "back", "format=png")]
    run_jobs(PLUG_IN, *jobs)
    assert all(job.verdict() == "ok" for job in jobs), [job.lines for job in jobs]
    assert all(is_frosted(f"out/{name}") for name in ("palette.png", "still.png", "checker.webp"))
    assert Image.open("out/deep.png").getextrema() == (12345, 12345)
    assert Image.open("out/clear.jpg").convert("L").getextrema() == (255, 255)


def test_layers_are_merged():
    """The top layer covers the left half, and the saved selection must not limit the filter."""
    save(checker(), "checker.png")
    start_gimp(PLUG_IN, """
        (let* ((image (car (gimp-image-new 96 64 RGB)))
               (add (lambda ()
                      (let ((layer (car (gimp-file-load-layer RUN-NONINTERACTIVE image "checker.png"))))
                        (gimp-image-insert-layer image layer 0 0)
                        layer)))
               (bottom (add))
               (top (add)))
          (gimp-drawable-fill top FILL-WHITE)
          (gimp-layer-set-offsets top -48 0)
          (gimp-image-select-rectangle image CHANNEL-OP-REPLACE 0 0 5 5)
          (if (defined? 'gimp-get-images)
              (gimp-xcf-save RUN-NONINTERACTIVE image "layers.xcf")
              (gimp-xcf-save RUN-NONINTERACTIVE image top "layers.xcf" "layers.xcf")))
        """).communicate()
    job = Job("layers.xcf", words="radius=10")
    run_jobs(PLUG_IN, job)
    result = Image.open("out/layers.png").convert("L")
    assert result.size == SIZE and result.getpixel((5, 30)) == 255
    assert abs(result.getpixel((80, 30)) - 188) <= 1


def test_depth_pairs():
    """A wall on one side is far behind the center, and so outside the sphere."""
    for name, far in ("left [1]", (0, 0, 24, 64)), ("right", (72, 0, 96, 64)):
        depth = Image.new("I;16", SIZE, 1000)
        depth.paste(Image.new("I;16", (24, 64), 9000), far)
        save(depth, f"in/{name}_depth.png")
    for name in "left [1]", "right", "single":
        save(Image.new("RGB", SIZE, "red"), f"in/{name}.png")
    job = Job("in/*.png", "out", "depth-pattern={name}_depth.* depth-type=distance radius=80",
              "color-spread")
    run_jobs(PLUG_IN, job)
    assert job.outcomes() == {"left [1].png": "written", "right.png": "written",
                              "single.png": "error"}, job.lines
    assert "no depth file" in job.reason("single.png")
    for name, grey, red in ("left [1]", 5, 90), ("right", 90, 5):
        result = Image.open(f"out/{name}.png")
        assert result.getpixel((red, 32)) == (255, 0, 0)
        assert len(set(result.getpixel((grey, 32)))) == 1


def test_parts_cover_the_job_once():
    for number in range(4):
        save(checker(), f"in/{number}.png")
    jobs = [Job("in", words=f"part={part}/3 overwrite=true") for part in (1, 2, 3)]
    run_jobs(PLUG_IN, *jobs)
    assert sorted(name for job in jobs for name in job.outcomes()) == files_in("in")


def test_mistakes_are_refused_at_once():
    save(checker(), "in/a.png")
    Path("file").touch()
    cases = {"radius": Job("in", words="radius=-1"), "“quality”": Job("in", words="quality=0"),
             "“part”": Job("in", words="part=3/2"), "“output”": Job("in", words="output=layer"),
             "“filter”": Job("in", name="frost"), "No picture": Job("in/*.jpg"),
             "{name}": Job("in", words="depth-pattern=depth.png"), "a folder": Job("in", ""),
             "needs depth": Job("in", words="units=scene", name="color-spread"),
             "Cannot write": Job("in", "file/out")}
    run_jobs(PLUG_IN, *cases.values())
    for says, job in cases.items():
        assert job.verdict() == "failed" and says in job.reason(), job.lines
    assert not Path("out").exists()


def test_a_killed_run_leaves_only_whole_files():
    save(checker(), "in/a.png")
    save(Image.effect_noise((2500, 2500), 60).convert("RGB"), "in/b.png", compress_level=1)
    with start_gimp(PLUG_IN, Job("in", words="radius=1").scheme("report"),
                    start_new_session=True) as gimp:
        while gimp.poll() is None and not list(Path("tmp").glob("frostbloom-*/b.png")):
            time.sleep(0.005)
        for process in output_of("pgrep", "--session", str(gimp.pid)).split():
            os.kill(int(process), signal.SIGKILL)
    assert files_in("out") == ["a.png"]
    assert Path("report").read_text().splitlines()[-1].startswith("written")


if __name__ == "__main__":
    run_in_folders(globals(), sys.argv[2:])
