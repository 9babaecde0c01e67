"""Finding people's names. As in the paper, a list is made first and then applied to the whole script."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from statistics import fmean
from typing import NamedTuple

from kinescribe.english.lexicon import (
    ARTICLES,
    COMMON,
    PARTICLES,
    POSSESSIVE,
    PREPOSITIONS,
    TITLES,
    WORD,
    Span,
    verb_follows,
    word_before,
)
from kinescribe.film.grounding.script.aliases import Name
from kinescribe.film.grounding.script.recogniser import Chances

Recognise = Callable[[Sequence[str]], list[dict[int, Chances]]]

_READINGS = 4
"""The most sentences in which the recogniser reads one word. More would cost time and change little."""


class _Run(NamedTuple):
    """Capitalised words in a row."""

    line: int
    words: list[re.Match[str]]
    opens: bool
    """It starts a sentence, so its first capital says nothing."""


def find_names(texts: Sequence[str], cast: Sequence[str], recognise: Recognise) -> list[list[Span]]:
    runs = [run for line, text in enumerate(texts) for run in _runs(line, text)]
    listed = [Name.of(name) for name in cast]
    names = {word for run in runs if _is_listed(run, listed) for word in _keys(run)}
    unknown = [run for run in runs if not names.issuperset(_keys(run))]
    names |= _recognised(unknown, texts, recognise)
    found: list[list[Span]] = [[] for _ in texts]
    for run in runs:
        if span := _name_in(run, names):
            found[run.line].append(span)
    return found


def _runs(line: int, text: str) -> Iterator[_Run]:
    runs: list[list[re.Match[str]]] = []
    for word in WORD.finditer(text):
        key = word[0].casefold()
        between = text[runs[-1][-1].end() : word.start()] if runs else None
        joined = between == " " or (between in (".", ". ") and _is_shortened(runs[-1][-1][0]))
        if joined and not text.isupper() and (key in PARTICLES or (word[0][0].isupper() and key not in COMMON)):
            runs[-1].append(word)
        elif word[0][0].isupper() and key not in COMMON:
            runs.append([word])
    for words in runs:
        while words[-1][0].islower():
            words.pop()
        yield _Run(line, words, word_before(text, words[0].start()) in '.!?:…"\u201c-\u2013\u2014[](')


def _is_shortened(word: str) -> bool:
    return len(word) == 1 or (word.casefold() in TITLES and len(word) <= 4)


def _keys(run: _Run) -> list[str]:
    return [word[0].casefold() for word in run.words if word[0].casefold() not in TITLES | PARTICLES]


def _is_listed(run: _Run, cast: list[Name]) -> bool:
    """Whether the words name somebody of the cast. Half a name counts only before a verb or a possessive ending."""
    keys, text, end = tuple(_keys(run)), run.words[0].string, run.words[-1].end()
    acts = verb_follows(text, end) or bool(POSSESSIVE.match(text, end))
    alone = len(keys) == 1 and acts and word_before(text, run.words[0].start()) not in ARTICLES
    return any(
        keys == name.words or (alone and len(name.words) == 2 and keys[0] in name.words) for name in cast if keys
    )


def _recognised(runs: list[_Run], texts: Sequence[str], recognise: Recognise) -> set[str]:
    sightings = defaultdict(list)
    for run in runs:
        for word in run.words:
            sightings[word[0].casefold()].append((run, word))
    lines = sorted({run.line for seen in sightings.values() for run, _ in seen[:_READINGS]})
    chances = dict(zip(lines, recognise([texts[line] for line in lines]), strict=True))
    lower_case = {word for text in texts for word in WORD.findall(text) if word.islower()}
    names = set()
    for key, seen in sightings.items():
        read = [chances[run.line].get(word.start(), Chances(0, 0)) for run, word in seen if run.line in chances]
        person, entity = map(fmean, zip(*read, strict=True))
        proper = any(not (run.opens and word is run.words[0]) for run, word in seen)
        titled = any(run.words[0][0].casefold() in TITLES and word is run.words[-1] for run, word in seen)
        # The recogniser takes Data or Paris for something else, but only people do things with no "the" before them.
        acts = any(len(run.words) == 1 and _acts(word) for run, word in seen)
        if key in lower_case and not proper and person < 0.9:
            continue
        if person >= 0.5 or titled or (acts and (proper or entity >= 0.5)):
            names.add(key)
    return names - TITLES


def _acts(word: re.Match[str]) -> bool:
    """Whether the word opens a clause and a verb follows it."""
    before = word_before(word.string, word.start())
    opens_clause = not before.isalnum() or before in ("as", "while", "and", "then", "but", "when")
    return opens_clause and verb_follows(word.string, word.end())


def _name_in(run: _Run, names: set[str]) -> Span | None:
    """The run's titles and name words, unless they are part of a place or a thing: the Lincoln Memorial."""
    words = run.words
    keys = [word[0].casefold() for word in words]
    own = [place for place, key in enumerate(keys) if key in names]
    if not own:
        return None
    first = own[0]
    while first and keys[first - 1] in TITLES:
        first -= 1
    text, start = words[0].string, words[first].start()
    thing_follows = any(key not in ("jr", "sr", "junior") and len(key) > 1 for key in keys[own[-1] + 1 :])
    before = word_before(text, words[0].start())
    if (thing_follows and before in ARTICLES | PREPOSITIONS) or (before in ARTICLES and first == own[0]):
        return None
    return start, words[own[-1]].end()
