"""ELAN's annotation format, EAF 3.0."""

import mimetypes
import os
from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from itertools import count
from pathlib import Path
from typing import TypeVar
from xml.etree.ElementTree import Element, SubElement

from kinescribe.description import Cue, Description
from kinescribe.export.common.options import Options
from kinescribe.export.common.picture import film_at_hand
from kinescribe.export.common.text import NO_GAP, as_xml, names_of, one_line, source_name, worded_cues, writable
from kinescribe.export.common.times import Span, said, seen, span_of, timed_words

T = TypeVar("T")

_TYPES = {"timed": None, "word": "Included_In", "property": "Symbolic_Association"}
_CONSTRAINTS = {
    "Included_In": "Timed annotations inside their parent, with gaps allowed",
    "Symbolic_Association": "One annotation for one of the parent's",
}
_NOBODY = "scene"


class _Document:
    def __init__(self) -> None:
        self.tiers: dict[str, Element] = {}
        self.slots: list[tuple[int, str]] = []
        self.annotations = 0

    def tier(self, name: str, kind: str = "timed", parent: Element | None = None, participant: str = "") -> Element:
        name = next(free for n in count(1) if (free := f"{name} ({n})" if n > 1 else name) not in self.tiers)
        tier = self.tiers[name] = Element("TIER", TIER_ID=name, LINGUISTIC_TYPE_REF=kind)
        if parent is not None:
            tier.set("PARENT_REF", parent.attrib["TIER_ID"])
        if participant:
            tier.set("PARTICIPANT", participant)
        return tier

    def add_timed(self, tier: Element, span: Span, text: str) -> str:
        slots = [(time, f"ts{number}") for number, time in enumerate(span, len(self.slots) + 1)]
        self.slots += slots
        return self._add(tier, "ALIGNABLE_ANNOTATION", text, TIME_SLOT_REF1=slots[0][1], TIME_SLOT_REF2=slots[1][1])

    def add_property(self, tier: Element, owner: str, text: str) -> None:
        self._add(tier, "REF_ANNOTATION", text, ANNOTATION_REF=owner)

    def add_tiers(self, name: str, items: Iterable[tuple[Span, str]], participant: str = "") -> None:
        for lane in _lanes(items):
            tier = self.tier(name, participant=participant)
            for span, text in lane:
                self.add_timed(tier, span, text)

    def _add(self, tier: Element, tag: str, text: str, **references: str) -> str:
        self.annotations += 1
        name = f"a{self.annotations}"
        annotation = SubElement(SubElement(tier, "ANNOTATION"), tag, {"ANNOTATION_ID": name, **references})
        SubElement(annotation, "ANNOTATION_VALUE").text = one_line(text)
        return name


def to_elan(description: Description, options: Options) -> str:
    document = _Document()
    names = names_of(description)
    cues, tracks = defaultdict(list), defaultdict(list)
    for cue in worded_cues(description):
        subject = next((mention.person for mention in cue.mentions if mention.person in names), None)
        cues[subject].append((seen(cue), cue))
    for track in description.tracks:
        if times := [box[0] for box in track.boxes]:
            span = span_of(min(times), max(times), f"track {track.id}")
            tracks[track.person if track.person in names else None].append((span, track.id))
    for person, name in [*names.items(), (None, "")]:
        for lane in _lanes(cues[person]):
            _add_cues(document, lane, name)
        document.add_tiers(f"{name or 'unknown'}: on screen", tracks[person], name)
    spoken = (cue for cue in worded_cues(description) if isinstance(cue.spoken, tuple))
    document.add_tiers("spoken", ((said(cue), cue.text) for cue in spoken))
    for name, one, spans in [("shots", "shot", description.shots), ("dialogue", "speech", description.dialogue)]:
        labels = (f"{one} {number}" for number in count(1))
        document.add_tiers(name, ((span_of(*span, label), label) for span, label in zip(spans, labels, strict=False)))
    return as_xml(_root(document, _header(description, options, document.annotations)))


def _lanes(items: Iterable[tuple[Span, T]]) -> list[list[tuple[Span, T]]]:
    """Split annotations into lanes with no overlaps, as ELAN's tiers demand. Each takes the first that is free."""
    lanes: list[list[tuple[Span, T]]] = []
    for span, item in sorted(items, key=lambda timed: (timed[0][0], -timed[0][1])):
        lane = next((lane for lane in lanes if lane[-1][0][1] <= span[0]), None)
        if lane is None:
            lanes.append(lane := [])
        lane.append((span, item))
    return lanes


def _add_cues(document: _Document, lane: list[tuple[Span, Cue]], participant: str) -> None:
    parent = document.tier(participant or _NOBODY, participant=participant)
    children: dict[str, Element] = {}

    def child(name: str, kind: str) -> Element:
        if name not in children:
            children[name] = document.tier(f"{parent.attrib['TIER_ID']}: {name}", kind, parent, participant)
        return children[name]

    for span, cue in lane:
        owner = document.add_timed(parent, span, cue.text)
        for text, (start, end) in timed_words(cue):
            if start < end:
                document.add_timed(child("words", "word"), (start, end), text)
        for name, value in _properties(cue):
            document.add_property(child(name, "property"), owner, value)


def _properties(cue: Cue) -> Iterator[tuple[str, str]]:
    if cue.action:
        yield "action", cue.action
    yield from ((name, str(value)) for name, value in cue.facts.items())
    # The model's confidence was in its own sentence.
    yield ("checked", "yes") if cue.is_checked else ("confidence", str(cue.confidence))
    if cue.spoken is None:
        yield "note", NO_GAP


def _header(description: Description, options: Options, annotations: int) -> Element:
    header = Element("HEADER", MEDIA_FILE="", TIME_UNITS="milliseconds")
    if description.source.kind == "film" and (film := _film(description, options)):
        kind = mimetypes.guess_type(film.name)[0]
        media = SubElement(header, "MEDIA_DESCRIPTOR", MEDIA_URL=_url(film))
        media.set("MIME_TYPE", kind if kind in ("video/mp4", "video/mpeg", "video/quicktime") else "video/*")
        folder = Path(os.path.abspath(options.output)).parent if options.output else film.parent
        if folder.drive == film.drive:
            relative = Path(os.path.relpath(film, folder)).as_posix()
            media.set("RELATIVE_MEDIA_URL", writable(relative if relative.startswith("../") else f"./{relative}"))
    SubElement(header, "PROPERTY", NAME="source").text = one_line(source_name(description))
    SubElement(header, "PROPERTY", NAME="lastUsedAnnotationId").text = str(annotations)
    return header


def _film(description: Description, options: Options) -> Path | None:
    """The film to link to. One that can't be found is linked where it was, and ELAN asks for it."""
    film = film_at_hand(description, options) or description.source.path
    return Path(os.path.abspath(film)) if film else None


def _url(path: Path) -> str:
    """A file's URL, with no escapes, since ELAN doesn't decode %20."""
    return writable(f"file:///{path.as_posix().lstrip('/')}")


def _root(document: _Document, header: Element) -> Element:
    root = Element(
        "ANNOTATION_DOCUMENT",
        {
            "xmlns:xsi": "http://www.w3.org/2001/XMLSchema-instance",
            "xsi:noNamespaceSchemaLocation": "http://www.mpi.nl/tools/elan/EAFv3.0.xsd",
        },
        AUTHOR="kinescribe",
        DATE=datetime.now(UTC).isoformat(timespec="seconds"),
        FORMAT="3.0",
        VERSION="3.0",
    )
    root.append(header)
    order = SubElement(root, "TIME_ORDER")
    for time, name in sorted(document.slots, key=lambda slot: slot[0]):
        SubElement(order, "TIME_SLOT", TIME_SLOT_ID=name, TIME_VALUE=str(time))
    root.extend(document.tiers.values())
    for name, constraint in _TYPES.items():
        kind = SubElement(root, "LINGUISTIC_TYPE", LINGUISTIC_TYPE_ID=name, GRAPHIC_REFERENCES="false")
        kind.set("TIME_ALIGNABLE", "false" if name == "property" else "true")
        if constraint:
            kind.set("CONSTRAINTS", constraint)
    for constraint, meaning in _CONSTRAINTS.items():
        SubElement(root, "CONSTRAINT", STEREOTYPE=constraint, DESCRIPTION=meaning)
    return root
