"""Parse a query into steps: what happens, and how each step relates to the one before."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache

from kinescribe.english.action_words import PARTICLES, PASSIVE, SUFFERED
from kinescribe.english.inflection import stem
from kinescribe.english.names import spaced
from kinescribe.errors import InputError
from kinescribe.library.language import vocabulary
from kinescribe.library.language.constraints import Constraint, constraint_of, kinds_named
from kinescribe.library.language.vocabulary import FILLER, LINKS, SIDES, with_their_kinds
from kinescribe.motion.actions import ACTIONS, TRAVEL, Action, broader_than, kinds_of

MAX_STEPS, MAX_CHARACTERS = 6, 500
_REWORDINGS = (
    ("\u2019", "'"),
    (r"\b(is|was|being|been) (hit|struck|shot)\b", "gets hit"),
    (r",? as if\b", ""),
    (r"\bbow and arrows?\b", "archery"),
    (r"\b(counter|anti)[- ]", "anti"),
    (r"\b(up and down|back and forth)\b", " "),
    (r"\b(\d+) ?(?:-|to) ?(\d+)\b", r"\1 or \2"),
    (r"\bstop(?:s|ped)? (\w+ing)\b", r"\1 then stops"),
)
_BETWEEN = {"a", "an", "the", "his", "her", "their", "one", *SIDES}
"""Words that may stand inside an action's phrase."""


@dataclass
class Step:
    link: str
    """How it relates to the step before: "then", "while", "and" or "not"."""
    constraints: list[Constraint]
    """Alternatives: any one of them will do."""


@dataclass
class _Piece:
    link: str
    actions: tuple[str, ...]
    words: list[str]


def parse(query: str, taught: tuple[Action, ...] = ()) -> list[Step]:
    """The query's steps. `taught` are actions beyond the bundled ones."""
    if len(query) > MAX_CHARACTERS:
        raise InputError(f"the query is over the limit of {MAX_CHARACTERS} characters; shorten it")
    known = ACTIONS | {action.name: action for action in taught}
    words, names = _with_taught_marked(words_of_query(query), taught)
    pieces = [piece for link, clause in _clauses(words) for piece in _pieces(link, clause, names)]
    steps = _steps(_completed(pieces, known), known)
    if all(step.link == "not" for step in steps):
        raise InputError('the query names nothing to look for; try "kicks with the left leg"')
    if len(steps) > MAX_STEPS:
        raise InputError(f"the query has over the limit of {MAX_STEPS} steps; shorten it")
    return sorted(steps, key=lambda step: step.link == "not")


def words_of_query(text: str) -> list[str]:
    text = spaced(text).casefold()
    for pattern, plain in _REWORDINGS:
        text = re.sub(pattern, plain, text)
    return re.findall(r"\d+(?:\.\d+)?|[^\W\d_]+(?:'[st])?|[,;>&]", text)


def _stems(words: list[str]) -> list[str]:
    return [stem(word) for word in words]


def _with_taught_marked(words: list[str], taught: tuple[Action, ...]) -> tuple[list[str], dict[str, str]]:
    """The words with a mark in place of each taught action's, and the action that each mark stands for.

    This comes first, since a taught name may hold any word: "rock and roll", "idle 2", or a synonym such as "bow".
    """
    marks = {f"<{number}>": action.name for number, action in enumerate(taught)}
    wordings = [
        (_stems([word for word in words_of_query(text) if word not in _BETWEEN]), mark)
        for mark, action in zip(marks, taught, strict=True)
        for text in (action.name, *[action.phrase] * (not action.limb_is_object))
    ]
    for wanted, mark in sorted(wordings, key=lambda wording: -len(wording[0])):
        while wanted and (places := _places(wanted, words)):
            words = [mark if at == places[0] else word for at, word in enumerate(words) if at not in places[1:]]
    return words, marks


def _places(wanted: list[str], words: list[str]) -> list[int]:
    """Where those stems first stand in a row, unless a bundled action's phrase there is longer: "side bend"."""
    counted = [at for at, word in enumerate(words) if word not in _BETWEEN]
    stems = _stems([words[at] for at in counted])
    bundled = [set(found[1]) for at in counted if (found := _phrase_at(words, at))]
    for first in range(len(counted)):
        places = counted[first : first + len(wanted)]
        if stems[first : first + len(wanted)] == wanted and not any(set(places) < other for other in bundled):
            return places
    return []


def _clauses(words: list[str]) -> list[tuple[str, list[str]]]:
    """The clauses with their links, in the order in which they happen."""
    clauses: list[tuple[str, list[str]]] = [("and", [])]
    for word in words:
        if word not in LINKS:
            clauses[-1][1].append(word)
        elif set(clauses[-1][1]) - FILLER:
            clauses.append((LINKS[word], []))
        elif LINKS[word] != "and" and clauses[-1][0] != "not":
            clauses[-1] = (LINKS[word], [])
    clauses = [clause for clause in clauses if set(clause[1]) - FILLER]
    if len(clauses) > 1 and clauses[0][0] in ("before", "after", "while"):  # "after walking, sits down"
        clauses[:2] = [("and", clauses[1][1]), (clauses[0][0], clauses[0][1])]
    ordered, first = list[tuple[str, list[str]]](), 0
    for link, clause in clauses:
        if link == "after" and ordered:
            ordered[first : first + 1] = [(ordered[first][0], clause), ("then", ordered[first][1])]
        else:
            first = len(ordered)
            ordered.append(("then" if link in ("before", "after") else link, clause))
    return ordered


@cache
def _phrases() -> dict[tuple[str, ...], tuple[str, ...]]:
    """Each action's own words in a sentence, such as "aims as if with a bow", and then the other ways to ask for it."""
    own = {
        tuple(stem(word) for word in words_of_query(action.phrase) if word not in _BETWEEN): with_their_kinds(
            (action.name,)
        )
        for action in ACTIONS.values()
        if not action.limb_is_object
    }
    phrases = {**vocabulary.ACTION_PHRASES, **dict.fromkeys(vocabulary.DIRECTED_GAITS, kinds_of(TRAVEL))}
    return own | {tuple(map(stem, phrase.split())): actions for phrase, actions in phrases.items()}


@cache
def _phrases_by_first_word() -> dict[str, list[tuple[tuple[str, ...], tuple[str, ...]]]]:
    found: dict[str, list[tuple[tuple[str, ...], tuple[str, ...]]]] = {}
    for phrase, actions in _phrases().items():
        found.setdefault(phrase[0], []).append((phrase, actions))
    return found


def _phrase_at(words: list[str], first: int) -> tuple[tuple[str, ...], list[int]] | None:
    """The actions of the longest phrase that starts there, and the places of its words."""
    stems = _stems(words)
    best = None
    for phrase, actions in _phrases_by_first_word().get(stems[first], ()):
        places = [first]
        for at in range(first + 1, len(words)):
            if len(places) == len(phrase):
                break
            if stems[at] == phrase[len(places)]:
                places.append(at)
            elif not (words[at] in FILLER or words[at] in SIDES or phrase[len(places)] in PARTICLES):
                break
        if len(places) == len(phrase) and (best is None or len(places) > len(best[1])):
            best = actions, places
    return best


def phrases_in(words: list[str]) -> Iterator[tuple[tuple[str, ...], list[int]]]:
    """Each phrase that names actions, without their kinds, and the places of its words."""
    used = set[int]()
    for at in range(len(words)):
        if at not in used and (found := _phrase_at(words, at)):
            used.update(found[1])
            yield tuple(name for name in found[0] if not {*broader_than(name)} & {*found[0]}), found[1]


def _pieces(link: str, words: list[str], marks: Mapping[str, str]) -> list[_Piece]:
    """A piece for each action in a clause. Other words go with the action before them, or with the first."""
    pieces, used = [_Piece(link, (), [])], set[int]()
    for at, word in enumerate(words):
        if at in used:
            continue
        last = pieces[-1]
        is_thing = last.actions and stem(word) in vocabulary.THINGS
        is_suffered = at and words[at - 1] in PASSIVE and word in SUFFERED | {"carried", "lifted"}
        found = ((marks[word],), [at]) if word in marks else _phrase_at(words, at)
        if is_thing or is_suffered or not found:
            last.words.append(word)
            continue
        if last.actions and found[0] != last.actions:
            leads_to = "to" in words[max(at - 2, 0) : at]  # "walk to run"
            pieces.append(_Piece(link if link == "not" else "then" if leads_to else "and", (), []))
            if words[at - 1] in SIDES and set(last.words[:-1]) & set(SIDES):  # "left kick right punch"
                pieces[-1].words.append(last.words.pop())
        pieces[-1].actions = found[0]
        pieces[-1].words += [way for gait, way in vocabulary.DIRECTED_GAITS.items() if stem(gait) == stem(word)]
        used.update(found[1])
    return pieces


def _completed(pieces: list[_Piece], known: Mapping[str, Action]) -> list[_Piece]:
    """A piece with no action of its own repeats the one before ("then the right"), or adds to it ("and slowly")."""
    done: list[_Piece] = []
    for piece in pieces:
        if (
            done
            and done[-1].actions
            and not constraint_of(piece.actions, piece.words, known).actions
            and not piece.actions
        ):
            kinds, before = kinds_named(piece.words), done[-1]
            differs = any(kinds_named([word]) == kinds for word in before.words)
            if kinds and (differs or piece.link in ("not", "or", "then")):
                piece.actions = before.actions
            elif piece.link in ("and", ","):
                before.words += piece.words
                continue
        done.append(piece)
    return done


def _steps(pieces: list[_Piece], known: Mapping[str, Action]) -> list[Step]:
    steps: list[Step] = []
    in_order = False
    for piece in pieces:
        constraint = constraint_of(piece.actions, piece.words, known)
        if piece.link == "or" and steps:
            steps[-1].constraints.append(constraint)
            continue
        # The "and" that ends a list is one more "then".
        in_order = bool(steps) and (
            piece.link in ("then", ",") or (in_order and piece is pieces[-1] and piece.link == "and")
        )
        steps.append(Step("then" if in_order else piece.link, [constraint]))
        if piece.link == "and" and len(steps) > 1 and steps[-2].constraints[0].actions == constraint.actions:
            for one in (steps[-2].constraints[0], constraint):  # "punches left and right" may be one cue
                if "side" in one.facts:
                    one.facts["side"] += ("both",)
    return steps
