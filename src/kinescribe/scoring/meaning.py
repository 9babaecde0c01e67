"""Scores that compare meanings, with pretrained models: BERTScore, and eq. 11-12 of Radouane et al. 2023.

Each object loads its model once and remembers the sentences that it has seen, so keep it between calls.
"""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from statistics import fmean

import numpy as np

from kinescribe.models.pins import SENTENCE_MEANING, TOKEN_MEANING
from kinescribe.motion.kinematics.geometry import unit
from kinescribe.motion.kinematics.joints import Array
from kinescribe.progress import Progress, silent
from kinescribe.scoring.embedding import Embedder
from kinescribe.scoring.text import check_takes

_LAYER = 17
_BASELINE = 0.83122575  # that layer's mean F1 for unrelated sentences, as BERTScore's authors publish it


class Similarity:
    protocol = f"eq. 11-12 with {SENTENCE_MEANING.short_name}; sentences as written"

    def __init__(self, models: Path | None = None) -> None:
        self._embedder = Embedder(SENTENCE_MEANING, models, lambda vectors: unit(vectors.mean(axis=0)))

    def __call__(
        self,
        predictions: Sequence[str | Sequence[str]],
        references: Sequence[Sequence[str]],
        progress: Progress = silent,
    ) -> float:
        """The score in points. A take may have several predictions."""
        check_takes(predictions, references)
        said = [[one] if isinstance(one, str) else one or [""] for one in predictions]
        vectors = self._embedder.embed(chain(*said, *references), progress)
        return 100 * fmean(
            fmean(max(float(vectors[sentence] @ vectors[one]) for one in wanted) for sentence in sentences)
            for sentences, wanted in zip(said, references, strict=True)
        )


class BertScore:
    """Zhang et al. 2020, with the settings of TM2T's evaluation."""

    protocol = (
        f"F1, {TOKEN_MEANING.short_name} layer {_LAYER}, idf from these references, rescaled; sentences as written"
    )

    def __init__(self, models: Path | None = None) -> None:
        # Half precision holds a whole test set's vectors in half a gigabyte.
        self._embedder = Embedder(
            TOKEN_MEANING, models, lambda vectors: unit(vectors).astype(np.float16), num_hidden_layers=_LAYER
        )

    def __call__(
        self, predictions: Sequence[str], references: Sequence[Sequence[str]], progress: Progress = silent
    ) -> float:
        """The score in points: 0 for unrelated sentences, and 100 for the same ones."""
        check_takes(predictions, references)
        said, wanted = list(map(_spaced, predictions)), [list(map(_spaced, sentences)) for sentences in references]
        vectors = self._embedder.embed(chain(said, *wanted), progress)
        tokens = {sentence: self._embedder.tokens(sentence) for sentence in vectors}
        total = sum(map(len, wanted))
        holding = Counter(token for sentence in chain(*wanted) for token in set(tokens[sentence]))
        weights = {
            sentence: _weights([math.log((total + 1) / (holding[token] + 1)) for token in ids])
            for sentence, ids in tokens.items()
        }
        raw = fmean(
            max(greedy_f1(vectors[sentence], weights[sentence], vectors[one], weights[one]) for one in sentences)
            for sentence, sentences in zip(said, wanted, strict=True)
        )
        return 100 * (raw - _BASELINE) / (1 - _BASELINE)


@dataclass(frozen=True)
class Meaning:
    """The scorers to use. `Meaning()` has none."""

    similarity: Similarity | None = None
    bertscore: BertScore | None = None

    @classmethod
    def load(cls, models: Path | None = None) -> "Meaning":
        return cls(Similarity(models), BertScore(models))


def greedy_f1(said: Array, said_weights: Array, wanted: Array, wanted_weights: Array) -> float:
    """Each token is matched with the other sentence's nearest. A sentence of no weight, such as "", scores 0."""
    if not said_weights.any() or not wanted_weights.any():
        return 0
    cosines = said.astype(np.float32) @ wanted.astype(np.float32).T
    precision = np.average(cosines.max(axis=1), weights=said_weights)
    recall = np.average(cosines.max(axis=0), weights=wanted_weights)
    return float(2 * precision * recall / (precision + recall))


def _weights(idf: list[float]) -> Array:
    """The tokens' idf weights, or equal ones where every reference has all the words and idf would be zero."""
    return np.array(idf) if any(idf) else np.array([0, *[1] * (len(idf) - 2), 0])


def _spaced(sentence: str) -> str:
    """RoBERTa knows a word by the space before it, so the first word needs one too."""
    return f" {sentence.strip()}".rstrip()
