"""How alike two words are in meaning, from a small table of word vectors that `kinescribe train search` distils."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

BUNDLED_WORDS = Path(__file__).with_name("words-1.npz")
_UNRELATED, _SAME = 0.4, 0.8  # cosines


@cache
def _table() -> tuple[NDArray[np.bytes_], NDArray[np.int8]]:
    with np.load(BUNDLED_WORDS) as stored:
        return stored["keys"], stored["vectors"]


def vectors_of(keys: Sequence[str]) -> NDArray[np.float32]:
    """A row of length one for each key, or of zeros for one that the table lacks."""
    known, vectors = _table()
    wanted = np.array([key.encode(errors="replace")[:40] for key in keys], np.bytes_)
    rows = np.searchsorted(known, wanted).clip(max=len(known) - 1)
    found = vectors[rows].astype(np.float32) * (known[rows] == wanted)[:, None]
    return found / (np.linalg.norm(found, axis=1, keepdims=True) + np.float32(1e-6))


def likeness(key: str, others: NDArray[np.float32]) -> NDArray[Any]:
    """From 0 for an unrelated word to 1 for a synonym, for each row of `others`."""
    return ((others @ vectors_of([key])[0] - _UNRELATED) / (_SAME - _UNRELATED)).clip(0, 1)
