"""Scores that count shared words: BLEU, ROUGE-L and CIDEr, as the COCO caption scorer defines them."""

import math
from collections import Counter
from collections.abc import Sequence
from functools import cache
from statistics import fmean

from kinescribe.errors import InputError
from kinescribe.scoring.treebank import treebank_words

Words = Sequence[str]
Grams = Counter[tuple[str, ...]]

_SIZES = (1, 2, 3, 4)
_RECALL_WEIGHT = 1.2
_LENGTH_SIGMA = 6

_COUNTED = "COCO's tokens, no end token"
PROTOCOLS = {
    **{f"bleu_{size}": f"corpus, unsmoothed; {_COUNTED}" for size in _SIZES},
    "rouge_l": f"F with beta {_RECALL_WEIGHT}; {_COUNTED}",
    "cider": f"CIDEr-D, idf from these references; {_COUNTED}",
}


def text_scores(predictions: Sequence[str], references: Sequence[Sequence[str]]) -> dict[str, float]:
    """`bleu_1` to `bleu_4`, `rouge_l` and `cider`, in points, for one prediction and some references a take."""
    check_takes(predictions, references)
    words = cache(treebank_words)
    said = [words(sentence) for sentence in predictions]
    wanted = [[words(sentence) for sentence in sentences] for sentences in references]
    scores = {
        **{f"bleu_{size}": score for size, score in zip(_SIZES, bleu(said, wanted), strict=True)},
        "rouge_l": fmean(map(rouge_l, said, wanted)),
        "cider": cider(said, wanted),
    }
    return {name: 100 * score for name, score in scores.items()}


def check_takes(predictions: Sequence[object], references: Sequence[Sequence[str]]) -> None:
    if len(predictions) != len(references) or not predictions:
        raise InputError(f"there are {len(predictions)} predictions for {len(references)} takes; give one for each")
    if any(isinstance(sentences, str) or not sentences for sentences in references):
        raise InputError("a take's references aren't a list of sentences; give each take a list of one or more")


def bleu(predictions: Sequence[Words], references: Sequence[Sequence[Words]]) -> list[float]:
    """Papineni et al. 2002, over the corpus, up to each size of n-gram."""
    matched, counted = Counter[int](), Counter[int]()
    expected = 0
    for words, wanted in zip(predictions, references, strict=True):
        expected += min((abs(len(one) - len(words)), len(one)) for one in wanted)[1]
        for size in _SIZES:
            allowed = Grams()
            for one in wanted:
                allowed |= _grams(one, size)
            grams = _grams(words, size)
            matched[size] += (grams & allowed).total()
            counted[size] += grams.total()
    brevity = math.exp(min(1 - expected / counted[1], 0)) if counted[1] else 0
    precisions = [matched[size] / max(counted[size], 1) for size in _SIZES]
    return [brevity * math.prod(precisions[:size]) ** (1 / size) for size in _SIZES]


def rouge_l(words: Words, references: Sequence[Words]) -> float:
    """Lin 2004. The best precision and the best recall may come from different references."""
    shared = [(_longest_common(words, one), len(one)) for one in references]
    if not any(length for length, _ in shared):
        return 0
    precision = max(length for length, _ in shared) / len(words)
    recall = max(length / whole for length, whole in shared if whole)
    return (1 + _RECALL_WEIGHT**2) * precision * recall / (recall + _RECALL_WEIGHT**2 * precision)


def cider(predictions: Sequence[Words], references: Sequence[Sequence[Words]]) -> float:
    """CIDEr-D of Vedantam et al. 2015. An n-gram that every take has weighs nothing, so one take alone scores 0."""
    takes_with = Grams()
    for wanted in references:
        takes_with.update({gram for one in wanted for size in _SIZES for gram in _grams(one, size)})

    def weighted(words: Words) -> list[dict[tuple[str, ...], float]]:
        return [
            {gram: count * math.log(len(references) / max(takes_with[gram], 1)) for gram, count in grams.items()}
            for grams in (_grams(words, size) for size in _SIZES)
        ]

    def take_score(words: Words, wanted: Sequence[Words]) -> float:
        vectors = weighted(words)
        return fmean(
            math.exp(-((len(words) - len(one)) ** 2) / (2 * _LENGTH_SIGMA**2))
            * fmean(map(_clipped_cosine, vectors, weighted(one)))
            for one in wanted
        )

    return 10 * fmean(map(take_score, predictions, references))


def _grams(words: Words, size: int) -> Grams:
    return Counter(zip(*(words[skip:] for skip in range(size)), strict=False))


def _longest_common(first: Words, second: Words) -> int:
    above = [0] * (len(second) + 1)
    for word in first:
        row = [0]
        for column, other in enumerate(second):
            row.append(above[column] + 1 if word == other else max(above[column + 1], row[column]))
        above = row
    return above[-1]


def _clipped_cosine(said: dict[tuple[str, ...], float], wanted: dict[tuple[str, ...], float]) -> float:
    """Saying an n-gram more often than the reference earns nothing."""
    norms = math.hypot(*said.values()) * math.hypot(*wanted.values())
    shared = sum(min(weight, wanted[gram]) * wanted[gram] for gram, weight in said.items() if gram in wanted)
    return shared / norms if norms else 0
