"""A description's text, fit for any file."""

import re
from pathlib import PureWindowsPath
from xml.etree.ElementTree import Element, indent, tostring

from kinescribe.description import Cue, Description

NO_GAP = "no gap"

# Control characters, and the rest of what XML or UTF-8 can't hold. Tabs and line breaks stay.
_FORBIDDEN = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def writable(text: str) -> str:
    return _FORBIDDEN.sub(" ", text)


def one_line(text: str) -> str:
    return " ".join(writable(text).split())


def worded_cues(description: Description) -> list[Cue]:
    return [cue for cue in description.cues if one_line(cue.text)]


def names_of(description: Description) -> dict[str, str]:
    """What to call each person, by id."""
    return {one.id: one_line(one.name or "") or one_line(one.label) or one_line(one.id) for one in description.people}


def mentioned(cue: Cue, names: dict[str, str]) -> str:
    people = dict.fromkeys(mention.person for mention in cue.mentions)
    return ", ".join(names[person] for person in people if person in names)


def source_name(description: Description) -> str:
    """The source's file name, without its folder, whichever kind of slash the path has."""
    return PureWindowsPath(description.source.path or "").name


def as_xml(root: Element) -> str:
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, "unicode")}\n'
