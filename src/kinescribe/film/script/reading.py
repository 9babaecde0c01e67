"""From a file of timed descriptions to a Script."""

import unicodedata
from collections.abc import Sequence
from pathlib import Path

from kinescribe.errors import InputError
from kinescribe.film.script.aliases import merge_aliases
from kinescribe.film.script.names import Recognise, find_names
from kinescribe.film.script.pronouns import link_pronouns
from kinescribe.film.script.records import Reference, Role, Script, Sentence
from kinescribe.film.subtitles import Line, read_lines

MAX_CUES, MAX_LETTERS = 10_000, 1000


def read_script_lines(path: Path) -> list[Line]:
    """In order of time, and each on one line."""
    lines = sorted((tidied(line) for line in read_lines(path) if line.text.strip()), key=lambda line: line.start)
    if not lines:
        raise InputError("has no timed sentences; give a WebVTT, SRT or ASS file of descriptions", path)
    if len(lines) > MAX_CUES:
        raise InputError(f"has more than the limit of {MAX_CUES:,} cues; give one film's script", path)
    if long := next((line for line in lines if len(line.text) > MAX_LETTERS), None):
        raise InputError(f"has a cue of over {MAX_LETTERS:,} characters at {long.start:.1f} s; split it", path)
    whole = " ".join(line.text for line in lines)
    if whole.isupper() or whole.islower():
        raise InputError("is all in one letter case, which hides the names; start each name with a capital", path)
    return lines


def tidied(line: Line) -> Line:
    return line._replace(text=" ".join(unicodedata.normalize("NFC", line.text).split()))


def understand(lines: Sequence[Line], cast: Sequence[Role], recognise: Recognise) -> Script:
    """The roles are the cast's, in its order, and then the others that the lines name."""
    texts = [line.text for line in lines]
    spans = find_names(texts, [role.name for role in cast], recognise)
    written = [text[start:end] for text, own in zip(texts, spans, strict=True) for start, end in own]
    roles, role_of = merge_aliases(written, cast)
    sentences = [
        Sentence(*line, [Reference(span, role_of[line.text[slice(*span)]], "name") for span in own])
        for line, own in zip(lines, spans, strict=True)
    ]
    script = Script(sentences, roles)
    link_pronouns(script)
    return script
