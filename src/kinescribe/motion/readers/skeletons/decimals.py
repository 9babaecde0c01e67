"""Parse rows of decimal numbers to the same values as `np.loadtxt`, in about two thirds of its time.

Eight characters are loaded as one integer and turned into a number by three multiplications, for all numbers at once.
"""

import numpy as np

from kinescribe.motion.kinematics.joints import Array

_EACH_BYTE = 0x0101010101010101
_ZEROS = ord("0") * _EACH_BYTE
_MOST_DECIMALS = 24
_FEW = 0.02  # a share of the numbers that isn't worth another pass over them all
_LONGEST_TEXT = 2**21  # the work takes some thirty times its size in memory
_MOST_UNUSUAL = 0.2  # a share of the numbers, past which `np.loadtxt` alone is quicker


def decimal_rows(text: str, width: int) -> Array | None:
    """(rows, width) in single precision, or None unless each line is blank or holds that many numbers."""
    if len(text) > _LONGEST_TEXT:
        return None
    padded = f"\n{text}\n{' ' * (_MOST_DECIMALS + 16)}".encode()
    letters = np.frombuffer(padded, np.uint8)
    ends_line = letters == ord("\n")
    is_space = ends_line | (letters == ord(" ")) | (letters == ord("\t"))
    edges = np.flatnonzero(is_space[1:] != is_space[:-1])
    starts, stops = edges[::2] + 1, edges[1::2] + 1
    counts = np.diff(starts.searchsorted(np.flatnonzero(ends_line)))
    if counts[counts != width].any():
        return None
    eights = np.ndarray(len(letters) - 7, "<u8", letters, strides=1).copy()
    exact, is_unusual = (_with_exponents if "e" in text or "E" in text else _decimals)(letters, eights, starts, stops)
    exact[is_unusual] = 0
    values, unusual = exact.astype(np.float32), np.flatnonzero(is_unusual)
    if len(unusual) > _MOST_UNUSUAL * len(values):
        return None
    if len(unusual):  # such as nan, and a few long ones
        words = [
            padded[start:stop] for start, stop in zip(starts[unusual].tolist(), stops[unusual].tolist(), strict=True)
        ]
        try:
            values[unusual] = np.loadtxt([b",".join(words).decode()], np.float32, None, ",").reshape(len(words))
        except ValueError:
            return None
    return values.reshape(-1, width)


def _decimals(letters: Array, eights: Array, starts: Array, stops: Array) -> tuple[Array, Array]:
    """Each word's value, and whether it is something other than a minus, up to seven digits, a point and digits."""
    negative = letters.take(starts) == ord("-")
    starts = starts + negative
    whole = eights.take(starts) ^ _ZEROS
    others = _not_digits(whole)
    whole_digits = np.bitwise_count(~others & (others - 1)) >> 3
    whole <<= 64 - 8 * whole_digits

    points = starts + whole_digits
    decimals = np.minimum(stops - points, _MOST_DECIMALS + 2).astype(np.int8) - 1  # -1 where there is no point
    unusual = (letters.take(points) != ord(".")) & (decimals >= 0)
    unusual |= (whole_digits == 8) | ((whole_digits == 0) & (decimals <= 0))
    scaled = _number(whole).view(np.int64) * 1e8
    for done in range(0, _MOST_DECIMALS, 8):
        fraction = eights[1 + done :].take(points) ^ _ZEROS
        fraction &= ~(np.uint64(2**64 - 1) << 8 * np.clip(decimals - done, 0, 8).view(np.uint8))
        unusual |= _not_digits(fraction) != 0
        scaled += _number(fraction).view(np.int64) * 10.0**-done
        is_longer = decimals > done + 8
        if np.count_nonzero(is_longer) <= _FEW * len(is_longer):
            break
    # Up to eight decimals, `scaled` is an exact integer, so the one division rounds as a full parser does.
    scaled /= 1e8
    scaled *= 1 - 2 * negative.view(np.int8)
    return scaled, unusual | is_longer


def _with_exponents(letters: Array, eights: Array, starts: Array, stops: Array) -> tuple[Array, Array]:
    marks = np.flatnonzero(letters | 32 == ord("e"))
    owners, ends = stops.searchsorted(marks), stops.copy()
    ends[owners] = marks
    values, unusual = _decimals(letters, eights, starts, ends)
    values[owners] *= _powers(letters, eights, marks + 1, stops[owners])
    unusual[owners[1:][owners[1:] == owners[:-1]]] = True
    return values, unusual | np.isnan(values)


def _powers(letters: Array, eights: Array, starts: Array, stops: Array) -> Array:
    """Ten to each exponent. NaN for one that is no signed integer, or that could overflow."""
    signs = letters.take(starts)
    starts = starts + ((signs == ord("-")) | (signs == ord("+")))
    count = np.minimum(stops - starts, 8).astype(np.uint8)
    digits = (eights.take(starts) ^ _ZEROS) << (64 - 8 * count)
    is_integer = (count > 0) & (count < 8) & (_not_digits(digits) == 0)
    exponents = _number(digits).view(np.int64) * np.where(signs == ord("-"), -1, 1)
    return 10.0 ** np.where(is_integer & (abs(exponents) <= 30), exponents, np.nan)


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
