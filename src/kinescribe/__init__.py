"""The public calls and types of kinescribe, which says who does what, and when, in motion capture and film."""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from kinescribe.api import caption, describe, describe_all, ground, track
    from kinescribe.description import Cue, Description, Facts, Mention, Person, Repetition, Source, Track, Word
    from kinescribe.errors import InputError, KinescribeError, ModelError, OutputError, SkeletonError
    from kinescribe.export import save
    from kinescribe.export.spoken import Spoken, speak
    from kinescribe.library.index.indexing import Indexed, index
    from kinescribe.library.records import Found, Match
    from kinescribe.library.search.finding import find
    from kinescribe.motion.live import Ended, Live, Said
    from kinescribe.motion.text.caption import Caption
    from kinescribe.storage.descriptions import load

# ONNX Runtime would otherwise report on its use to its makers. It reads this as it starts.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

# Each is imported on first use, so that a command loads only what it needs.
_NAMES_IN = {
    "api": "caption describe describe_all ground track",
    "description": "Cue Description Facts Mention Person Repetition Source Track Word",
    "errors": "InputError KinescribeError ModelError OutputError SkeletonError",
    "export": "save",
    "export.spoken": "Spoken speak",
    "library.search.finding": "find",
    "library.index.indexing": "Indexed index",
    "library.records": "Found Match",
    "motion.text.caption": "Caption",
    "storage.descriptions": "load",
    "motion.live": "Ended Live Said",
}

__all__ = [
    "Caption",
    "Cue",
    "Description",
    "Ended",
    "Facts",
    "Found",
    "Indexed",
    "InputError",
    "KinescribeError",
    "Live",
    "Match",
    "Mention",
    "ModelError",
    "OutputError",
    "Person",
    "Repetition",
    "Said",
    "SkeletonError",
    "Source",
    "Spoken",
    "Track",
    "Word",
    "caption",
    "describe",
    "describe_all",
    "find",
    "ground",
    "index",
    "load",
    "save",
    "speak",
    "track",
]


def __getattr__(name: str) -> Any:
    for module, names in _NAMES_IN.items():
        if name in names.split():
            return getattr(import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
