"""How well each clip's names or tags answer a query's terms."""

import sqlite3
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import chain

import numpy as np

from kinescribe.english.vectors import vectors_of
from kinescribe.library.language.terms import Term
from kinescribe.library.naming import Words
from kinescribe.motion.kinematics.joints import Array

_CONTRARY = 0.25
"""What is left of the score of a clip called "left" when "right" is asked for."""
HAS_IT = 0.65


@dataclass
class Names:
    """An index from words to the numbers, all under `count`, of whatever has them."""

    count: int
    words: list[str]
    holders: Callable[[str], Array]
    """Rows of a number and the word's weight there."""

    @staticmethod
    def in_index(db: sqlite3.Connection) -> "Names":
        @cache
        def holders(word: str) -> Array:
            rows = db.execute("SELECT clip, weight FROM words WHERE word = ?", (word,)).fetchall()
            return np.fromiter(chain(*rows), float).reshape(-1, 2)

        # It hops from word to word, and so doesn't read every clip's.
        hops = """WITH RECURSIVE hops(found) AS (SELECT min(word) FROM words WHERE word >= 'a'
            UNION ALL SELECT (SELECT min(word) FROM words WHERE word > found) FROM hops WHERE found NOT NULL)
            SELECT found FROM hops WHERE found NOT NULL"""
        words = [word for (word,) in db.execute(hops)]
        return Names(db.execute("SELECT coalesce(max(id), 0) + 1 FROM clips").fetchone()[0], words, holders)

    @staticmethod
    def of(count: int, named: Iterable[tuple[int, Words]]) -> "Names":
        holders = defaultdict(list)
        for number, words in named:
            for word, weight in words.items():
                holders[word].append((number, weight))
        return Names(count, [*holders], lambda word: np.array(holders.get(word, ()), float).reshape(-1, 2))

    @cached_property
    def _vectors(self) -> Array:
        return vectors_of(self.words)

    def answers(self, terms: Sequence[Term]) -> Array:
        """From 0 to 1 for each number: the weighted share of the wanted terms that it has."""
        wanted = [term for term in terms if not term.is_unwanted]
        if not wanted:
            return np.zeros(self.count)
        scores = np.average([self.has(term) for term in wanted], 0, [term.weight for term in wanted])
        said = {term.keys[0] for one in wanted for term in (one, *one.others)}
        for term in (term for term in wanted if term.opposite and term.opposite not in said):
            scores[self._best({term.opposite or "": 1}) > self.has(term)] *= _CONTRARY
        return scores * ~self.ruled_out(terms)

    def ruled_out(self, terms: Sequence[Term]) -> Array:
        """Whether each has all that is unwanted."""
        unwanted = [self.has(term) > HAS_IT for term in terms if term.is_unwanted and term.weight > 0.5]
        return np.all(unwanted, 0) if unwanted else np.zeros(self.count, bool)

    def has(self, term: Term) -> Array:
        whole = np.min([self._best({key: 1}) for key in term.keys], 0)
        return np.max([whole, self._best(term.fits(self.words, self._vectors)), *map(self.has, term.others)], 0)

    def _best(self, fits: Mapping[str, float]) -> Array:
        best = np.zeros(self.count)
        for word, fit in fits.items():
            numbers, weights = self.holders(word).T
            best[numbers.astype(int)] = np.maximum(best[numbers.astype(int)], fit * weights)
        return best
