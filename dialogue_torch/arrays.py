"""Python numbers as arrays."""

import struct
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Flags = NDArray[np.bool_]
Indices = NDArray[np.int64]


def table(numbers: Sequence[float], width: int) -> Floats:
    """Rows laid end to end, as a matrix. Packing them is several times faster than `np.array`."""
    packed = bytearray(struct.pack(f"{len(numbers)}f", *numbers))
    return np.frombuffer(packed, np.float32).reshape(-1, width)
