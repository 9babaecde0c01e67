"""Ranking a book's phrases against a picture, by their bundled embeddings."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import msgspec
import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, logsumexp, softmax

from kinescribe.film.media.boxes import Floats
from kinescribe.film.networks.matcher import SCALE, unit
from kinescribe.film.perceive.picture.phrases.books import Phrase

BUNDLED_PHRASES = Path(__file__).with_name("phrases-1.npz")
_CLEARLY = 0.65
"""A phrase needs this share of its line to be said in place of the line's first."""


@dataclass
class Ranking:
    phrases: list[Phrase]
    embeddings: Floats
    usual: Floats | float = 0.0
    """The log odds that each phrase gets on any picture, which are taken off."""

    @cached_property
    def lines(self) -> NDArray[np.intp]:
        return np.array([phrase.line for phrase in self.phrases])

    def shares(self, picture: Floats) -> Floats:
        """Each phrase's chance of being the one that fits the picture's embedding."""
        return softmax(SCALE * self.embeddings @ picture - self.usual)

    def best(self, picture: Floats, least: float) -> Iterator[tuple[Phrase, float]]:
        """What to say for each line that is said and has at least that share, with the share, the likeliest first."""
        shares = self.shares(picture)
        totals = np.bincount(self.lines, shares)
        for line in np.argsort(-totals)[: (totals >= least).sum()]:
            own = np.flatnonzero(self.lines == line)
            first, likeliest = self.phrases[own[0]], self.phrases[own[shares[own].argmax()]]
            if first.is_said:
                is_clear = likeliest.is_said and shares[own].max() > _CLEARLY * totals[line]
                yield likeliest if is_clear else first, float(totals[line])

    @cached_property
    def _is_unsaid(self) -> NDArray[np.bool_]:
        return ~np.isin(self.lines, [phrase.line for phrase in self.phrases if phrase.is_said])

    def share_unsaid(self, picture: Floats) -> float:
        """The share of the lines that are never said."""
        return float(self.shares(picture)[self._is_unsaid].sum())

    def share_of_line(self, picture: Floats, line: int) -> float:
        return float(self.shares(picture)[self.lines == line].sum())

    def share_of_other(self, picture: Floats, embedding: Floats) -> float:
        """The share that a phrase from outside the book would get in it."""
        return float(expit(SCALE * embedding @ picture - logsumexp(SCALE * self.embeddings @ picture)))


@cache
def ranking(book: str) -> Ranking:
    with np.load(BUNDLED_PHRASES) as stored:
        phrases = msgspec.json.decode(stored[f"{book} phrases"].tobytes(), type=list[Phrase])
        return Ranking(phrases, unit(stored[book].astype(np.float32)))
