"""METEOR (Lavie and Agarwal 2007), on exact and stemmed words. It has no synonyms, so it needs no WordNet or Java."""

from collections.abc import Callable, Sequence
from functools import cache
from itertools import pairwise
from statistics import fmean

import snowballstemmer

from kinescribe.english.ngrams import Words
from kinescribe.scoring.text import check_takes, treebank_words

PROTOCOL = "exact and Porter-stemmed matches, alpha 0.9, beta 3, gamma 0.5, best reference, mean over sentences"
_ALPHA, _BETA, _GAMMA = 0.9, 3, 0.5


def meteor(predictions: Sequence[str], references: Sequence[Sequence[str]]) -> float:
    """METEOR, from 0 to 100. It can't be compared with METEOR 1.5, which has other weights and paraphrases."""
    check_takes(predictions, references)
    stem = cache(snowballstemmer.stemmer("porter").stemWord)
    return 100 * fmean(
        max(_score(treebank_words(said), treebank_words(one), stem) for one in wanted)
        for said, wanted in zip(predictions, references, strict=True)
    )


def _score(said: Words, wanted: Words, stem: Callable[[str], str]) -> float:
    matches: dict[int, int] = {}
    for form in (str, stem):
        for place, word in enumerate(said):
            taken = set(matches.values())
            free = [other for other, own in enumerate(wanted) if other not in taken and form(own) == form(word)]
            if free and place not in matches:
                following = matches.get(place - 1, -2) + 1
                matches[place] = following if following in free else free[0]
    if not matches:
        return 0
    precision, recall = len(matches) / len(said), len(matches) / len(wanted)
    chunks = 1 + sum((one[0] + 1, one[1] + 1) != other for one, other in pairwise(sorted(matches.items())))
    mean = precision * recall / (_ALPHA * precision + (1 - _ALPHA) * recall)
    return mean * (1 - _GAMMA * (chunks / len(matches)) ** _BETA)
