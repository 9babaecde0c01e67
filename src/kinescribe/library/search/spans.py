"""Find the spans that a query describes."""

import difflib
import os
import sqlite3
from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from msgspec.structs import replace

from kinescribe.english.action_words import SUFFERED
from kinescribe.library.language.constraints import Constraint, constraint_of
from kinescribe.library.language.query import Step
from kinescribe.library.language.terms import actions_near
from kinescribe.library.language.vocabulary import ACTION_PHRASES, ARMS, DIRECTIONS, LEGS, SIDES, with_their_kinds
from kinescribe.library.records import Match
from kinescribe.motion.actions import ACTIONS, Action

LONGEST_WAIT = 30
"""The most seconds from one step to the next."""
_SPARE = 5  # several chains of events can share a span
_PARTLY = 0.5
"""What is left of a match's score when some of the query's words couldn't be used."""
_NO_ACTIONS = {*SIDES, *DIRECTIONS, *ARMS, *LEGS, *SUFFERED}
_RELATIONS = {
    "then": "{b}.start > {a}.start AND {b}.end >= {a}.end - 0.5 AND {b}.start < {a}.end + {wait}",
    "while": "min({a}.end, {b}.end) - max({a}.start, {b}.start) > 0.2",
    "and": "{b}.start < {a}.end + {wait} AND {a}.start < {b}.end + {wait}",
}
_Traits = tuple[str, list[object]]
"""A condition on the table of that name, and its values."""


class _Test(NamedTuple):
    """An SQL condition on the event `{e}`. What the user typed is only ever among the values."""

    sql: str
    values: list[object]


def search(
    db: sqlite3.Connection, steps: list[Step], taught: Sequence[Action], limit: int, traits: _Traits
) -> tuple[list[Match], list[str]]:
    """The matches, and notes on the words that couldn't be used."""
    among = _among(traits)
    has_other_words = any(constraint.ignored for step in steps for constraint in step.constraints)
    in_text = _matches(db, steps, _in_text if has_other_words else _in_film, limit, among)
    in_text = [replace(match, why="in its sentence") for match in in_text]
    steps, nearness = _with_near_actions(steps, taught)
    unnamed = [
        step for step in steps if step.link != "not" and not any(constraint.actions for constraint in step.constraints)
    ]
    in_motion = [] if unnamed else _matches(db, steps, _in_motion, limit, among)
    ignored = [word for step in unnamed or steps for constraint in step.constraints for word in constraint.ignored]
    weight = nearness * (_PARTLY if ignored else 1)
    why = "recognised" if nearness == 1 else "recognised as something of like meaning"
    in_motion = [
        # A guess at one word, with others left out, takes "knitting a jumper" for a jump.
        replace(match, score=match.score * weight, why=why, fits=nearness == 1 or not ignored)
        for match in in_motion
        if not any(_overlap(match, other) for other in in_text)
    ]
    notes = []
    if unnamed and not in_text:
        notes.append(f"no action fits {' '.join(ignored)!r}{_guess(ignored, taught)}; find such a move with --like")
    elif ignored and (in_motion or not in_text):
        notes.append(f"motion can't be searched by {' '.join(ignored)!r}, so that was left out")
    return sorted(in_motion + in_text, key=lambda match: -match.score)[:limit], notes


def with_any_action(db: sqlite3.Connection, steps: list[Step], limit: int, traits: _Traits) -> list[Match]:
    """Near misses: the spans with one of the actions, whatever its side, count or place in the order."""
    wanted = [
        Constraint(one.actions, []) for step in steps if step.link != "not" for one in step.constraints if one.actions
    ]
    found = _matches(db, [Step("and", wanted)], _in_motion, limit, _among(traits)) if wanted else []
    return [replace(match, why="has the action, but not as asked", fits=False) for match in found]


def _among(traits: _Traits) -> _Test:
    return _Test(f"{{e}}.clip IN (SELECT clip FROM traits WHERE {traits[0]})", traits[1])


def _with_near_actions(steps: list[Step], taught: Sequence[Action]) -> tuple[list[Step], float]:
    """The steps with an action guessed wherever none is named, and how near in meaning the worst guess is."""
    known = ACTIONS | {one.name: one for one in taught}
    guessed = [[_with_near_action(constraint, known) for constraint in step.constraints] for step in steps]
    return (
        [Step(step.link, [constraint for constraint, _ in own]) for step, own in zip(steps, guessed, strict=True)],
        min(nearness for own in guessed for _, nearness in own),
    )


def _with_near_action(constraint: Constraint, known: Mapping[str, Action]) -> tuple[Constraint, float]:
    words = [] if constraint.actions else [word for word in constraint.words if word not in _NO_ACTIONS]
    near = {word: actions for word in words if (actions := actions_near(word))}
    if not near:
        return constraint, 1.0
    word = max(near, key=lambda word: max(near[word].values()))
    rest = [other for other in constraint.words if other != word]
    return constraint_of(with_their_kinds(tuple(near[word])), rest, known), max(near[word].values())


def clips_with(db: sqlite3.Connection, step: Step) -> list[int]:
    """The clips in which a step was recognised."""
    test = _in_motion(step)
    return [
        clip
        for (clip,) in db.execute(f"SELECT DISTINCT clip FROM events e WHERE {test.sql.format(e='e')}", test.values)
    ]


def is_corrected(db: sqlite3.Connection, clip: int) -> bool:
    return bool(db.execute("SELECT 1 FROM events WHERE clip = ? AND action IS NULL", (clip,)).fetchone())


def belies(db: sqlite3.Connection, clip: int, steps: Sequence[Step]) -> bool:
    """Whether all that was measured of a clip has another side or direction than the one asked for."""
    for constraint in (step.constraints[0] for step in steps if step.link != "not" and len(step.constraints) == 1):
        for fact, wanted in constraint.facts.items():
            measured = {
                value
                for (value,) in db.execute(f"SELECT {fact} FROM events WHERE clip = ? AND {fact} NOT NULL", (clip,))
            }
            if measured - {"in place"} and measured.isdisjoint(wanted):
                return True
    return False


def _guess(words: list[str], taught: Sequence[Action]) -> str:
    phrases = [*ACTION_PHRASES, *(action.name for action in taught)]
    near = [phrase for word in words for phrase in difflib.get_close_matches(word, phrases, 1, 0.8)]
    return f" (is it {near[0]!r}?)" if near else ""


def _in_motion(step: Step) -> _Test:
    # The list of all the actions comes first, since it is what an index can use.
    actions = [action for constraint in step.constraints for action in constraint.actions]
    tests = [_of_constraint(constraint) for constraint in step.constraints]
    sql = f"{_one_of('action', actions)} AND ({' OR '.join(test.sql for test in tests)})"
    return _Test(sql, [*actions, *(value for test in tests for value in test.values)])


def _one_of(column: str, values: Sequence[str]) -> str:
    return f"{{e}}.{column} IN ({', '.join('?' * len(values))})"


def _of_constraint(constraint: Constraint) -> _Test:
    allowed = {"action": constraint.actions, **constraint.facts}
    tests = [_one_of(column, values) for column, values in allowed.items()]
    values: list[object] = [value for values in allowed.values() for value in values]
    for measure, bounds in (("{e}.count", constraint.count), ("abs({e}.turn)", constraint.turn)):
        if bounds:
            tests.append(f"{measure} BETWEEN ? AND ?")
            values += bounds
    if constraint.turn_way:
        tests.append("{e}.turn > 0" if constraint.turn_way == "left" else "{e}.turn < 0")
    return _Test(" AND ".join(tests), values)


def _in_film(step: Step) -> _Test:
    words = _in_text(step)
    return _Test(f"{words.sql} AND {{e}}.person = ''", words.values)


def _in_text(step: Step) -> _Test:
    """Match the step against the text of films, and of takes that a person corrected."""
    text = " OR ".join(f"({_words_of(constraint)})" for constraint in step.constraints)
    return _Test("{e}.id IN (SELECT rowid FROM film_text WHERE film_text MATCH ?)", [text])


def _words_of(constraint: Constraint) -> str:
    """A full-text query for all the constraint's words, and its action in any of its wordings."""
    wordings = [phrase for phrase, actions in ACTION_PHRASES.items() if actions == constraint.actions]
    choices = [[word] for word in constraint.words] + [[*wordings, *constraint.actions]] * bool(constraint.actions)
    return " AND ".join("(" + " OR ".join(map(_quoted, choice)) + ")" for choice in choices) or '""'


def _quoted(phrase: str) -> str:
    return '"' + phrase.replace('"', '""') + '"'


def _matches(
    db: sqlite3.Connection, steps: list[Step], test_of: Callable[[Step], _Test], limit: int, among: _Test
) -> list[Match]:
    first, *others = map(test_of, steps)
    if among.values:
        first = _Test(f"{first.sql} AND {among.sql}", [*first.values, *among.values])
    chains = db.execute(*_statement(db, steps, [first, *others], limit * _SPARE)).fetchall()
    matches: list[Match] = []
    starts = set()
    for score, *chain in chains:
        if chain[0] not in starts and len(matches) < limit:
            starts.add(chain[0])
            match = _match(db, chain, score)
            if len(chain) == 1 or not any(_overlap(match, other) for other in matches):
                matches.append(match)
    return matches


def _statement(db: sqlite3.Connection, steps: list[Step], tests: list[_Test], limit: int) -> tuple[str, list[object]]:
    """The SQL that finds chains of events, with one event for each step, best first."""
    names = [f"e{number}" for number, step in enumerate(steps) if step.link != "not"]
    same = "{a}.clip = {b}.clip AND {a}.person = {b}.person"
    conditions = [test.sql.format(e=f"e{number}") for number, test in enumerate(tests)]
    for number in range(len(names), len(steps)):
        own = same.format(a=f"e{number}", b="e0")
        conditions[number] = (
            f"NOT EXISTS (SELECT 1 FROM events e{number} INDEXED BY clip_events WHERE {own} AND {conditions[number]})"
        )
    score = f"min({', '.join(f'{name}.weight' for name in names)})" if len(names) > 1 else "e0.weight"
    for (a, b), step in zip(pairwise(names), steps[1:], strict=False):
        conditions.append(f"{same} AND {_RELATIONS[step.link]}".format(a=a, b=b, wait=LONGEST_WAIT))
        score += f" / (1 + 0.05 * max({b}.start - {a}.end - 1, {a}.start - {b}.end - 1, 0))"
    # Starting from the rarest step, each of the others is a look into one clip.
    first = min(range(len(names)), key=lambda number: _rough_count(db, tests[number])) if len(names) > 1 else 0
    others = sorted(set(range(len(names))) - {first}, key=lambda number: abs(number - first))
    tables = [f"events e{first}", *(f"events e{number} INDEXED BY clip_events" for number in others)]
    sql = (
        f"SELECT {score} AS score, {', '.join(f'{name}.id' for name in names)} FROM {' CROSS JOIN '.join(tables)} "
        f"WHERE {' AND '.join(conditions)} ORDER BY score DESC LIMIT ?"
    )
    return sql, [*(value for test in tests for value in test.values), min(limit, 2**62)]


def _rough_count(db: sqlite3.Connection, test: _Test) -> int:
    sql = f"SELECT count(*) FROM (SELECT 1 FROM events e WHERE {test.sql.format(e='e')} LIMIT 50000)"
    return db.execute(sql, test.values).fetchone()[0]


def _match(db: sqlite3.Connection, chain: Sequence[int], score: float) -> Match:
    rows = db.execute(
        "SELECT path, name, start, end, first_frame, last_frame, text FROM events "
        "JOIN clips ON clips.id = clip JOIN files ON files.id = file "
        f"WHERE events.id IN ({', '.join('?' * len(chain))}) ORDER BY start",
        chain,
    ).fetchall()
    paths, names, starts, ends, firsts, lasts, texts = zip(*rows, strict=True)
    text = " ".join(dict.fromkeys(texts))
    return Match(
        os.fsdecode(paths[0]), names[0], min(starts), max(ends), (min(firsts), max(lasts)), text, round(score, 3)
    )


def _overlap(one: Match, other: Match) -> bool:
    return (one.path, one.clip) == (other.path, other.clip) and min(one.end, other.end) > max(one.start, other.start)
