"""Linking pronouns to roles, and so learning each role's pronoun. Nothing is guessed from a first name."""

import math
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from kinescribe.english.lexicon import JOINERS, PREPOSITIONS, word_before
from kinescribe.film.grounding.script.aliases import Name
from kinescribe.film.grounding.script.antecedents import Phrase, phrases_of
from kinescribe.film.grounding.script.records import Script, Sentence

_PROMINENCE = {"subject": 1.0, "object": 0.25, "possessive": 0.12, "reflexive": 0.0}
_FADE = 0.2
"""The share of a mention's weight that is left after one more sentence about people."""
_SCENE = 12.0
"""A mention's weight halves in this many seconds with no sentence."""
_NOBODY = 0.03
"""The weight of a pronoun meaning somebody whom the script hasn't mentioned."""
_DOUBT = 0.05
"""Extra weight for that when a role's pronoun is being learned, since one mistake would then be repeated."""
_SURE, _KNOWN = 0.62, 1.5
"""The share that links a pronoun, and the log odds that give a role its own."""
_ROUNDS = 6
_MOST_EVIDENCE = 3.0

Who = int | str
"""A role, or the pronoun of somebody unnamed ("" if the noun takes either)."""


class _Weights(NamedTuple):
    named: dict[Who, float]
    chained: dict[tuple[Who, str], float]
    """The weights that come from earlier pronouns, which only the same pronoun can take up."""


def link_pronouns(script: Script) -> None:
    """Adds the pronouns to each sentence's references, and fills in the roles' pronouns that the text shows.

    Who is meant depends on the roles' pronouns, and those on who is meant, so the two are refined in turn.
    """
    phrases = [phrases_of(sentence) for sentence in script.sentences]
    resolver = _Resolver(script)
    for _ in range(_ROUNDS):
        resolver.read(phrases)
    for number, role in enumerate(script.roles):
        odds, said = resolver.odds(number), {one.pronoun for own in phrases for one in own if _means(one, number)}
        likely = "he" if odds > 0 else "she"
        role.pronoun = role.pronoun or (likely if abs(odds) >= _KNOWN and likely in said else None)
    for sentence, own in zip(script.sentences, phrases, strict=True):
        for phrase in own:
            meant = phrase.reference.role
            if phrase.kind == "pronoun" and meant is not None and script.roles[meant].pronoun != phrase.pronoun:
                phrase.reference.role = None
        sentence.references = [
            phrase.reference
            for phrase in own
            if phrase.kind != "noun" and (phrase.pronoun != "they" or phrase.reference.role is not None)
        ]


def _means(phrase: Phrase, role: int) -> bool:
    return phrase.kind == "pronoun" and phrase.reference.role == role


class _Resolver:
    def __init__(self, script: Script) -> None:
        self._script = script
        self._given = [role.pronoun or Name.of(role.name).family_pronoun for role in script.roles]
        self._evidence: list[dict[int, float]] = [{} for _ in script.roles]
        """For each role, the log odds of "he" from each pronoun."""

    def odds(self, role: int, without: int | None = None) -> float:
        if self._given[role]:
            return 20 if self._given[role] == "he" else -20
        return sum(odds for source, odds in self._evidence[role].items() if source != without)

    def read(self, phrases: list[list[Phrase]]) -> None:
        memory, last_end = _Weights({}, {}), 0.0
        for line, (sentence, own) in enumerate(zip(self._script.sentences, phrases, strict=True)):
            memory = _scaled(memory, 0.5 ** (max(sentence.start - last_end, 0) / _SCENE))
            meant: list[dict[Who, float]] = []
            for place, phrase in enumerate(own):
                if phrase.kind != "pronoun":
                    meant.append({_who(phrase): 1.0})
                elif phrase.pronoun == "they":
                    phrase.reference.role = self._singular_they(own[:place] or (phrases[line - 1] if line else []))
                    meant.append({} if phrase.reference.role is None else {phrase.reference.role: 1.0})
                else:
                    meant.append(self._resolve(phrase, _candidates(sentence, own, meant, memory)))
            memory, last_end = _scaled(memory, _FADE if own else 0.7), sentence.end
            for phrase, shares in zip(own, meant, strict=True):
                _add(memory, phrase, shares, _PROMINENCE[phrase.case] * (0.6 if phrase.shared else 1))

    def _singular_they(self, before: list[Phrase]) -> int | None:
        """The role that "they" means, if the cast gives it that pronoun and nobody else was just mentioned."""
        role, *others = {phrase.reference.role for phrase in before} or {None}
        return role if role is not None and not others and self._given[role] == "they" else None

    def _resolve(self, phrase: Phrase, candidates: _Weights) -> dict[Who, float]:
        source, sign = id(phrase), 1 if phrase.pronoun == "he" else -1
        fits: dict[Who, float] = defaultdict(float)
        for who, weight in candidates.named.items():
            if isinstance(who, str):
                fits[who] = weight * (0.5 if not who else who == phrase.pronoun)
            elif self._given[who] != "they":
                fits[who] = weight * (0.5 + 0.5 * math.tanh(sign * self.odds(who, source) / 2))
        total = sum(fits.values()) + _NOBODY
        chained = {who: weight for (who, said), weight in candidates.chained.items() if said == phrase.pronoun}
        total += sum(chained.values())
        for who, weight in candidates.named.items():
            if isinstance(who, int):
                # How much likelier the pronoun is if this role takes it.
                self._evidence[who][source] = sign * min(
                    math.log1p(weight / (total - fits[who] + _DOUBT)), _MOST_EVIDENCE
                )
        for who, weight in chained.items():
            fits[who] += weight
        shares = {who: fit / total for who, fit in fits.items()}
        phrase.reference.role = next((who for who in shares if isinstance(who, int) and shares[who] >= _SURE), None)
        return shares | {phrase.pronoun or "": shares.get(phrase.pronoun or "", 0) + _NOBODY / total}


def _candidates(sentence: Sentence, own: list[Phrase], meant: list[dict[Who, float]], memory: _Weights) -> _Weights:
    """The weight of each possible antecedent of the next pronoun. `meant` holds the phrases resolved so far."""
    place = len(meant)
    pronoun, weights = own[place], _scaled(memory, 1)
    subjects = [index for index in range(place) if own[index].case == "subject"]
    for index, weight in _in_sentence(own, place, subjects):
        _add(weights, own[index], meant[index], weight)
    ahead = next((one for one in own[place + 1 :] if one.case == "subject" and one.kind != "pronoun"), None)
    if ahead and not subjects and not ahead.shared and word_before(sentence.text, ahead.reference.span[0]) == ",":
        if pronoun.case != "subject":  # "Without his glasses, Leonard stumbles"
            _add(weights, ahead, {_who(ahead): 1}, 0.3 if pronoun.case == "object" else 5)
        else:
            _exclude(weights, {_who(ahead): 0.7})
    if pronoun.case == "object" and place and _is_placed_by(sentence.text, own[place - 1], pronoun):
        # In "Thom walks on, Celia behind him", nobody is behind themself, and the subject is the landmark.
        for index in subjects[-1:]:
            _add(weights, own[index], meant[index], 4.0)
        _exclude(weights, meant[place - 1])
    elif pronoun.case == "object" and subjects:
        # "Ross hits him" isn't about Ross, but "Ross shuts the door behind him" may be.
        near = word_before(sentence.text, pronoun.reference.span[0]) in ("behind", "around", "with", "beside")
        _exclude(weights, {who: share * (0.85 if near else 1) for who, share in meant[subjects[-1]].items()})
    if pronoun.case == "subject" and ahead is None:
        for later in own[place + 1 :]:  # "He turns to Ross" isn't about Ross either
            if later.kind == "name":
                _exclude(weights, {_who(later): 0.97})
    elif pronoun.case == "subject" and ahead:
        _exclude(weights, {_who(ahead): 0.9})
    return weights


def _is_placed_by(text: str, before: Phrase, pronoun: Phrase) -> bool:
    """Whether somebody who isn't the subject is said to be behind, beside or near whoever the pronoun is."""
    between = text[before.reference.span[1] : pronoun.reference.span[0]].split()
    has_verb = any(word in JOINERS or word.endswith((",", "s")) for word in between if word not in PREPOSITIONS)
    return before.case == "object" and 0 < len(between) <= 4 and between[-1] in PREPOSITIONS and not has_verb


def _in_sentence(own: list[Phrase], place: int, subjects: list[int]) -> Iterator[tuple[int, float]]:
    case = own[place].case
    for index in range(place):
        if not subjects or index != subjects[-1]:
            yield index, 0.4 if own[index].shared else 2.0 if own[index].case == "subject" else 0.8
        elif own[index].shared:
            yield index, 0.4
        else:
            yield index, {"reflexive": 50.0, "possessive": 6.0, "subject": 2.5, "object": 0.5}[case]


def _who(phrase: Phrase) -> Who:
    return phrase.pronoun or "" if phrase.reference.role is None else phrase.reference.role


def _add(weights: _Weights, phrase: Phrase, shares: dict[Who, float], weight: float) -> None:
    for who, share in shares.items():
        if phrase.kind == "pronoun":
            key = (who, phrase.pronoun or "")
            weights.chained[key] = weights.chained.get(key, 0) + weight * share
        else:
            weights.named[who] = weights.named.get(who, 0) + weight * share


def _exclude(weights: _Weights, shares: dict[Who, float]) -> None:
    for who in weights.named:
        weights.named[who] *= 1 - shares.get(who, 0)
    for key in weights.chained:
        weights.chained[key] *= 1 - shares.get(key[0], 0)


def _scaled(weights: _Weights, factor: float) -> _Weights:
    return _Weights(
        {who: weight * factor for who, weight in weights.named.items() if weight > 1e-4},
        {key: weight * factor for key, weight in weights.chained.items() if weight > 1e-4},
    )
