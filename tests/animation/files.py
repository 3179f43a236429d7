#!/usr/bin/python3 -B
# SPDX-License-Identifier: GPL-3.0-or-later
"""Exported animations, as Pillow and ffmpeg read them. Usage: files.py EXPORT-MOVIE [TEST...]"""

import io
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
from PIL import Image, ImageCms, ImageSequence

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "support"))
import tap

PROGRAM = os.path.abspath(sys.argv[1])
TYPES = ("mp4", "webp", "gif")
RED, GREEN, BLUE = (200, 30, 40), (40, 180, 60), (30, 60, 210)


def flag(width=192, height=128):
    """Three colored stripes over a smooth ramp."""
    pixels = np.zeros((height, width, 3), "uint8")
    for i, color in enumerate((RED, GREEN, BLUE)):
        pixels[:, i * width // 3:] = color
    ramp = np.linspace(0, 1, width)[:, None]
    pixels[height * 3 // 4:] = (1 - ramp) * (250, 200, 40) + ramp * (20, 90, 160)
    return Image.fromarray(pixels)


def attempt(words, *rest, photo="photo.png", wrap=(), **env):
    if not os.path.exists(photo):
        flag().save(photo)
    os.makedirs("tmp", exist_ok=True)
    done = subprocess.run([*wrap, PROGRAM, photo, f"frames=6 {words}", *rest], check=False,
                          env={**os.environ, "TMPDIR": "tmp", **env}, capture_output=True,
                          encoding="utf-8", timeout=300)
    assert not os.listdir("tmp"), "a temporary file was left behind"
    return done


def export(name, words="", **options):
    if name.endswith(".mp4") and not shutil.which("ffmpeg"):
        raise tap.Skip("there is no ffmpeg")
    done = attempt(f"export='{name}' {words}", **options)
    assert done.returncode == 0, done.stderr
    return name


def refused(words, says, *rest, **options):
    done = attempt(words, *rest, **options)
    assert done.returncode == 1 and says in done.stderr, (done.returncode, done.stderr)


def probe(name):
    return json.loads(subprocess.check_output(
        ["ffprobe", "-v", "error", "-show_streams", "-of", "json", f"file:{name}"]))["streams"][0]


def read(name):
    """The frames as RGBA, and their durations in milliseconds."""
    if name.endswith(".mp4"):
        stream = probe(name)
        raw = subprocess.check_output(
            ["ffmpeg", "-v", "error", "-i", f"file:{name}", "-sws_flags", "accurate_rnd+full_chroma_int",
             "-f", "rawvideo", "-pix_fmt", "rgba", "-"])
        frames = np.frombuffer(raw, "uint8").reshape(-1, stream["height"], stream["width"], 4)
        return frames.astype(int), [1000 * float(stream["duration"]) / len(frames)] * len(frames)
    with Image.open(name) as movie:
        assert movie.format.lower() == name.rsplit(".", 1)[1].lower() and movie.info["loop"] == 0
        shots = [(np.array(frame.convert("RGBA"), int), frame.info["duration"])
                 for frame in ImageSequence.Iterator(movie)]
    return np.array([pixels for pixels, _ in shots]), [duration for _, duration in shots]


def stripes(frame):
    return np.array([frame[20:60, x:x + 24, :3].mean((0, 1)) for x in (20, 84, 148)])


def test_gray_becomes_the_photo():
    for kind in TYPES:
        frames, durations = read(export(f"-y 50%d é.{kind}"))
        assert frames.shape[1:3] == (128, 192) and round(sum(durations)) == 6 * 40 + 400 + 1200
        assert np.ptp(stripes(frames[0]), axis=1).max() <= 2, kind
        # One step of chroma is two levels, and the lossy types may be two steps off.
        assert np.abs(stripes(frames[-1]) - (RED, GREEN, BLUE)).max() <= 4, kind
        assert np.abs(frames[-1][..., :3] - np.array(flag())).mean() < 3, kind


def test_holds_and_the_way_back():
    words = "there-and-back=true frame-time=80 hold-start=240 hold-end=800 export-quality=100"
    for kind in "webp", "gif":
        frames, durations = read(export(f"loop.{kind}", words))
        assert durations == [320, 80, 80, 80, 80, 880, 80, 80, 80, 80], durations
        assert np.array_equal(frames[1:5], frames[:5:-1]), kind
    exact, _ = read("loop.webp")
    assert np.array_equal(exact[5][..., :3], np.array(flag()))
    video, _ = read(export("loop.mp4", words))
    shown = [np.abs(exact[:6] - frame).mean((1, 2, 3)).argmin() for frame in video]
    assert shown == list(np.repeat([0, 1, 2, 3, 4, 5, 4, 3, 2, 1], np.array(durations) // 40))


def test_odd_times_keep_the_length():
    for kind, shortest in ("gif", 20), ("webp", 11), ("mp4", 16):
        for time in 10, 33:
            _, durations = read(export(f"odd.{kind}", f"frames=30 frame-time={time} hold-end=200"))
            assert min(durations) >= shortest and abs(sum(durations) - 30 * time - 600) <= 17


def test_mp4_plays_everywhere():
    flag(193, 129).save("photo.png")
    stream = probe(export("odd.mp4", "export-quality=100"))
    wanted = {"codec_name": "h264", "profile": "High", "pix_fmt": "yuv420p", "width": 192,
              "height": 128, "r_frame_rate": "25/1", "nb_frames": "46", "color_range": "tv",
              "color_space": "bt709", "color_primaries": "bt709", "color_transfer": "iec61966-2-1"}
    assert {key: stream[key] for key in wanted} == wanted, stream
    contents = Path("odd.mp4").read_bytes()
    assert contents.index(b"moov") < contents.index(b"mdat")


def test_sizes():
    flag(1200, 2400).save("photo.png")
    for words, size in ("", (960, 1920)), ("frame-size=480p", (428, 854)), ("frame-width=75", (75, 150)):
        assert Image.open(export("sized.GIF", f"frames=2 {words}")).size == size


def test_gif_is_steady_and_dithered():
    frames, _ = read(export("steady.gif", "frames=12"))
    exact, _ = read(export("exact.webp", "frames=12 export-quality=100"))
    assert len(np.unique(frames.reshape(-1, 4), axis=0)) <= 256
    still = (exact[1:] == exact[:-1]).all(-1)
    assert still.mean() > 0.5 and np.array_equal(frames[1:][still], frames[:-1][still])

    # Far more colors than a palette has: dither brings the local mean closer than any one pixel.
    x, y = np.meshgrid(np.arange(256), np.arange(256))
    photo = np.dstack([x, y, 255 - x]).astype("uint8")
    Image.fromarray(photo).save("photo.png")
    error = read(export("ramps.gif"))[0][-1][..., :3] - photo
    assert np.abs(error.reshape(64, 4, 64, 4, 3).mean((1, 3))).mean() < 0.4 * np.abs(error).mean()


def test_a_slow_fade_arrives_in_webp():
    Image.new("RGB", (192, 128), (140, 120, 100)).save("photo.png")
    frames, _ = read(export("slow.webp", "frames=60 fade=2000 noise=0 radius=0"))
    exact, _ = read(export("exact.webp", "frames=60 fade=2000 noise=0 radius=0 export-quality=100"))
    assert np.abs(exact[-1] - exact[0]).max() > 15 and np.abs(frames[-1] - exact[-1]).max() <= 3


def test_colors_go_out_as_srgb():
    srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB"))
    swapped = srgb.tobytes().replace(b"rXYZ", b"?XYZ").replace(b"gXYZ", b"rXYZ").replace(b"?XYZ", b"gXYZ")
    flag().save("photo.png", icc_profile=swapped)
    wanted = ImageCms.profileToProfile(flag(), ImageCms.ImageCmsProfile(io.BytesIO(swapped)), srgb)
    assert np.abs(np.array(wanted, int) - np.array(flag())).max() > 100
    frames, _ = read(export("managed.webp", "export-quality=100"))
    assert np.abs(frames[-1][..., :3] - np.array(wanted)).max() <= 1


def test_transparency():
    photo = flag().convert("RGBA")
    photo.paste((0, 0, 0, 0), (0, 0, 64, 128))
    photo.save("photo.png")
    for kind in "webp", "gif":
        frames, _ = read(export(f"clear.{kind}", "there-and-back=true"))
        assert (frames[:, :, :64, 3] == 0).all() and (frames[:, :, 64:, 3] == 255).all(), kind
    assert np.abs(stripes(read(export("white.mp4"))[0][-1]) - ((255,) * 3, GREEN, BLUE)).max() <= 3


def test_cancelling_leaves_the_old_file():
    for kind in TYPES:
        old = Path(export(f"old.{kind}", "frames=2")).read_bytes()
        for when in "0.1", "0.6", "1":
            refused(f"export=old.{kind}", "cancelled", when)
        assert Path(f"old.{kind}").read_bytes() == old
    assert sorted(os.listdir()) == ["old.gif", "old.mp4", "old.webp", "photo.png", "tmp"]


def test_a_killed_export_leaves_nothing():
    """As by GIMP's Cancel button: here the stand-in for ffmpeg kills the process that started it."""
    Path("killer").write_text('#!/bin/sh\nfor last; do :; done\necho half >"$last"\nkill -9 $PPID\n')
    os.chmod("killer", 0o755)
    assert attempt("export=a.mp4", FROSTBLOOM_FFMPEG="./killer").returncode == -9
    assert sorted(os.listdir()) == ["killer", "photo.png", "tmp"]


def test_a_full_disk_leaves_the_old_file():
    private = ["unshare", "--map-root-user", "--mount"]
    os.mkdir("small")
    mount = "mount -t tmpfs -o size=8k tmpfs small"
    if subprocess.run([*private, "sh", "-c", mount], capture_output=True, check=False).returncode:
        raise tap.Skip("a small file system cannot be mounted here")
    Image.fromarray(np.random.default_rng(1).integers(0, 256, (128, 192, 3), "uint8")).save("photo.png")
    script = f'{mount}; echo old >small/a.webp; "$@"; status=$?; ls -A small; cat small/*; exit $status'
    for folder in "tmp", "small":
        done = attempt("export=small/a.webp", wrap=[*private, "sh", "-c", script, "-"], TMPDIR=folder)
        assert done.returncode == 1 and "No space left" in done.stderr, done.stderr
        assert done.stdout == "a.webp\nold\n", done.stdout


def test_a_replaced_file_keeps_its_mode_and_its_links():
    Path("private.gif").touch(0o600)
    os.symlink("private.gif", "link.gif")
    export("link.gif")
    assert os.path.islink("link.gif") and len(read("private.gif")[0]) == 6
    assert os.stat("private.gif").st_mode & 0o777 == 0o600


def test_refusals():
    flag().save("photo.webp")
    flag().convert("L").save("depth.webp", lossless=True)
    os.symlink("photo.webp", "link.webp")
    os.mkdir("folder.gif")
    Path("kept.gif").touch(0o444)
    before = Path("photo.webp").read_bytes()
    for name in "photo.webp", "./tmp/../photo.webp", "link.webp":
        refused(f"export={name}", "file of the photo", photo="photo.webp")
    assert Path("photo.webp").read_bytes() == before
    refused("export=depth.webp depth-file=depth.webp", "file of the photo or of its depth")
    refused("export=a.avi", ".mp4, .webp or .gif")
    refused("export=a.gif frames=1", "“frames”")
    refused("export=a.gif output=mask", "“output”")
    refused("export=nowhere/a.gif", "folder does not exist")
    refused("export=folder.gif", "not an ordinary file")
    refused("export=kept.gif", "read-only")
    refused("export=a.mp4 frame-width=1", "2 to 16384 a side")


def test_trouble_with_ffmpeg():
    refused("export=a.mp4", "apt install ffmpeg", FROSTBLOOM_FFMPEG="./missing")
    for complaint, says in ("Unknown encoder 'libx264'", "no H.264 encoder"), ("Ouch", "Ouch"):
        Path("broken").write_text(f'#!/bin/sh\necho "{complaint}" >&2\nexit 1\n')
        os.chmod("broken", 0o755)
        refused("export=a.mp4", says, FROSTBLOOM_FFMPEG="./broken")
    assert not os.path.exists("a.mp4")


tap.run_in_folders(globals(), sys.argv[2:])
