"""Embedding the picture perceiver's phrases with SigLIP 2, so that describing a film needn't wait for that."""

import io
from collections.abc import Callable, Sequence

import msgspec
import numpy as np

from kinescribe.film.media.boxes import Floats
from kinescribe.film.networks.matcher import unit
from kinescribe.film.perceive.picture.phrases.books import books
from kinescribe.models.threads import in_threads


def embedded_books(embed: Callable[[Sequence[str]], Floats]) -> bytes:
    """The content of `phrases-1.npz`: each book's phrases, and their embeddings."""
    arrays = {}
    for name, book in books().items():
        means = unit(np.array([rows.mean(0) for rows in in_threads(embed, book.values())]))
        arrays[name] = means.astype(np.float16)
        arrays[f"{name} phrases"] = np.frombuffer(msgspec.json.encode(list(book)), np.uint8)
    np.savez_compressed(content := io.BytesIO(), allow_pickle=False, **arrays)
    return content.getvalue()
