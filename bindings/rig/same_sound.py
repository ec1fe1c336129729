"""Usage: same_sound.py HEARD EXPECTED [HEARD EXPECTED ...]

Fails unless each HEARD (raw floats from a host, in stereo or surround) is within -80 dB of its EXPECTED
(a float WAV from `patchcue`), and silent after that ends.
"""

import math
import struct
import sys
from array import array
from collections.abc import Sequence
from itertools import zip_longest
from pathlib import Path

LIMIT_DB = -80


def stereo_samples(wav: bytes) -> Sequence[float]:
    (channels,) = struct.unpack_from("<H", wav, wav.index(b"fmt ") + 10)
    start = wav.index(b"data") + 8
    (size,) = struct.unpack_from("<I", wav, start - 4)
    samples = array("f", wav[start : start + size])
    return samples if channels >= 2 else [side for sample in samples for side in (sample, sample)]


def error_db(heard: Sequence[float], expected: Sequence[float]) -> float:
    error = math.fsum((a - b) ** 2 for a, b in zip_longest(heard, expected, fillvalue=0))
    ratio = error / math.fsum(sample * sample for sample in expected)
    return -math.inf if ratio == 0 else 10 * math.log10(ratio)


paths = [Path(argument) for argument in sys.argv[1:]]
errors = []
for heard, expected in zip(paths[::2], paths[1::2], strict=True):
    errors.append(error_db(array("f", heard.read_bytes()), stereo_samples(expected.read_bytes())))
    print(f"{heard.stem}: {errors[-1]:.1f} dB", "" if errors[-1] <= LIMIT_DB else "FAILED")
sys.exit(not errors or not all(error <= LIMIT_DB for error in errors))
