"""Writes NumPy's conversions, of the values for which it defines one, as check.c reads them."""
import sys

import numpy as np

NUMBERS = {"?": 1, "i1": 2, "u1": 3, "i2": 4, "u2": 5, "i4": 6, "u4": 7, "i8": 8, "u8": 9,
           "f4": 10, "f8": 11, "c8": 12, "c16": 13, "f2": 17}
TYPES = {np.dtype(name): number for name, number in NUMBERS.items()}
random = np.random.default_rng(1)
np.seterr(all="ignore")


def values(kind):
    """Any bits, and moderate magnitudes."""
    if kind.kind == "b":
        return np.array([False, True])
    bits = np.frombuffer(random.bytes(1000 * kind.itemsize), kind)
    if kind.kind in "iu":
        return np.concatenate([bits, bits >> random.integers(0, 8 * kind.itemsize, 1000, kind)])
    moderate = np.ldexp(random.uniform(-1, 1, 2000), random.integers(-26, 66, 2000)).astype(kind)
    return np.concatenate([bits[~np.isnan(bits)], moderate])


for source in TYPES:
    for target in TYPES:
        if source.kind == "c" and target.kind != "c":
            continue
        x = values(source)
        if target.kind in "iu":
            limits = np.iinfo(target)
            x = x[[limits.min <= value <= limits.max for value in x.tolist()]]
        head = np.array([TYPES[target], TYPES[source], len(x)], "i4")
        sys.stdout.buffer.write(head.tobytes() + x.tobytes() + x.astype(target).tobytes())
