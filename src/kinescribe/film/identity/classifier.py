"""A linear classifier of head features: is it a head, which way does it face, and are two heads one person?"""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from kinescribe.film.identity.looks import Looks
from kinescribe.film.media.boxes import Floats

BUNDLED_CLASSIFIER = Path(__file__).with_name("looks-1.npz")
FACINGS = ("back", "front", "left", "right")
"""Left and right are the viewer's."""


@dataclass
class HeadClassifier:
    """Each field is a linear map whose last row is its bias."""

    head: Floats
    shoulders: Floats
    """Whitenings that shrink what varies within one person."""
    same: Floats
    same_head: Floats
    """Like `same`, from the head alone, for photographs taken in other clothes."""
    real: Floats
    facing: Floats

    def odds_same(self, first: Looks, second: Looks) -> Floats:
        """Eq. 2: the log odds, for each of `first` and each of `second`, that the two are one person."""
        return linear(self.pair_features(first, second), self.same)[..., 0]

    def odds_same_head(self, first: Looks, second: Looks) -> Floats:
        return linear(_product(first, second, "head", self.head)[..., None], self.same_head)[..., 0]

    def identities(self, looks: Looks) -> Floats:
        return _unit(linear(looks["head"], self.head))

    def pair_features(self, first: Looks, second: Looks) -> Floats:
        """Eq. 1: element-wise products, summed within each part. Clothes count as far as both show them."""
        seen = np.minimum.outer(first["clothes_seen"], second["clothes_seen"])
        parts = [
            _product(first, second, "head", self.head),
            _product(first, second, "shoulders", self.shoulders),
            _product(first, second, "hair"),
            (_product(first, second, "clothes") - 0.7) * seen,
            seen,
            np.minimum.outer(first["log_size"], second["log_size"]),
            abs(np.subtract.outer(first["log_size"], second["log_size"])),
        ]
        return np.stack(parts, -1)

    def odds_real(self, looks: Looks) -> Floats:
        """The log odds of a human head, against a ball, a lamp or an animal."""
        return linear(real_features(looks), self.real)[:, 0]

    def facings(self, looks: Looks) -> Floats:
        """A probability for each of FACINGS."""
        scores = np.exp(linear(facing_features(looks), self.facing))
        return scores / scores.sum(1, keepdims=True)


def real_features(looks: Looks) -> Floats:
    return np.hstack([looks["head"], looks["shoulders"]])


def facing_features(looks: Looks) -> Floats:
    return np.hstack([looks["head"], looks["sides"]])


def linear(features: Floats, weights: Floats) -> Floats:
    return features @ weights[:-1] + weights[-1]


@cache
def load_classifier(path: Path = BUNDLED_CLASSIFIER) -> HeadClassifier:
    with np.load(path) as stored:
        return HeadClassifier(**{name: stored[name].astype(np.float32) for name in stored})


def _product(first: Looks, second: Looks, field: str, whitening: Floats | None = None) -> Floats:
    one, other = (looks[field] if whitening is None else linear(looks[field], whitening) for looks in (first, second))
    return _unit(one) @ _unit(other).T


def _unit(vectors: Floats) -> Floats:
    return vectors / (np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-9)
