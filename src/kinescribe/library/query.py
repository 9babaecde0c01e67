"""Turn a query into steps: what happens, with which facts, and how each step stands to the one before."""

import re
from dataclasses import dataclass, field, replace
from functools import cache

import snowballstemmer

from kinescribe.errors import InputError
from kinescribe.library import vocabulary
from kinescribe.library.vocabulary import FILLER, LIMBS, LINKS, NUMBERS
from kinescribe.motion.actions import ACTIONS, OTHER

MAX_STEPS, MAX_CHARACTERS = 6, 500
_SIDES = ("left", "right", "both")
_ANY = 1e9
_stem = cache(snowballstemmer.stemmer("english").stemWord)


@dataclass
class Step:
    link: str
    """To the step before: "then", "while", "and" or "not"."""
    actions: tuple[str, ...] = ()
    facts: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """The values allowed for side, direction and pace."""
    count: tuple[float, float] | None = None
    turn: tuple[float, float] | None = None
    """Degrees, either way."""
    turn_way: str | None = None
    words: list[str] = field(default_factory=list)
    """All but the action's phrase and filler: a film's sentence must hold these."""
    ignored: list[str] = field(default_factory=list)
    """Those that motion can't be searched by."""


def parse(query: str) -> list[Step]:
    if len(query) > MAX_CHARACTERS:
        raise InputError(f"the query is over the limit of {MAX_CHARACTERS} characters; shorten it")
    text = re.sub(r"counter[- ]|anti[- ]", "anti", query.casefold().replace("\u2019", "'"))
    text = re.sub(r"\b(?:up and down|back and forth)\b|\b(arms?|hands?|legs?) and (?=left|right)", r"\1 ", text)
    steps = [
        step
        for link, words in _clauses(re.findall(r"\d+|[^\W\d_]+(?:'[st])?|[,;>&]", text))
        for step in _steps(link, words)
    ]
    steps = _joined(steps)
    if all(step.link == "not" for step in steps):
        raise InputError('the query names nothing to look for; try "kicks with the left leg"')
    if len(steps) > MAX_STEPS:
        raise InputError(f"the query has over the limit of {MAX_STEPS} steps; shorten it")
    return sorted(steps, key=lambda step: step.link == "not")


def _clauses(words: list[str]) -> list[tuple[str, list[str]]]:
    """In the order in which they happen."""
    clauses: list[tuple[str, list[str]]] = [("and", [])]
    for word in words:
        if word not in LINKS:
            clauses[-1][1].append(word)
        elif set(clauses[-1][1]) - FILLER or set(clauses[-1][1]) & {"one"}:
            clauses.append((LINKS[word], []))
        elif LINKS[word] != "and" and clauses[-1][0] != "not":
            clauses[-1] = (LINKS[word], [])
    clauses = [clause for clause in clauses if set(clause[1]) - FILLER]
    if len(clauses) > 1 and clauses[0][0] in ("before", "after", "while"):  # "after walking, sits down"
        clauses[:2] = [("and", clauses[1][1]), (clauses[0][0], clauses[0][1])]
    for at in range(1, len(clauses)):
        if clauses[at][0] == "after":
            clauses[at - 1 : at + 1] = [(clauses[at - 1][0], clauses[at][1]), ("then", clauses[at - 1][1])]
    return [("then" if link == "before" else link, clause) for link, clause in clauses]


@cache
def _phrases() -> dict[tuple[str, ...], tuple[str, ...]]:
    phrases = {**vocabulary.ACTION_PHRASES, **dict.fromkeys(vocabulary.SIDEWAYS_WALKS, ("walk",))}
    return {
        tuple(_stem(word) for word in phrase.split() if word != "to"): actions for phrase, actions in phrases.items()
    }


def _phrase_at(words: list[str], first: int) -> tuple[tuple[str, ...], list[int]] | None:
    """The actions of the longest phrase that starts there, and the places of its words."""
    stems = [_stem(vocabulary.IRREGULAR.get(word, word)) for word in words]
    best = None
    for phrase, actions in _phrases().items():
        places = [first] if phrase[0] == stems[first] else []
        for at in range(first + 1, len(words)):
            if not 0 < len(places) < len(phrase):
                break
            if stems[at] == phrase[len(places)]:
                places.append(at)
            elif not (words[at] in FILLER or words[at] in _SIDES or phrase[len(places)] in vocabulary.PARTICLES):
                break
        if len(places) == len(phrase) and (best is None or len(places) > len(best[1])):
            best = actions, places
    return best


def _steps(link: str, words: list[str]) -> list[Step]:
    """Words go with the action before them, or with the first."""
    steps, own, used = [Step(link)], [list[str]()], set[int]()
    for at, word in enumerate(words):
        # "A box" and "three steps" are things, once there is a verb.
        is_thing = steps[-1].actions and (words[at - 1] in ("a", "an", "the") or _stem(word) in ("step", "box", "pace"))
        if at not in used and not is_thing and (found := _phrase_at(words, at)):
            if steps[-1].actions and found[0] != steps[-1].actions:
                steps.append(Step("not" if link == "not" else "and"))
                own.append([])
            steps[-1].actions = found[0]
            used.update(found[1])
            own[-1] += ["sideways"] * (_stem(word) in map(_stem, vocabulary.SIDEWAYS_WALKS))
        elif at not in used:
            own[-1].append(word)
    for step, rest in zip(steps, own, strict=True):
        step.words = [word for word in rest if word not in FILLER]
        step.ignored = rest
    return steps


def _joined(steps: list[Step]) -> list[Step]:
    """Reads each step's other words. "Or" makes one step of two."""
    joined: list[Step] = []
    for step in steps:
        if joined and step.link == "or":
            last = joined[-1]
            joined[-1] = replace(last, actions=last.actions + step.actions, ignored=last.ignored + step.ignored)
        elif joined and not step.actions and joined[-1].actions and _only_qualifies(step):
            if step.link == "not" or (
                step.link == "then" and len(step.words) < len(step.ignored) + 1 and _names_side(joined[-1])
            ):
                joined.append(replace(step, actions=joined[-1].actions))  # "kicks with the left leg, then the right"
            else:
                joined[-1].ignored += step.ignored
        else:
            joined.append(step)
    for step in joined:
        words, step.ignored = step.ignored, []
        for at, word in enumerate(words):
            if step.actions and not _qualify(step, word, words[at + 1 : at + 3]) and word not in FILLER:
                step.ignored.append(word)
    return joined


def _names_side(step: Step) -> bool:
    return bool(set(step.ignored) & {*_SIDES, *vocabulary.DIRECTIONS, *vocabulary.PACES})


def _only_qualifies(step: Step) -> bool:
    known = {*_SIDES, *LIMBS, *NUMBERS, *vocabulary.DIRECTIONS, *vocabulary.PACES}
    return all(word in known or word.isdecimal() for word in step.words)


def _qualify(step: Step, word: str, following: list[str]) -> bool:
    """Whether the word is something that the step's actions are measured by."""
    actions = [ACTIONS[name] for name in step.actions if name != OTHER]
    has_side = not actions or any(action.part for action in actions)
    travels, turns = any(action.travels for action in actions), "turn" in step.actions
    names_limb = bool(following) and following[0] in LIMBS
    word = vocabulary.TURNING_WAYS.get(word, word)
    number = NUMBERS.get(word) or (int(word) if word.isdecimal() else None)

    def allow(fact: str, *values: str) -> None:
        step.facts[fact] = step.facts.get(fact, ()) + values

    if word in _SIDES and has_side:
        allow("side", word)
    elif word in ("left", "right") and turns:
        step.turn_way = word
    elif word in ("left", "right") and travels and not names_limb:
        allow("direction", word)
    elif word in vocabulary.DIRECTIONS and travels:
        allow("direction", *vocabulary.DIRECTIONS[word])
    elif word in vocabulary.PACES and {"walk", "run"} & set(step.actions):
        allow("pace", vocabulary.PACES[word])
    elif word in ("around", "round") and turns:
        step.turn = (135, _ANY)
    elif word in ("circle", "circles") and (travels or turns):
        step.turn = (270, _ANY)
    elif word in vocabulary.REPEATED:
        step.count = (2, _ANY)
    elif number is None:
        return word in LIMBS or (word == "degrees" and turns)
    elif names_limb and has_side and number in (1, 2):
        allow("side", *(["both"] if number == 2 else ["left", "right"]))
    elif turns and number >= 30:
        step.turn = (0.75 * number, 1.25 * number)
    elif names_limb or turns or {"walk", "run"} & set(step.actions) or set(following[:1]) & {"seconds", "s"}:
        return False
    else:
        step.count = (number, number)
    return True
