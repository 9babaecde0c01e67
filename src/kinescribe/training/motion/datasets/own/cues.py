"""Turn the cues of a corrected description into rows to learn from."""

import re
from collections.abc import Iterator

from kinescribe.description import Cue, Description, Person
from kinescribe.english.inflection import stem
from kinescribe.motion.actions import ACTIONS, OTHER
from kinescribe.motion.body.cutting import SHORTEST_SECONDS
from kinescribe.motion.model.grammar import NOISE
from kinescribe.motion.text.captioning.tokens import tokenise
from kinescribe.storage.training_data import Corrected
from kinescribe.training.motion.datasets.common.example import Skips
from kinescribe.training.motion.datasets.own.row import Review, Row, Stretch

_MEASURE = r"the|both|left|right|arms?|hands?|legs?|upper|lower|body|and|while|travelling|standing|to|in|place"
_NAMELESS = re.compile(rf"(a person|he|she|they) (holds? a pose|keeps? .* still|moves?( ({_MEASURE}|\w+(ward|ly)))*)")
"""What `describe` says of movement that it can't name."""


def rows_of(corrected: Corrected, name: str, skips: Skips) -> Iterator[Row]:
    """A row for each cue that was edited, or that was left alone and names an action."""
    description, cues = corrected.description, dict[str, list[Cue]]()
    people = {person.id: person for person in description.people}
    for cue in description.cues:
        who = next((one.person for one in cue.mentions if one.person in people), None)
        if not tokenise(cue.text) or tokenise(cue.text) == tokenise(" ".join(NOISE)):
            continue
        if cue.start < 0 or cue.end - cue.start < SHORTEST_SECONDS:
            skips.add(f"cues of under {SHORTEST_SECONDS} s", f"cue {cue.id} of {name}")
        elif who is None and len(people) > 1:
            skips.add("cues that don't say which performer they are of", f"cue {cue.id} of {name}")
        else:
            cues.setdefault(who or next(iter(people), ""), []).append(cue)
    for who, own in cues.items():
        person, unsettled = people.get(who), _unsettled(own, description.source.duration)
        for cue in filter(_is_settled, own):
            sentence = _without_names(cue.text, person, description)
            yield Row(
                corrected.source,
                sentence,
                f"cue {cue.id} of {name}",
                cue.start,
                cue.end,
                _action_of(cue, sentence),
                performer=who if len(people) > 1 else person.name if person else None,
                clip=description.source.clip,
                review=Review(cue.edited is True, description.source.fps, unsettled),
            )


def _is_settled(cue: Cue) -> bool:
    return cue.edited is True or cue.action not in (None, OTHER)


def _unsettled(cues: list[Cue], duration: float) -> tuple[Stretch, ...]:
    stretches, reached = [(cue.start, cue.end) for cue in cues if not _is_settled(cue)], 0.0
    for start, end in [*sorted((cue.start, cue.end) for cue in cues), (duration, duration)]:
        stretches += [(reached, start)] * (start > reached)
        reached = max(reached, end)
    return tuple(stretches)


def _without_names(text: str, subject: Person | None, description: Description) -> str:
    """Replace people's names and labels, so that a model doesn't learn to call everybody Anna."""
    meant = {f"(?i:{re.escape(person.label)})": person for person in description.people if person.label.strip()}
    for person in description.people:
        # Inside a sentence only a capital tells Skip from the verb, but a name may be typed without one.
        if name := (person.name or "").strip():
            meant[f"^(?i:{re.escape(name)})"] = person
            meant |= {re.escape(part): person for part in (name, *name.split()) if not part.islower() and part[1:]}
    if meant:
        patterns = sorted(meant, key=len, reverse=True)
        text = re.sub(
            rf"(?<!\w)(?:{'|'.join(f'({pattern})' for pattern in patterns)})(?!\w)",
            lambda found: "a person" if meant[patterns[(found.lastindex or 1) - 1]] is subject else "somebody",
            text,
        )
    text = " ".join(text.split())
    return text[:1].upper() + text[1:]


def _action_of(cue: Cue, sentence: str) -> str | None:
    """The cue's action, or None to take it from the sentence, as for a new move whose action is `other`."""
    action = " ".join((cue.action or "").lower().split())
    # An editor that changes only the text leaves the old sentence's action, and its timed words.
    is_left_over = _tells_of(" ".join(word.text for word in cue.words), action) and not _tells_of(sentence, action)
    if action not in ("", OTHER) and not is_left_over:
        return action
    return OTHER if _NAMELESS.fullmatch(" ".join(tokenise(sentence))) else None


def _tells_of(text: str, action: str) -> bool:
    verbs = tokenise(action)[:1] + (
        ACTIONS[action].phrase.replace("does ", "").split()[:1] if action in ACTIONS else []
    )
    return bool({stem(verb) for verb in verbs if verb != "a"} & set(map(stem, tokenise(text))))
