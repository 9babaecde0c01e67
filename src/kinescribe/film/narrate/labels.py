"""What to call somebody who has no name. A label says what they wear or have, and never guesses a gender or age."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import combinations

from kinescribe.description import Description
from kinescribe.film.identity.people import numbered
from kinescribe.film.perceive.events import DOUBTFUL, Event

_ORDINALS = ("second", "third", "fourth", "fifth", "sixth")


def label_people(description: Description, events: Sequence[Event], mentioned: Iterable[str]) -> None:
    """Give the unnamed people who are `mentioned` labels that tell them apart. Everybody else gets a number."""
    unnamed = {person.id for person in description.people if not person.name}
    marks = {person: list[Event]() for person in mentioned if person in unnamed}
    others = defaultdict[str, list[Event]](list)
    for event in events:
        if event.kind == "appearance" and event.who is not None:
            whose = description.tracks[event.who].person or ""
            (marks if whose in marks else others)[whose].append(event)
    times = defaultdict[str | None, set[float]](set)
    for track in description.tracks:
        times[track.person] |= {box[0] for box in track.boxes}
    labels = choose_labels(
        marks, lambda one, other: not times[one].isdisjoint(times[other]), len(description.people) == 1, others
    )
    for person in description.people:
        person.label = labels.get(person.id, numbered(person.id))


def choose_labels(
    marks: Mapping[str, list[Event]],
    seen_together: Callable[[str, str], bool],
    is_alone: bool = False,
    others: Mapping[str, list[Event]] | None = None,
) -> dict[str, str]:
    """A different label for each person, with the first mark of their appearance that is theirs alone, if any.

    "The second person in red" says that there are two, which is known only of people seen together. `others` are
    the marks of those who need no label.
    """
    holders = Counter(thing for own in marks.values() for thing in {mark.object for mark in own})
    labels: dict[str, str] = {}
    labelled = defaultdict[object, list[str]](list)
    kinds = {person: _kind_of(own) for person, own in marks.items()}
    for person, own in marks.items():
        # Who needs no telling apart is called no more than what they are, which can't have a wrong colour in it.
        if list(kinds.values()).count(kinds[person]) == 1 and (is_alone or kinds[person] != "person"):
            labels[person] = f"the {kinds[person]}"
            continue
        if kinds[person] not in ("person", "cartoon character"):
            labels[person] = f"{kinds[person]} {person.removeprefix('p')}"
            continue
        # Hair colour is the last resort: many share it, and the model often has it wrong.
        sure = [(mark, mark.object) for mark in own if mark.object and mark.confidence > DOUBTFUL]
        if not sure:
            labels[person] = numbered(person) if len(marks) > 1 else f"the {kinds[person]}"
            continue
        beside = {
            mark.object for one, theirs in (others or {}).items() if seen_together(person, one) for mark in theirs
        }
        mark, thing = min(sure, key=lambda one: (holders[one[1]] > 1, one[1].noun == "hair", one[1] in beside))
        # A red shirt that others wear too doesn't tell somebody from a person "in red".
        alike = labelled[thing.adjectives if mark.verb == "wear" and thing.adjectives and holders[thing] > 1 else thing]
        words = " and ".join(thing.adjectives) if thing.noun == "clothes" else str(thing)
        words = f"{'in' if mark.verb == 'wear' else 'with'} {words}"
        if not alike:
            labels[person] = f"the {kinds[person]} {words}"
        elif len(alike) <= len(_ORDINALS) and all(seen_together(*pair) for pair in combinations([*alike, person], 2)):
            labels[person] = f"the {_ORDINALS[len(alike) - 1]} {kinds[person]} {words}"
        else:
            labels[person] = f"{numbered(person)} {words}"
        alike.append(person)
    return labels


def _kind_of(marks: list[Event]) -> str:
    return next((mark.subject.noun for mark in marks if mark.subject and mark.confidence > DOUBTFUL), "person")
