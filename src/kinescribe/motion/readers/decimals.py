"""Rows of decimal numbers to an array, several times faster than `np.loadtxt`, with the very same values.

Eight characters are loaded as one integer and turned into a number by three multiplications, for all numbers at once.
"""

import numpy as np

from kinescribe.motion.joints import Array

_EACH_BYTE = 0x0101010101010101
_ZEROS = ord("0") * _EACH_BYTE
_MOST_DIGITS = 8  # after the point; before it, one fewer
_LONGEST_TEXT = 2**21  # the work takes some thirty times its size in memory
_MOST_UNUSUAL = 0.2  # a share of the numbers, past which `np.loadtxt` alone is quicker


def decimal_rows(text: str, width: int) -> Array | None:
    """(rows, width) in single precision, or None unless each line is blank or holds that many numbers."""
    if len(text) > _LONGEST_TEXT:
        return None
    padded = f"\n{text}\n{' ' * 3 * _MOST_DIGITS}".encode()
    letters = np.frombuffer(padded, np.uint8)
    ends_line = letters == ord("\n")
    is_space = ends_line | (letters == ord(" ")) | (letters == ord("\t"))
    edges = np.flatnonzero(is_space[1:] != is_space[:-1])
    starts, stops = edges[::2] + 1, edges[1::2] + 1
    counts = np.diff(starts.searchsorted(np.flatnonzero(ends_line)))
    if counts[counts != width].any():
        return None
    values, unusual = _values(letters, starts, stops)
    if len(unusual) > _MOST_UNUSUAL * len(values):
        return None
    if len(unusual):  # such as 1e-05 and nan
        words = [
            padded[start:stop] for start, stop in zip(starts[unusual].tolist(), stops[unusual].tolist(), strict=True)
        ]
        try:
            values[unusual] = np.loadtxt([b",".join(words).decode()], np.float32, None, ",").reshape(len(words))
        except ValueError:
            return None
    return values.reshape(-1, width)


def _values(letters: Array, starts: Array, stops: Array) -> tuple[Array, Array]:
    """Each word's value, and the places of those that aren't a sign, digits, a point and digits."""
    eights = np.ndarray(len(letters) - 7, "<u8", letters, strides=1).copy()
    negative = letters.take(starts) == ord("-")
    starts = starts + negative
    whole = eights.take(starts) ^ _ZEROS
    others = _not_digits(whole)
    whole_digits = np.bitwise_count(~others & (others - 1)) >> 3
    whole <<= 64 - 8 * whole_digits

    points = starts + whole_digits
    after = np.minimum(stops - points, _MOST_DIGITS + 2).astype(np.int8)  # the point and its digits
    decimals = np.clip(after - 1, 0, _MOST_DIGITS).view(np.uint8)
    fraction = eights[1:].take(points) ^ _ZEROS
    fraction &= ~(np.uint64(2**64 - 1) << 8 * decimals)

    unusual = (letters.take(points) != ord(".")) & (after > 0)
    unusual |= (whole_digits == _MOST_DIGITS) | (after > _MOST_DIGITS + 1) | (whole_digits + decimals == 0)
    unusual |= _not_digits(fraction) != 0
    # The integer is exact in double precision, so the one division rounds as a full parser does.
    scaled = _number(whole) * 10**_MOST_DIGITS + _number(fraction)
    values = (scaled.view(np.int64) / 10**_MOST_DIGITS).astype(np.float32)
    values *= 1 - 2 * negative.view(np.int8)
    return values, np.flatnonzero(unusual)


def _not_digits(eights: Array) -> Array:
    """The top bit of each byte that is over 9, up to the first such."""
    return ((eights + 0x76 * _EACH_BYTE) | eights) & (0x80 * _EACH_BYTE)


def _number(digits: Array) -> Array:
    """Eight digits, the lowest byte first, joined in pairs, then fours, then all. They are overwritten."""
    for size in (1, 2, 4):
        pairs = digits.view(f"<u{2 * size}")
        pairs *= (10**size << 8 * size) + 1
        pairs >>= 8 * size
    return digits
