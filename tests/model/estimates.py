#!/usr/bin/python3
# SPDX-License-Identifier: GPL-3.0-or-later
"""Estimating: the model's input, wrong models, the cache, and the helper's life. See rig.py."""

import os
import re
import signal
import struct
import subprocess
import time
from pathlib import Path

import numpy as np
from PIL import Image

import rig
from rig import Client, client_with_runtime, is_running, models, noise, tap, wait_until
from models import channel_model, node

COLORS = ("red", "green", "blue")
MEAN, DEVIATION = np.array([0.485, 0.456, 0.406]), np.array([0.229, 0.224, 0.225])
CACHE = Path("cache/frostbloom/depth")
MAGIC = 0x31444246


def seen(client, pixels, *form):
    """The model's input, as sRGB from 0 to 255."""
    planes = [client.estimate(pixels, channel_model(color), *form) for color in COLORS]
    return (np.dstack(planes) * DEVIATION + MEAN) * 255


def linear(srgb):
    value = srgb / 255
    return np.where(value <= 0.04045, value / 12.92, ((value + 0.055) / 1.055) ** 2.4)


def test_channels_normalization_and_orientation_are_exact():
    pixels = noise(784, 518)
    with client_with_runtime() as client:
        assert abs(seen(client, pixels) - pixels).max() < 0.001


def test_sizes():
    sizes = {(1500, 1000): (784, 518), (300, 400): (518, 686), (1, 1): (518, 518),
             (3000, 1000): (1554, 518), (5000, 500): (2800, 280), (1, 9000): (56, 14364)}
    with client_with_runtime() as client:
        for size, expected in sizes.items():
            assert client.estimate(noise(*size), channel_model()).shape[::-1] == expected, size


def test_reducing_averages_light_up_to_the_edges():
    pixels = np.zeros((2072, 2072, 3), np.uint8)
    pixels[:, ::2] = 255
    pixels[1036:1040] = 0
    with client_with_runtime() as client:
        result = seen(client, pixels)
    assert abs(np.delete(result, 259, 0) - 188).max() < 1 and abs(result[259]).max() < 0.01


def test_enlarging_is_smooth_and_centered():
    ramp = np.linspace(0.1, 0.9, 37, dtype=np.float32)
    with client_with_runtime() as client:
        result = seen(client, np.tile(ramp, (37, 1)), "Y float")
    expected = np.interp((np.arange(518) + 0.5) / 14 - 0.5, range(37), ramp)
    assert abs(linear(result) - expected[None, :, None]).max() < 0.006


def test_formats_and_spaces():
    pixels = noise(518, 518)
    light = linear(pixels)
    to_adobe = np.array([[0.71513, 0.28487, 0], [0, 1, 0], [0, 0.04116, 0.95884]])
    with client_with_runtime() as client:
        for stored, *form in [(pixels.astype(np.uint16) * 257, "R'G'B' u16"),
                              (light.astype(np.float16), "RGB half"), (light, "RGB double"),
                              ((light @ to_adobe.T).astype(np.float32), "RGB float", "Adobish")]:
            assert abs(seen(client, stored, *form) - pixels).max() < 2.01, form
        assert abs(seen(client, pixels[..., 0].copy(), "Y' u8") - pixels[..., :1]).max() < 0.01


def test_transparent_pixels_are_gray_whatever_they_hide():
    pixels = np.dstack([noise(518, 518), np.full((518, 518), 255, np.uint8)])
    pixels[:, 200:, 3] = 0
    with client_with_runtime() as client:
        result = seen(client, pixels, "R'G'B'A u8")
        assert abs(result[:, :200] - pixels[:, :200, :3]).max() < 0.01
        assert abs(result[:, 200:] - 118).max() < 1
        assert abs(seen(client, np.zeros((9, 9, 4), np.uint8), "R'G'B'A u8") - 118).max() < 1


def test_high_dynamic_range_is_exposed_and_nan_is_harmless():
    pixels = noise(518, 518)
    light = (linear(pixels) * 64).astype(np.float32)
    light[0, :5] = np.array([np.nan, np.inf, -np.inf, 3e38, -5])[:, None]
    with client_with_runtime() as client:
        result = seen(client, light, "RGB float")
    assert result.min() > -0.01 and result.max() < 255.01
    assert abs(result - pixels)[1:].mean() < 15


def test_output_shapes_come_from_the_model():
    halved = models.save("halved.onnx", [
        node("ReduceMean", ["picture"], "gray", axes=[1]),
        node("MaxPool", ["gray"], "depth", kernel_shape=[2, 2], strides=[2, 2])])
    with client_with_runtime() as client:
        assert client.estimate(noise(), halved).shape == (259, 392)


def test_wrong_models():
    same = [node("Identity", ["red"], "depth")]
    zero = node("Sub", ["red", "red"], "zero")
    Path("empty.onnx").write_bytes(b"")
    Path("cut.onnx").write_bytes(Path(channel_model()).read_bytes()[:100])
    cases = {
        "absent.onnx": "There is no depth model",
        "empty.onnx": "is damaged",
        "cut.onnx": "is damaged",
        models.save("two-in.onnx", same, {"picture": models.ANY_PICTURE, "mask": (1,)}): "2 inputs",
        models.save("two-out.onnx", same, outputs=["depth", "blue"]): "2 outputs",
        models.save("fixed.onnx", same, {"picture": (1, 3, 224, 224)}): "any size",
        models.save("rgb.onnx", [], outputs=["picture"]): "one plane",
        models.save("classes.onnx", [node("ReduceMean", ["red"], "depth", axes=[1], keepdims=0)]):
            "one plane",
        models.save("labels.onnx", [node("ArgMax", ["picture"], "depth", axis=1)],
                    output_type=models.INT64): "one plane",
        models.save("nan.onnx", [zero, node("Div", ["zero", "zero"], "depth")]): "not numbers",
        models.save("flat.onnx", [zero], outputs=["zero"]): "same depth everywhere",
    }
    with client_with_runtime() as client:
        for model, words in cases.items():
            reply = client.failure(noise(), model)
            assert reply.startswith("error") and words in reply and model in reply, reply
    assert not list(CACHE.glob("*"))


def test_wrong_runtimes_and_helpers():
    Path("text.so").write_text("not a library")
    for variables, words in [
            ({"FROSTBLOOM_ONNXRUNTIME": "absent.so"}, "There is no library"),
            ({}, "cannot be loaded as ONNX Runtime"),
            ({"FROSTBLOOM_DEPTH_HELPER": "/absent"}, "Install Frostbloom again"),
            # It does not read the request, which would raise SIGPIPE.
            ({"FROSTBLOOM_DEPTH_HELPER": "/bin/true"}, "stopped before it was done")]:
        with Client(**{"FROSTBLOOM_ONNXRUNTIME": "text.so"} | variables) as client:
            reply = client.failure(noise(), channel_model())
            assert reply.startswith("error") and words in reply, reply


def test_the_argument_wins_over_the_variable_and_that_over_the_installed_model():
    rig.INSTALLED.mkdir(parents=True)
    channel_model("red", rig.INSTALLED / rig.MODEL_NAME)
    with client_with_runtime() as client:
        red, green, blue = (client.estimate(noise(), channel_model(color)) for color in COLORS)
        assert (client.estimate(noise(), "") == red).all()
    with client_with_runtime(FROSTBLOOM_DEPTH_MODEL="green.onnx") as client:
        assert (client.estimate(noise(), "") == green).all()
        assert (client.estimate(noise(), "blue.onnx") == blue).all()


def test_a_damaged_installed_model_names_the_command():
    rig.INSTALLED.mkdir(parents=True)
    (rig.INSTALLED / rig.MODEL_NAME).write_text("damaged")
    with client_with_runtime() as client:
        assert re.search("is damaged .* run: .* --setup$", client.failure(noise(), ""))


def test_the_cache_serves_other_processes_and_starts_no_helper():
    model, pixels = channel_model(), noise()
    with client_with_runtime() as client:
        first = client.estimate(pixels, model)
    with client_with_runtime() as client:
        assert (client.estimate(pixels, model) == first).all() and not client.helpers()
        pixels[-1, -1] ^= 128
        second = client.estimate(pixels, model)
        assert (second != first).any()
        assert (client.estimate(pixels, channel_model("blue", model)) != second).any()
    assert CACHE.stat().st_mode & 0o077 == 0


def test_damaged_entries_are_made_again():
    model = channel_model()
    with client_with_runtime() as client:
        first = client.estimate(noise(), model)
        [entry] = CACHE.iterdir()
        good = entry.read_bytes()
        for bad in (b"", good[:-1], good[:999] + bytes([good[999] ^ 1]) + good[1000:],
                    good[:4] + b"\xff" * 8 + good[12:]):
            entry.write_bytes(bad)
            assert (client.estimate(noise(), model) == first).all() and entry.read_bytes() == good


def test_the_least_recently_used_entry_goes():
    model = channel_model()
    with client_with_runtime(FROSTBLOOM_DEPTH_CACHE_MB="4") as client:  # two entries
        for seed, runs in [(1, 1), (2, 2), (1, 2), (3, 3), (1, 3), (2, 4)]:
            client.estimate(noise(seed=seed), model)
            assert len(client.helpers()) == runs, (seed, runs)
            assert sum(entry.stat().st_size for entry in CACHE.iterdir()) <= 4e6
            time.sleep(0.02)  # files' times are no finer than the kernel's tick


def test_a_cache_that_is_off_or_unwritable_loses_nothing():
    with client_with_runtime(FROSTBLOOM_DEPTH_CACHE_MB="0") as client:
        first = client.estimate(noise(), channel_model())
    assert not CACHE.exists()
    Path("file").write_text("")
    with client_with_runtime(XDG_CACHE_HOME=os.path.abspath("file")) as client:
        assert (client.estimate(noise(), channel_model()) == first).all()


def test_the_helper_stays_only_while_held():
    model = channel_model()
    with client_with_runtime() as client:
        client.estimate(noise(), model)
        wait_until(lambda: not is_running(client.helpers()[0]))
        client.ask("hold")
        client.ask("hold")
        for seed in range(2, 5):
            client.estimate(noise(20 * seed, 50, seed), model)
        client.ask("release")
        _, held = client.helpers()
        assert is_running(held)
        os.kill(held, signal.SIGKILL)  # between two estimates, it is simply replaced
        wait_until(lambda: not Path(f"/proc/{held}").exists())
        time.sleep(0.1)
        red = client.estimate(noise(seed=5), model)
        assert (client.estimate(noise(seed=5), channel_model("blue")) != red).any()
        client.ask("release")
        wait_until(lambda: not any(map(is_running, client.helpers())))


def test_the_helper_ends_with_its_parent():
    client = client_with_runtime()
    client.ask("hold")
    client.estimate(noise(), channel_model())
    client.process.kill()
    wait_until(lambda: not is_running(client.helpers()[0]))
    client.process.communicate()


def test_cancel_kills_the_helper_and_wakes_waiting_threads():
    model = models.slow_model()
    with client_with_runtime() as client:
        for is_inferring in (False, True):
            client.start(noise(50, 50), model)
            client.start(noise(50, 50, seed=2), model)
            wait_until(lambda: any(map(is_running, client.helpers())))
            if is_inferring:  # then not even a hold keeps it
                client.ask("hold")
                wait_until(lambda: rig.processor_seconds(client.helpers()[-1]) > 1)
            os.kill(client.helpers()[-1], signal.SIGSTOP)  # so that only a kill can end it
            client.send("cancel")
            wait_until(lambda: not any(map(is_running, client.helpers())))
            assert client.reply() == "cancelled" and client.reply() == "cancelled"
        client.estimate(noise(), channel_model())
        client.ask("release")


def test_a_killed_helper_is_an_error():
    with client_with_runtime() as client:
        client.start(noise(50, 50), models.slow_model())
        wait_until(lambda: any(rig.processor_seconds(pid) > 1 for pid in client.helpers()))
        os.kill(client.helpers()[0], signal.SIGKILL)
        assert "stopped before it was done" in client.reply()
        client.estimate(noise(), channel_model())


def test_threads_get_their_own_results():
    model, pictures = channel_model(), [noise(518, 518, seed % 3) for seed in range(6)]
    with client_with_runtime() as client:
        client.ask("hold")
        for pixels in pictures:
            client.start(pixels, model)
        assert all(client.reply().startswith("ok 518 518") for _ in pictures)
        assert len(client.helpers()) == 1
        client.ask("release")
    for number, pixels in enumerate(pictures, 1):
        red = np.fromfile(f"{number}.depth", np.float32) * DEVIATION[0] + MEAN[0]
        assert abs(red * 255 - pixels[..., 0].ravel()).max() < 0.001


def test_protocol():
    def serve(requests):
        return subprocess.run([rig.HELPER, "--serve", "--model", channel_model()], input=requests,
                              env=rig.environment(FROSTBLOOM_ONNXRUNTIME=models.runtime(),
                                                  TSAN_OPTIONS=rig.UNWATCHED),
                              capture_output=True, check=False)
    header = struct.pack("=4I", MAGIC, 3, 2, 0)
    reply = header + np.full(6, np.float32(-0.485) / np.float32(0.229), np.float32).tobytes()
    done = serve((header + bytes(18)) * 2 + header + bytes(5))
    assert (done.returncode, done.stdout, done.stderr) == (0, reply * 2, b""), done
    for bad in (b"not a request at all", struct.pack("=4I", MAGIC, 1 << 16, 1 << 16, 0)):
        done = serve(bad)
        assert done.returncode == 1 and not done.stdout and b"not a request" in done.stderr, done


def test_a_full_model_tells_near_from_far_in_steady_memory():
    model, folder = models.full_model(), tap.real_pictures() / "estimated"
    pixels = np.asarray(Image.open(folder / "street.jpg").convert("RGB"))
    peaks = []
    with client_with_runtime(FROSTBLOOM_DEPTH_CACHE_MB="0") as client:
        client.ask("hold")
        for _ in range(2):
            depth = client.estimate(pixels, model)
            status = Path(f"/proc/{client.helpers()[0]}/status").read_text()
            peaks.append(int(re.search(r"VmHWM:\s*(\d+)", status)[1]))
        client.ask("release")
    published = Image.open(folder / "street-depth.png").convert("F").resize(depth.shape[::-1])
    assert np.corrcoef(depth.ravel(), np.asarray(published).ravel())[0, 1] > 0.9
    assert peaks[1] < 1.1 * peaks[0], peaks


rig.run(globals())
