"""The parts of a name, where a sentence has them, and what they become when the name changes."""

import re
from collections.abc import Iterator

from kinescribe.description import Person
from kinescribe.english.lexicon import COMMON, PARTICLES, TITLES, Span
from kinescribe.review.sentences.records import called


def parts_of(person: Person) -> list[str]:
    """The parts of a person's name, without any title. "La Forge" is one part."""
    words, parts = (person.name or "").split(), list[str]()
    for word in [word for word in words if word.casefold().strip(".") not in TITLES] or words:
        if len(parts) > 1 and parts[-1].split()[-1].casefold() in PARTICLES:
            parts[-1] += f" {word}"
        else:
            parts.append(word)
    return parts


def is_name(words: str, person: Person) -> bool:
    is_label = words.casefold() == person.label.casefold()
    return not is_label and not set(words.casefold().split()).isdisjoint(" ".join(parts_of(person)).casefold().split())


def places(words: str, text: str, flags: int = 0) -> list[Span]:
    is_there = words and words.casefold() in text.casefold()
    return [one.span() for one in re.finditer(rf"(?<!\w){re.escape(words)}(?!\w)", text, flags)] if is_there else []


def places_of_name(person: Person, text: str, shared: set[str]) -> Iterator[Span]:
    """Where the text has the whole name, or parts of it that include one that is neither common nor `shared`."""
    if not (name := person.name):
        return
    for whole in {name, name.upper(), name[0].upper() + name[1:]}:
        yield from places(whole, text)
    parts = [form for part in parts_of(person) for form in (part, part.split()[-1]) if form in text]
    if not (parts := [part for part in parts if part.split()[-1][0].isupper()]):
        return
    part = f"(?:{'|'.join(map(re.escape, parts))})"
    for run in re.finditer(rf"(?<!\w){part}(?: {part})*(?!\w)", text):
        if any(word not in shared and word.casefold() not in COMMON and word[1:].strip(".") for word in run[0].split()):
            yield run.span()


def name_for(text: str, span: Span, was: Person, person: Person) -> str:
    """The words for a renamed person. Those that still fit stay, as do others such as "the captain"."""
    words = text[slice(*span)]
    if words.casefold() == was.label.casefold() and was.name:
        return called(person) if was.id != person.id else person.label if person.label != was.label else words
    if called(person) == called(was) or (was.name and places(words, person.name or "")):
        return words
    if words.casefold() == called(was).casefold():
        new = called(person)
    elif is_name(words, was):
        new = _shortened(words, parts_of(was), parts_of(person)) if person.name else person.label
    else:
        return words
    new = _not_said_twice(new, text, span)
    return new.upper() if words.isupper() and words not in called(was) and new != person.label else new


def _shortened(words: str, old: list[str], new: list[str]) -> str:
    """The same parts of the new name as `words` has of the old."""
    successors = dict(zip(old, new, strict=True)) if len(old) == len(new) else dict.fromkeys(old, "")
    if len(old) != len(new):
        successors |= {old[0]: new[0], old[-1]: new[-1]}
    if all(places(word, " ".join(new)) for word in words.split()):
        return words
    known = {word: part if part in new else successors[part] for part in old for word in part.casefold().split()}
    parts = dict.fromkeys(known.get(word.casefold(), word) for word in words.split())
    return " ".join(filter(None, parts)) or " ".join(new)


def _not_said_twice(name: str, text: str, span: Span) -> str:
    """The name without a title or a surname that the sentence already has beside it."""
    words, before, after = name.split(), text[: span[0]], text[span[1] :]
    if len(words) > 1 and before.endswith(f"{words[0]} "):
        del words[0]
    if len(words) > 1 and re.match(rf" {re.escape(words[-1])}\b", after):
        del words[-1]
    return " ".join(words)
