"""Keeping a person's corrections from being written over."""

from pathlib import Path

import msgspec
from msgspec import Struct

from kinescribe.description import Description
from kinescribe.errors import OutputError


class _Marked(Struct):
    edited: bool = False


class _Digest(Struct):
    sha256: str = ""


class _Stored(_Marked):
    """Only the marks, so that a later format's corrections are kept too."""

    cues: list[_Marked] = []
    source: _Digest = msgspec.field(default_factory=_Digest)


def check_keeps_corrections(path: Path, replacement: Description | None = None) -> None:
    """Only a corrected description of the same source may replace a corrected one."""
    if path.suffix.lower() != ".json" or not path.is_file():
        return
    try:
        stored = msgspec.json.decode(path.read_text(encoding="utf-8-sig"), type=_Stored)
    except (OSError, UnicodeDecodeError, msgspec.DecodeError, RecursionError):
        return
    carries_on = replacement and replacement.is_corrected and replacement.source.sha256 == stored.source.sha256
    if (stored.edited or any(cue.edited for cue in stored.cues)) and not carries_on:
        raise OutputError("holds corrections, which would be lost; choose another name, or delete it first", path)
