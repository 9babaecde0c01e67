"""Who does what, and when."""

from kinescribe.api import describe, describe_all, track
from kinescribe.description import Cue, Description, Facts, Mention, Person, Source, Track, Word, load
from kinescribe.errors import InputError, KinescribeError, ModelError, OutputError, SkeletonError
from kinescribe.export import save

__all__ = [
    "Cue",
    "Description",
    "Facts",
    "InputError",
    "KinescribeError",
    "Mention",
    "ModelError",
    "OutputError",
    "Person",
    "SkeletonError",
    "Source",
    "Track",
    "Word",
    "describe",
    "describe_all",
    "load",
    "save",
    "track",
]
