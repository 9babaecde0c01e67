"""Who does what, and when."""

from kinescribe.api import caption, describe, describe_all, ground, track
from kinescribe.description import Cue, Description, Facts, Mention, Person, Source, Track, Word, load
from kinescribe.errors import InputError, KinescribeError, ModelError, OutputError, SkeletonError
from kinescribe.export import save
from kinescribe.library.finding import find
from kinescribe.library.indexing import Indexed, index
from kinescribe.library.records import Found, Match

__all__ = [
    "Cue",
    "Description",
    "Facts",
    "Found",
    "Indexed",
    "InputError",
    "KinescribeError",
    "Match",
    "Mention",
    "ModelError",
    "OutputError",
    "Person",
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
