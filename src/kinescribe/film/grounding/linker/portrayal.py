"""How much a head looks like those that scripts call "he". It only helps to link tracks, and never chooses a word."""

from functools import cache
from pathlib import Path

import numpy as np

from kinescribe.film.identity.classifier import linear
from kinescribe.film.identity.looks import Looks
from kinescribe.film.media.boxes import Floats

BUNDLED_PORTRAYAL = Path(__file__).with_name("portrayal-1.npy")
_MOST_ODDS = 2.5
"""Looks can mislead, so a few sentences must be able to outweigh them."""


def odds_of_he(looks: Looks) -> Floats:
    return linear(looks["head"], _weights())[:, 0].clip(-_MOST_ODDS, _MOST_ODDS)


def fit_with(odds: Floats, pronouns: list[str | None]) -> Floats:
    """For each head and each role, the log of how much likelier its looks are under the role's pronoun."""
    signs = np.array([{"he": 1, "she": -1}.get(pronoun or "", 0) for pronoun in pronouns])
    return np.log(2) - np.logaddexp(0, -np.outer(odds, signs))


@cache
def _weights() -> Floats:
    return np.load(BUNDLED_PORTRAYAL)
