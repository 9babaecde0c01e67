"""Who does what, and when."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from kinescribe.api import caption, describe, describe_all, ground, track
from kinescribe.description import Cue, Description, Facts, Mention, Person, Source, Track, Word, load
from kinescribe.errors import InputError, KinescribeError, ModelError, OutputError, SkeletonError
from kinescribe.export import save
from kinescribe.library.finding import find
from kinescribe.library.indexing import Indexed, index
from kinescribe.library.records import Found, Match

if TYPE_CHECKING:
    from kinescribe.motion.caption import Caption
    from kinescribe.motion.live import Ended, Live, Said

# These need NumPy, which `index` and `find` start without.
_ON_DEMAND = {"Caption": "motion.caption", **dict.fromkeys(("Ended", "Live", "Said"), "motion.live")}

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
    "Said",
    "SkeletonError",
    "Source",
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
    "track",
]


def __getattr__(name: str) -> Any:
    if name not in _ON_DEMAND:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_ON_DEMAND[name]}"), name)
