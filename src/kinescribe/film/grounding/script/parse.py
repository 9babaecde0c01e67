"""From a file of timed descriptions to a Script."""

from collections.abc import Sequence
from pathlib import Path

from kinescribe.errors import InputError
from kinescribe.film.grounding.script.aliases import merge_aliases
from kinescribe.film.grounding.script.lines import NO_GAP, read_script
from kinescribe.film.grounding.script.names import Recognise, find_names
from kinescribe.film.grounding.script.pronouns import link_pronouns
from kinescribe.film.grounding.script.records import Reference, Role, Script, Sentence
from kinescribe.film.grounding.script.unnamed import add_unnamed_roles
from kinescribe.film.media.subtitles import Line


def read_script_lines(path: Path) -> list[Line]:
    """Read a script for grounding. One in a single letter case is refused, since its names can't be found."""
    lines = [line._replace(text=line.text.removeprefix(NO_GAP)) for line in read_script(path)]
    whole = " ".join(line.text for line in lines)
    if whole.isupper() or whole.islower():
        raise InputError("is all in one letter case, which hides the names; start each name with a capital", path)
    return lines


def parse_script(lines: Sequence[Line], cast: Sequence[Role], recognise: Recognise) -> Script:
    """Find the names and pronouns in the lines. The cast's roles come first, and then the others that are named."""
    texts = [line.text for line in lines]
    spans = find_names(texts, [role.name for role in cast], recognise)
    written = [text[start:end] for text, own in zip(texts, spans, strict=True) for start, end in own]
    roles, role_of = merge_aliases(written, cast)
    sentences = [
        Sentence(*line, [Reference(span, role_of[line.text[slice(*span)]], "name") for span in own])
        for line, own in zip(lines, spans, strict=True)
    ]
    script = Script(sentences, roles)
    add_unnamed_roles(script)
    link_pronouns(script)
    return script
