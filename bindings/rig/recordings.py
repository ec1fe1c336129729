"""Usage: recordings.py FOLDER

Writes the audio files that `music/scene.ron` plays. Each glides, so that no two places in it are alike.
"""

import math
import struct
import sys
from pathlib import Path


def chunk(name: bytes, body: bytes) -> bytes:
    return name + struct.pack("<I", len(body)) + body + bytes(len(body) % 2)


def glide(rate: int, seconds: float, hertz: list[float]) -> bytes:
    """The format and the samples, with one channel for each pitch."""
    times = (frame / rate for frame in range(round(seconds * rate)))
    samples = [round(8000 * math.sin(math.tau * pitch * time * (1 + time))) for time in times for pitch in hertz]
    form = struct.pack("<HHIIHH", 1, len(hertz), rate, 2 * len(hertz) * rate, 2 * len(hertz), 16)
    return chunk(b"fmt ", form) + chunk(b"data", struct.pack(f"<{len(samples)}h", *samples))


def loop(start: int, end: int) -> bytes:
    return chunk(b"smpl", struct.pack("<28xI4x8xII8x", 1, start, end - 1))


def markers(names: dict[int, str]) -> bytes:
    points = b"".join(struct.pack("<I4x4s8xI", frame, b"data", frame) for frame in names)
    labels = b"".join(chunk(b"labl", struct.pack("<I", at) + name.encode() + b"\0") for at, name in names.items())
    return chunk(b"cue ", struct.pack("<I", len(names)) + points) + chunk(b"LIST", b"adtl" + labels)


def write(name: str, chunks: bytes) -> None:
    path = Path(sys.argv[1], name)
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(chunk(b"RIFF", b"WAVE" + chunks))


write("songs/calm.wav", glide(48000, 1.5, [220, 330]) + loop(12000, 60000))
write("songs/battle.wav", glide(48000, 6, [150, 200]))
write("line.wav", glide(44100, 1, [700]) + markers({4410: "Hello", 22050: "größe"}))
