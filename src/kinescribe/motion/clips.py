"""A file's takes in, a description of each clip out, with a person for each performer."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from msgspec.structs import replace
from numpy.typing import ArrayLike

from kinescribe.description import Description, Person, Source
from kinescribe.errors import InputError, reading
from kinescribe.files import path_as_text, sha256_of
from kinescribe.motion.body import Body, canonical_body
from kinescribe.motion.clip_choice import chosen_clips
from kinescribe.motion.cutting import cut
from kinescribe.motion.describe import ALONE, describe_body
from kinescribe.motion.model import AnyModel
from kinescribe.motion.model_archive import load_model
from kinescribe.motion.readers import Given, read_takes
from kinescribe.motion.rig.mapping import SkeletonMapping, read_mapping
from kinescribe.motion.rig.performers import split_performers
from kinescribe.motion.take import Take
from kinescribe.stretch import checked_stretch

_QUIETLY = np.errstate(all="ignore")  # damaged numbers become NaN, which is dealt with
_TOO_SHORT = "has under two frames of usable motion in that time; choose a longer stretch"
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")


@dataclass(frozen=True)
class Request:
    model: AnyModel
    given: Given
    mapping: Mapping[str, str]
    clip: str | None = None
    start: float | None = None
    end: float | None = None
    only_one: bool = False
    """Refuse a file of several clips, unless `clip` picks one."""

    @classmethod
    def of(
        cls,
        fps: float | None = None,
        layout: str | None = None,
        skeleton: SkeletonMapping | None = None,
        model: str | PathLike[str] | AnyModel | None = None,
        **others: Any,
    ) -> "Request":
        """From the options of `kinescribe.describe`."""
        loaded = model if isinstance(model, AnyModel) else load_model(model)
        mapping = read_mapping(skeleton)
        return cls(loaded, Given(fps, layout, bool(mapping)), mapping, **others)


@dataclass(frozen=True)
class Clip:
    description: Description
    take: Take
    bodies: list[Body]
    """One for each of the description's people."""

    def frames_between(self, start: float, end: float) -> tuple[int, int]:
        """The user's own first and last frame, never one of a leading T-pose."""
        return self.take.frames_between(max(start, *(body.begins for body in self.bodies)), end)


@_QUIETLY
def describe_file(path: Path, request: Request) -> list[Clip]:
    return _describe_takes(read_takes(path, request.given), path_as_text(path), sha256_of(path), request)


@_QUIETLY
def describe_array(joints: ArrayLike, request: Request) -> list[Clip]:
    take = _array_take(joints, request)
    digest = hashlib.sha256(np.ascontiguousarray(joints, dtype=float).data).hexdigest()
    return _describe_takes([take], None, digest, request)


@_QUIETLY
def sole_body(source: "str | PathLike[str] | ArrayLike", request: Request) -> Body:
    """The one performer of one clip, cut to the request's stretch."""
    if not isinstance(source, str | PathLike):
        return _sole_body([_array_take(source, request)], request)
    with reading(source):
        return _sole_body(read_takes(Path(source), request.given), request)


def _array_take(joints: ArrayLike, request: Request) -> Take:
    from kinescribe.motion.readers.arrays import read_array  # a file imports only its own reader

    return read_array(joints, request.given)


def _sole_body(takes: list[Take], request: Request) -> Body:
    (chosen,) = chosen_clips(takes, request.clip, only_one=True).values()
    (take, body), *others = bodies_of(chosen, request.mapping)[0]
    if others:
        raise InputError(f"holds {len(others) + 1} performers, and this is for one; export each on their own")
    body = cut(body, *checked_stretch(request.start, request.end, take.duration))
    if len(body.positions) < 2:
        raise InputError(_TOO_SHORT)
    return body


def _describe_takes(takes: list[Take], path: str | None, digest: str, request: Request) -> list[Clip]:
    clips, faults = [], {}
    for name, performers in chosen_clips(takes, request.clip, request.only_one).items():
        try:
            take = max(performers, key=lambda one: one.duration)
            source = Source(path, name, digest, "motion", round(take.duration, 3), round(float(take.fps), 6))
            clips.append(_describe_clip(performers, source, request))
        except InputError as error:
            faults[name] = error
    if not clips:
        raise next(iter(faults.values()))
    clips[0].description.source.notes += [
        f"left out clip {name!r}, which {fault.cause}" for name, fault in faults.items()
    ]
    return clips


def _describe_clip(takes: list[Take], source: Source, request: Request) -> Clip:
    start, end = checked_stretch(request.start, request.end, source.duration)
    performers, left_out = bodies_of(takes, request.mapping)
    people = [ALONE] if len(performers) == 1 else [one_of_several(number) for number in range(len(performers))]
    cues = []
    for person, (take, body) in zip(people, performers, strict=True):
        cues += describe_body(body, request.model, start, end, person)
        called = f" is {take.performer}" if take.performer else ""
        source.notes += body.notes if person is ALONE else [f"{person.label}{called}: {', '.join(body.notes)}"]
    if not cues:
        raise InputError(_TOO_SHORT)
    source.notes += left_out
    cues = [replace(cue, id=f"c{number}") for number, cue in enumerate(sorted(cues, key=lambda cue: cue.start), 1)]
    description = Description(
        source=source, model=request.model.settings.name, cues=cues, people=[*map(replace, people)]
    )
    return Clip(description, max(takes, key=lambda take: take.duration), [body for _, body in performers])


def one_of_several(number: int) -> Person:
    label = f"the {_ORDINALS[number]} person" if number < len(_ORDINALS) else f"person {number + 1}"
    return Person(f"p{number + 1}", label)


def bodies_of(takes: list[Take], mapping: Mapping[str, str]) -> tuple[list[tuple[Take, Body]], list[str]]:
    """Each performer that makes a body, and a note on each that doesn't."""
    performers, faults = list[tuple[Take, Body]](), []
    for take in (part for whole in takes for part in split_performers(whole)):
        try:
            body = canonical_body(take, mapping)
        except InputError as error:
            faults.append((take, error))
            continue
        # A control rig drives a second skeleton through the very same places.
        if take.animated is None or all(abs(body.positions - one.positions).mean() > 0.02 for _, one in performers):
            performers.append((take, body))
    if not performers:
        raise faults[0][1]
    return performers, [f"left out {take.performer or 'a skeleton'}, which {error.cause}" for take, error in faults]
