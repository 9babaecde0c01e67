"""Describe each clip of a file or an array, with a person for each performer."""

import hashlib
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from msgspec.structs import replace
from numpy.typing import ArrayLike

from kinescribe.description import Description, Person, Source
from kinescribe.errors import InputError, NoRateError, reading
from kinescribe.motion.body.canonical import Body
from kinescribe.motion.body.cutting import cut
from kinescribe.motion.body.rig.mapping import SkeletonMapping, read_mapping
from kinescribe.motion.body.skeletons import Skeletons
from kinescribe.motion.clip_choice import chosen_clips
from kinescribe.motion.describe import ALONE, describe_body
from kinescribe.motion.kinematics.absences import whole_clip
from kinescribe.motion.kinematics.take import Take
from kinescribe.motion.measures.animation import animation_of
from kinescribe.motion.model.files import load_model
from kinescribe.motion.model.networks import AnyModel
from kinescribe.motion.readers import Given, read_takes, up_axis
from kinescribe.motion.text.statements import usable_stretches
from kinescribe.storage.files import path_as_text, sha256_of
from kinescribe.storage.folders import with_its_name
from kinescribe.stretch import checked_stretch, partial_stretch

FOR_READING = ("fps", "layout", "skeleton", "up")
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
    show_joints: bool = False

    @classmethod
    def of(
        cls,
        fps: float | None = None,
        layout: str | None = None,
        skeleton: SkeletonMapping | None = None,
        model: str | PathLike[str] | AnyModel | None = None,
        up: str | None = None,
        **others: Any,
    ) -> "Request":
        """A request from the options of `kinescribe.describe`."""
        loaded = model if isinstance(model, AnyModel) else load_model(model)
        mapping = read_mapping(skeleton)
        return cls(loaded, Given(fps, layout, bool(mapping), up_axis(up)), mapping, **others)


@dataclass(frozen=True)
class Clip:
    description: Description
    take: Take
    bodies: list[Body]
    """One for each of the description's people."""

    def frames_between(self, start: float, end: float) -> tuple[int, int]:
        """The user's own first and last frame, never one of a leading T-pose."""
        return self.take.frames_between(max(start, min(body.begins for body in self.bodies)), end)


class DescribedClips(list[Clip]):
    """The clips that could be described. If there are none, the first one's error is raised instead."""

    def __init__(self) -> None:
        self.left_out: dict[str, InputError] = {}
        """By name, the clips that couldn't be described."""


@_QUIETLY
def describe_file(path: Path, request: Request) -> DescribedClips:
    takes = read_takes(path, request.given)
    return _describe_takes(takes, path_as_text(with_its_name(path)), sha256_of(path), request)


def read_again(described: Source, path: Path, options: Mapping[str, Any], clip: Clip | None = None) -> Clip:
    """A described take, at the rate that was described. `clip` is the take, if it has been read already."""
    given: dict[str, Any] = {name: options.get(name) for name in FOR_READING}
    given |= {"clip": described.clip, "only_one": True}
    with suppress(NoRateError):
        clip = clip or describe_file(path, Request.of(**given))[0]
    if clip and clip.description.source.fps == described.fps:
        return clip
    given["fps"] = described.fps
    return describe_file(path, Request.of(**given))[0]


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
    from kinescribe.motion.readers.points.arrays import read_array  # a file imports only its own reader

    return request.given.applied_to(read_array(joints, request.given))


def _sole_body(takes: list[Take], request: Request) -> Body:
    (chosen,) = chosen_clips(takes, request.clip, only_one=True).values()
    only, *others = Skeletons(takes, request.mapping).performers_in(chosen)[0]
    if others:
        raise InputError(f"holds {len(others) + 1} performers, and this is for one; export each on their own")
    body = cut(only.body, *checked_stretch(request.start, request.end, only.take.duration))
    if len(body.positions) < 2:
        raise InputError(_TOO_SHORT)
    return body


def _describe_takes(takes: list[Take], path: str | None, digest: str, request: Request) -> DescribedClips:
    clips, skeletons = DescribedClips(), Skeletons(takes, request.mapping)
    for name, performers in chosen_clips(takes, request.clip, request.only_one).items():
        try:
            take = max(performers, key=lambda one: one.duration)
            source = Source(path, name, digest, "motion", round(take.duration, 3), round(float(take.fps), 6))
            clips.append(_describe_clip(performers, skeletons, source, request))
        except InputError as error:
            clips.left_out[name or ""] = error
    if not clips:
        raise next(iter(clips.left_out.values()))
    clips[0].description.source.notes += [
        f"left out clip {name!r}, which {fault.cause}" for name, fault in clips.left_out.items()
    ]
    return clips


def _describe_clip(takes: list[Take], skeletons: Skeletons, source: Source, request: Request) -> Clip:
    start, end = checked_stretch(request.start, request.end, source.duration)
    source.stretch = partial_stretch(start, end, source.duration)
    performers, left_out = skeletons.performers_in(takes)
    people = [ALONE] if len(performers) == 1 else [one_of_several(number) for number in range(len(performers))]
    cues, measured = [], []
    for person, performer in zip(people, performers, strict=True):
        take, body = performer.take, performer.body
        cues += (own := describe_body(body, request.model, start, end, person, take.frames_at))
        animation = animation_of(body, usable_stretches(body, start, end), own, take.frames_at)
        measured.append(replace(person, animation=animation))
        called = f" is {take.performer}" if take.performer else ""
        notes = body.notes + [body.joint_map] * (request.show_joints and body.joint_map not in body.notes)
        source.notes += notes if person is ALONE else [f"{person.label}{called}: {', '.join(notes)}"]
    if not cues:
        raise InputError(_TOO_SHORT)
    source.notes += left_out
    cues = [replace(cue, id=f"c{number}") for number, cue in enumerate(sorted(cues, key=lambda cue: cue.start), 1)]
    description = Description(source=source, model=request.model.settings.name, cues=cues, people=measured)
    return Clip(description, whole_clip(takes), [one.body for one in performers])


def one_of_several(number: int) -> Person:
    label = f"the {_ORDINALS[number]} person" if number < len(_ORDINALS) else f"person {number + 1}"
    return Person(f"p{number + 1}", label)
