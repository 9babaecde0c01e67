"""Scores that count shared words: BLEU, ROUGE-L and CIDEr, as the COCO caption scorer defines them."""

import math
import re
from collections.abc import Sequence
from functools import cache
from statistics import fmean

from kinescribe.english.ngrams import SIZES, Grams, Words, bleu, grams_of
from kinescribe.errors import InputError

_RECALL_WEIGHT = 1.2
_LENGTH_SIGMA = 6

_COUNTED = "COCO's tokens, no end token"
PROTOCOLS = {
    **{f"bleu_{size}": f"corpus, unsmoothed; {_COUNTED}" for size in SIZES},
    "rouge_l": f"F with beta {_RECALL_WEIGHT}; {_COUNTED}",
    "cider": f"CIDEr-D, idf from these references; {_COUNTED}",
}
_PLAIN_MARKS = str.maketrans("\u2018\u2019\u201c\u201d\u2013\u2014\u2026", "''\"\",,.")
_CLITIC = r"(?:n't|'(?:s|m|d|re|ve|ll))(?![^\W_])"
_RUN = rf"(?:(?!{_CLITIC})[^\W_])+"
_TOKEN = re.compile(
    rf"""
      </?[a-z][\w:.-]*>                              # a tag, such as <unk>
    | {_CLITIC}
    | \b(?:can(?=not\b)|gon(?=na\b)|wan(?=na\b)|got(?=ta\b))
    | \b(?:etc|vs|mr|mrs|dr|ft)\.
    | \b(?:[a-z]\.){{2,}}(?![^\W_])                  # e.g.
    | \d*(?:[.,:]\d+)+
    | [a-z][a-z\d]*(?:[.!?][a-z][a-z\d]*)+           # a full stop with no space after it doesn't end a word
    | (?:[dol]'(?=[^\W_]{{2}}))?{_RUN}(?:[-_/]{_RUN})*
    | [!?]{{2,}}
    | [^\s"'`.,:;!?-]
    """,
    re.VERBOSE,
)


def text_scores(predictions: Sequence[str], references: Sequence[Sequence[str]]) -> dict[str, float]:
    """`bleu_1` to `bleu_4`, `rouge_l` and `cider`, in points, for one prediction and some references a take."""
    check_takes(predictions, references)
    words = cache(treebank_words)
    said = [words(sentence) for sentence in predictions]
    wanted = [[words(sentence) for sentence in sentences] for sentences in references]
    scores = {
        **{f"bleu_{size}": score for size, score in zip(SIZES, bleu(said, wanted), strict=True)},
        "rouge_l": fmean(map(rouge_l, said, wanted)),
        "cider": cider(said, wanted),
    }
    return {name: 100 * score for name, score in scores.items()}


def check_takes(predictions: Sequence[object], references: Sequence[Sequence[str]]) -> None:
    if len(predictions) != len(references) or not predictions:
        raise InputError(f"there are {len(predictions)} predictions for {len(references)} takes; give one for each")
    if any(isinstance(sentences, str) or not sentences for sentences in references):
        raise InputError("a take's references aren't a list of sentences; give each take a list of one or more")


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
        takes_with.update({gram for one in wanted for size in SIZES for gram in grams_of(one, size)})

    def weighted(words: Words) -> list[dict[tuple[str, ...], float]]:
        return [
            {gram: count * math.log(len(references) / max(takes_with[gram], 1)) for gram, count in grams.items()}
            for grams in (grams_of(words, size) for size in SIZES)
        ]

    def take_score(words: Words, wanted: Sequence[Words]) -> float:
        vectors = weighted(words)
        return fmean(
            math.exp(-((len(words) - len(one)) ** 2) / (2 * _LENGTH_SIGMA**2))
            * fmean(map(_clipped_cosine, vectors, weighted(one)))
            for one in wanted
        )

    return 10 * fmean(map(take_score, predictions, references))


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


def treebank_words(sentence: str) -> list[str]:
    """Penn Treebank tokens in lower case, without quotes or sentence punctuation. Brackets count, as in COCO."""
    return _TOKEN.findall(sentence.lower().translate(_PLAIN_MARKS))
