"""A large model's reply as events. Each person in them is tied to a track, and what names anybody else is dropped."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from typing import Any

import msgspec
from msgspec.structs import replace

from kinescribe.english.inflection import base_form
from kinescribe.english.lexicon import PREPOSITIONS, UNNAMED
from kinescribe.film.perceive.events import Event, Place, Thing
from kinescribe.film.perceive.subjects import Stretch

_MOST_EVENTS, _LONGEST, _MOST_CONFIDENT = 3, 100, 0.9
_GENDERED = {noun for noun, pronoun in UNNAMED.items() if pronoun}
_PLAIN = re.compile(r"(?:[^\W_]|[ ,'\u2019-])*")
_NAMES_SOMEBODY = re.compile(r"\b(p\d+|he|she|him|her$|[A-Z][a-z]+)\b")
"""An id, a pronoun or a name, none of which is tied to a track."""


class Told(msgspec.Struct):
    verb: str
    who: list[str] | str | None = None
    subject: str | None = None
    object: str | None = None
    preposition: str | None = None
    other: str | None = None
    confidence: float | None = None

    def __str__(self) -> str:
        parts = (" and ".join(self.people), self.subject, self.verb, self.object, self.preposition, self.other)
        return " ".join(filter(None, parts))

    @property
    def people(self) -> list[str]:
        return list(
            dict.fromkeys(
                one.strip().lower() for one in ([self.who] if isinstance(self.who, str) else self.who or ()) if one
            )
        )


class Reply(msgspec.Struct):
    events: list[Told]
    place: str | None = None


def schema_for(ids: Iterable[str]) -> dict[str, Any]:
    """A JSON schema that holds a server to a reply's form, and to the people who are there."""
    names, text = list(ids), {"type": "string"}
    who = {"type": "array", "items": {"type": "string", "enum": names or [""]}, "maxItems": 2 if names else 0}
    told = {"who": who, "subject": text, "verb": text, "object": text, "preposition": text}
    told |= {"other": {"type": "string", "enum": ["", *names]}, "confidence": {"type": "number"}}
    return _all_of({"place": text, "events": {"type": "array", "items": _all_of(told), "maxItems": _MOST_EVENTS}})


def _all_of(fields: Mapping[str, object]) -> dict[str, Any]:
    return {"type": "object", "properties": fields, "required": list(fields), "additionalProperties": False}


def reply_in(text: str) -> Reply | None:
    """None if it can't be read. Models put fences, or their thinking, around the JSON."""
    text = text.rpartition("</think>")[2]
    with suppress(msgspec.DecodeError, UnicodeError):
        return msgspec.json.decode(text[text.find("{") : text.rfind("}") + 1], type=Reply, strict=False)
    return None


def place_event(reply: Reply, stretch: Stretch) -> Iterator[Event]:
    first, _, rest = (place := _tidied(reply.place)).partition(" ")
    if place and _is_plain(place) and not re.search(r"\bp\d+\b|[A-Z]\w+['\u2019]s", place):
        where = (
            Place(first, Thing.named(rest))
            if first in (*PREPOSITIONS, "aboard") and rest
            else Place("", Thing.named(place))
        )
        yield Event(kind="place", start=stretch.start, end=stretch.end, place=where, confidence=_MOST_CONFIDENT)


def events_of(told: Told, stretch: Stretch, ids: Mapping[str, int]) -> list[Event]:
    """One for each person who does it. None if it names somebody who isn't there, or isn't plain words."""
    verb, _, particle = _tidied(told.verb).partition(" ")
    rest = re.sub(r"\b(his|her) (?=\w)", "their ", f"{particle} {_tidied(told.object, False)}".strip())
    subject, preposition = _tidied(told.subject), _tidied(told.preposition)
    other = (told.other or "").strip().lower()
    subject = "" if told.people else "someone" if subject.rpartition(" ")[2] in _GENDERED else subject
    if not (
        {*told.people, *filter(None, [other])} <= ids.keys() and (told.people or subject) and verb.isascii() and verb
    ):
        return []
    if (
        other in told.people
        or (other and subject)
        or not all(_is_plain(one) and not _NAMES_SOMEBODY.search(one) for one in (verb, rest, subject, preposition))
    ):
        return []
    if re.match(r"[A-Z]\w*(?: [A-Z]\w*)*$", (told.subject or "").strip()) and not told.people:
        return []  # a bare name, whose capital was taken for a sentence's
    confidence = min(max(0.7 if told.confidence is None else told.confidence, 0.0), _MOST_CONFIDENT)
    event = Event(kind="state", verb=base_form(verb), object=Thing.named(rest) if rest else None, confidence=confidence)
    if other:
        event = replace(event, preposition=preposition, other=ids[other])
    if subject:
        return [replace(event, kind="scene", start=stretch.start, end=stretch.end, subject=Thing.named(subject))]
    start, end = stretch.span_of([ids[one] for one in told.people])
    return [replace(event, start=start, end=end, who=ids[one]) for one in told.people]


def _tidied(text: str | None, opens: bool = True) -> str:
    """Without stray spaces and a full stop, and without the capital of one that `opens` a sentence."""
    text = " ".join((text or "").split()).rstrip(".")
    return text[:1].lower() + text[1:] if opens else text


def _is_plain(text: str) -> bool:
    return len(text) <= _LONGEST and bool(_PLAIN.fullmatch(text))
