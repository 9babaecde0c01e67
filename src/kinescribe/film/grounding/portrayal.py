"""How much a head looks like those that scripts call "he". It weighs tracks against each other, and picks no word."""

from functools import cache
from pathlib import Path

import numpy as np

from kinescribe.film.boxes import Boxes
from kinescribe.film.judge import linear
from kinescribe.film.looks import Looks

BUNDLED_PORTRAYAL = Path(__file__).with_name("portrayal-1.npy")
_MOST_ODDS = 2.5
"""Looks can mislead, so a few sentences must be able to outweigh them."""


def odds_of_he(looks: Looks) -> Boxes:
    return linear(looks["head"], _weights())[:, 0].clip(-_MOST_ODDS, _MOST_ODDS)


def fit_with(odds: Boxes, pronouns: list[str | None]) -> Boxes:
    """For each head and each role, the log of how much likelier its looks are under the role's pronoun."""
    signs = np.array([{"he": 1, "she": -1}.get(pronoun or "", 0) for pronoun in pronouns])
    return np.log(2) - np.logaddexp(0, -np.outer(odds, signs))


@cache
def _weights() -> Boxes:
    return np.load(BUNDLED_PORTRAYAL)
