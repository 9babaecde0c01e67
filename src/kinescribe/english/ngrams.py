"""Runs of words, and BLEU, which counts those that sentences share. Training and scoring both use it."""

import math
from collections import Counter
from collections.abc import Sequence

Words = Sequence[str]
Grams = Counter[tuple[str, ...]]
SIZES = (1, 2, 3, 4)


def grams_of(words: Words, size: int) -> Grams:
    return Counter(zip(*(words[skip:] for skip in range(size)), strict=False))


def bleu(predictions: Sequence[Words], references: Sequence[Sequence[Words]]) -> list[float]:
    """Corpus BLEU (Papineni et al. 2002), from BLEU-1 to BLEU-4."""
    matched, counted = Counter[int](), Counter[int]()
    expected = 0
    for words, wanted in zip(predictions, references, strict=True):
        expected += min((abs(len(one) - len(words)), len(one)) for one in wanted)[1]
        for size in SIZES:
            allowed = Grams()
            for one in wanted:
                allowed |= grams_of(one, size)
            grams = grams_of(words, size)
            matched[size] += (grams & allowed).total()
            counted[size] += grams.total()
    brevity = math.exp(min(1 - expected / counted[1], 0)) if counted[1] else 0
    precisions = [matched[size] / max(counted[size], 1) for size in SIZES]
    return [brevity * math.prod(precisions[:size]) ** (1 / size) for size in SIZES]
