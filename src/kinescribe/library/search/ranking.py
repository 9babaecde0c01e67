"""Ranking by all that is known of a clip: its names and tags, what was recognised, and what it moves like."""

from collections.abc import Iterator
from functools import cached_property
from pathlib import PurePath
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from kinescribe.english.names import words_in
from kinescribe.library import store
from kinescribe.library.language.query import MAX_CHARACTERS, parse
from kinescribe.library.language.terms import as_a_name, terms_of
from kinescribe.library.naming import names_of, without_rig, words_of
from kinescribe.library.records import Found, Match
from kinescribe.library.search.gists import Examples, Learnt, bundled_examples
from kinescribe.library.search.names import Names
from kinescribe.library.search.scope import Scope
from kinescribe.library.search.spans import belies, clips_with, is_corrected, search, with_any_action
from kinescribe.motion.kinematics.joints import Array
from kinescribe.storage.files import path_as_text

_NAME_FITS, _NAME_IS_NEAR, _MOVEMENT_FITS = 0.55, 0.4, 0.2
_BY_NAME, _BY_RECOGNITION, _BY_MOVEMENT = 0.97, 0.6, 0.75
"""The most that each kind of evidence can give. They add up as independent chances do."""
_OTHERWISE_NAMED = 0.6
"""What is left of the score for movement where a clip's name says that it is something else."""
_OWN_VOTES, _MOST_TEACHERS, _MOST_OTHERS = 3.0, 200, 1000
"""The library's own named clips outvote the bundled examples, since they are in its own style."""
_MOST_NEAREST, _MOST_LOOKED_AT = 5, 20_000


class _Hit(NamedTuple):
    score: float
    fits: bool
    clip: int
    span: Match | None


class Ranking:
    def __init__(self, scope: Scope, query: str, movement: bool) -> None:
        """With `movement`, no name or tag counts."""
        self._scope, self._taught = scope, store.taught_actions(scope.db)
        self._names = [] if movement else [scope.tag_names, scope.names]
        if (name := as_a_name(query[:MAX_CHARACTERS])) and any(
            one.has(name).max() >= _NAME_FITS for one in self._names
        ):
            self._steps, self._terms = [], [name]
        else:
            self._steps, self._terms = parse(query, self._taught), terms_of(query)
        self._is_ordered = any(step.link in ("then", "while") for step in self._steps)
        # The number in "jump 02" is no count, and a gist can't count.
        is_counted = any(one.count for step in self._steps for one in step.constraints)
        self._is_counted = is_counted and not query.strip()[-1].isdecimal()

    def best(self, limit: int) -> Found:
        db, most, traits = self._scope.db, min(3 * limit + 30, 2**31), self._scope.filter.as_sql()
        recognised, notes = search(db, self._steps, self._taught, most, traits) if self._steps else ([], [])
        hits = self._hits(recognised, most)
        if not hits:
            hits = self._hits(with_any_action(db, self._steps, most, traits), most)
        matches = list(map(self._match, [hit for hit in hits if hit.fits][:limit] or hits[: min(limit, _MOST_NEAREST)]))
        is_by_recognition = all(match.why.startswith("recognised") or not match.fits for match in matches)
        return Found(matches, notes * is_by_recognition)

    def _hits(self, recognised: list[Match], most: int) -> list[_Hit]:
        spans = dict[int, list[Match]]()
        for match in recognised:
            spans.setdefault(store.clip_called(self._scope.db, match.path, match.clip) or 0, []).append(match)
        by_name = [clip for clip in np.argsort(-self._named, kind="stable")[:most].tolist() if self._named[clip]]
        clips = sorted({*spans, *by_name, *list(self._learnt)[::-1][:most]})
        hits = [hit for clip in clips if self._allowed[clip] for hit in self._weighed(clip, spans.get(clip, []))]
        return sorted(hits, key=lambda hit: -hit.score)

    @cached_property
    def _allowed(self) -> Array:
        allowed = self._scope.allowed.copy()
        for step in (step for step in self._steps if step.link == "not"):
            allowed[clips_with(self._scope.db, step)] = False
        for names in self._names:
            allowed &= ~names.ruled_out(self._terms)
        return allowed

    @cached_property
    def _answers(self) -> list[Array]:
        """For tags and then for names, how well each clip's answer the query."""
        return [names.answers(self._terms) for names in self._names]

    @cached_property
    def _named(self) -> Array:
        return np.max([np.zeros(len(self._allowed)), *self._answers], 0) * self._allowed * (not self._is_counted)

    @cached_property
    def _omits_a_way(self) -> Array:
        """Whether each clip's names and tags leave out a side or a direction that was asked for."""
        omits = np.zeros(len(self._allowed), bool)
        for term in (term for term in self._terms if term.opposite and not term.is_unwanted):
            omits |= np.all([names.has(term) < _NAME_FITS for names in self._names], 0)
        return omits

    @cached_property
    def _says_what_it_is(self) -> Array:
        """Whether each clip's own name has an action in it, as `take_0412` hasn't."""
        says = np.zeros(len(self._allowed), bool)
        asked = "SELECT clip FROM words WHERE word BETWEEN '@' AND 'A' AND weight > 0.8"
        if self._names and self._learnt_from_library:
            sample = self._scope.db.execute(f"{asked} AND clip % ? = 0", (len(says) // _MOST_LOOKED_AT + 1,))
            says[[clip for (clip,) in sample]] = True
        return says

    @cached_property
    def _learnt_from_library(self) -> bool:
        return bool((self._named >= _NAME_FITS).any())

    @cached_property
    def _learnt(self) -> dict[int, Learnt]:
        if self._is_ordered or self._is_counted:
            return {}
        gists, names = bundled_examples()
        examples = Examples(
            gists, _as_chance(names.answers(self._terms)), np.ones(len(gists)), np.zeros(len(gists), int)
        )
        if self._learnt_from_library:
            teachers = np.argsort(-self._named, kind="stable")[: min((self._named >= _NAME_FITS).sum(), _MOST_TEACHERS)]
            others = np.flatnonzero(self._says_what_it_is & (self._named < _NAME_FITS))
            both = np.concatenate([teachers, others[:: len(others) // _MOST_OTHERS + 1]])
            examples |= self._scope.gists.examples(both, _as_chance(self._named), _OWN_VOTES)
        return self._scope.gists.learn(examples, self._allowed)

    def _weighed(self, clip: int, spans: list[Match]) -> Iterator[_Hit]:
        named, learnt = self._name_of(clip), self._movement_of(clip)
        for span in [*spans, *[None] * (not spans)]:
            window = self._scope.windows_of(clip)[self._learnt[clip].window] if span and learnt else None
            moves = 0 if span and window and not (window.start < span.end and span.start < window.end) else learnt
            chances = _BY_NAME * _as_chance(named), _BY_RECOGNITION * span.score if span else 0, _BY_MOVEMENT * moves
            fits = (span is not None and span.fits) or named >= _NAME_FITS or learnt >= _MOVEMENT_FITS
            if (score := 1 - float(np.prod(1 - np.array(chances)))) > 0.002:
                yield _Hit(score, fits, clip, span)

    def _name_of(self, clip: int) -> float:
        """In a query with an order, a name must have every term, in that order.

        A name that gives no side or direction can't stand for one that was measured to be otherwise.
        """
        if self._named[clip] and self._omits_a_way[clip] and belies(self._scope.db, clip, self._steps):
            return min(float(self._named[clip]), _NAME_IS_NEAR)
        if self._is_ordered and self._named[clip]:
            words = [words_of([(word, 1)]) for word in words_in(self._scope.called(clip))]
            own = Names.of(len(words) + 1, enumerate(words))
            fits = [own.has(term) for term in self._terms if not term.is_unwanted and term.actions]
            places = [int(one.argmax()) for one in fits]
            if not all(one.max() > 0.8 for one in fits) or (
                places != sorted(places) and any(step.link == "then" for step in self._steps)
            ):
                return 0.0
        return float(self._named[clip])

    def _movement_of(self, clip: int) -> float:
        db = self._scope.db
        # What a person wrote of a take overrules what it moves like.
        if clip not in self._learnt or is_corrected(db, clip) or belies(db, clip, self._steps):
            return 0.0
        is_otherwise_named = self._says_what_it_is[clip] and self._named[clip] < _NAME_FITS
        return self._learnt[clip].score * (_OTHERWISE_NAMED if is_otherwise_named else 1)

    def _match(self, hit: _Hit) -> Match:
        named, learnt, reasons = self._name_of(hit.clip), self._movement_of(hit.clip), []
        if named >= (_NAME_FITS if hit.fits else 0.01):
            reasons.append(self._words_that_fit(hit.clip))
        if hit.span:
            reasons.append(hit.span.why)
        if learnt >= (_MOVEMENT_FITS if hit.fits else 0.001) and not (hit.span and named >= _NAME_FITS):
            teacher = self._learnt[hit.clip].teacher
            reasons.append(f"moves like {self._scope.called(teacher) if teacher else 'known examples of that'}")
        if hit.span:
            return replace(hit.span, score=round(hit.score, 3), why="; ".join(reasons), fits=hit.fits)
        window = (
            self._scope.windows_of(hit.clip)[self._learnt[hit.clip].window] if learnt and named < _NAME_FITS else None
        )
        return self._scope.match(hit.clip, window, hit.score, "; ".join(reasons), hit.fits)

    def _words_that_fit(self, clip: int) -> str:
        if self._answers[0][clip] >= self._answers[1][clip]:
            kind, texts = "tagged", self._scope.tags[clip].tags
        else:
            path, name, _ = store.place_of(self._scope.db, clip)
            kind, texts = "named", [text for text, _ in names_of(PurePath(path_as_text(path)), name, 1)]
        own = Names.of(len(texts), enumerate(words_of([(text, 1)]) for text in texts))
        fits = [own.has(term) for term in self._terms if not term.is_unwanted]
        best = sorted({int(one.argmax()) for one in fits if one.max() > 0.3}) or [0]
        return f"{kind} {', '.join(without_rig(texts[place]) for place in best)}"


def _as_chance(answer: Array | float) -> Array:
    """Half of a query's terms are worth far less than half of them all."""
    return np.asarray(answer) ** 3
