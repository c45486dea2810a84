#!/usr/bin/env python3
"""Writes the courtyard's textures, sky and sounds beside itself. It needs only Python's own library."""

import math
import random
import struct
import wave
import zlib
from pathlib import Path

FOLDER = Path(__file__).parent
SAMPLE_RATE = 16000


def write_grey_png(name, side, get_shade):
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    rows = b"".join(bytes([0] + [round(255 * get_shade(x, y)) for x in range(side)]) for y in range(side))
    header = struct.pack(">IIBBBBB", side, side, 8, 0, 0, 0, 0)
    chunks = chunk(b"IHDR", header) + chunk(b"IDAT", zlib.compress(rows, 9)) + chunk(b"IEND", b"")
    (FOLDER / name).write_bytes(b"\x89PNG\r\n\x1a\n" + chunks)


def write_masonry(name, width, height, side=256):
    """Courses of stones, each shifted by half a stone, with rounded corners and a shade of its own."""

    def get_shade(x, y):
        course = y // height
        x = (x + course % 2 * width // 2) % side
        stone = random.Random(f"{name} {course} {x // width}").uniform(0.84, 1)
        inward = [max(0, 5 - min(at % size + 0.5, size - at % size - 0.5)) for at, size in ((x, width), (y, height))]
        joint = min(max(math.hypot(*inward) - 3, 0) / 1.5, 1)
        return stone + (0.66 - stone) * joint

    write_grey_png(name, side, get_shade)


def write_sky(name, width=64, height=64):
    zenith, horizon, ground = (0.22, 0.45, 0.9), (1.0, 0.9, 0.76), (0.42, 0.32, 0.22)
    pixels = b""
    for row in range(height):
        rise = math.cos(math.pi * (row + 0.5) / height)
        far, share = (zenith, 1 - (1 - rise) ** 4) if rise > 0 else (ground, min(-6 * rise, 1))
        color = [near + (other - near) * share for near, other in zip(horizon, far)]
        exponent = math.frexp(max(color))[1]
        pixels += bytes([int(256 * part / 2**exponent) for part in color] + [exponent + 128]) * width
    (FOLDER / name).write_bytes(f"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y {height} +X {width}\n".encode() + pixels)


def write_sound(name, seconds, get_sample):
    times = [i / SAMPLE_RATE for i in range(round(seconds * SAMPLE_RATE))]
    # The ends fade, so that they do not click.
    samples = [get_sample(t) * min(1, t / 0.002, (seconds - t) / 0.02) for t in times]
    with wave.open(str(FOLDER / name), "wb") as file:
        file.setparams((1, 2, SAMPLE_RATE, 0, "NONE", ""))
        file.writeframes(b"".join(struct.pack("<h", round(32767 * sample)) for sample in samples))


def ring(t, hertz, decay):
    return math.sin(2 * math.pi * hertz * t) * math.exp(-t / decay) if t > 0 else 0


grit = random.Random(1)
write_masonry("paving.png", 64, 64)
write_masonry("bricks.png", 64, 32)
write_sky("sky.hdr")
write_sound("step.wav", 0.12, lambda t: 0.6 * ring(t, 110, 0.025) + 0.2 * grit.uniform(-1, 1) * math.exp(-t / 0.012))
write_sound("chime.wav", 0.5, lambda t: 0.35 * ring(t, 784, 0.06) + 0.4 * ring(t - 0.08, 1175, 0.11))
