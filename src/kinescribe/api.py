"""The calls that turn a file or an array into descriptions."""

import hashlib
import math
import os
from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from kinescribe.description import Description, Source
from kinescribe.errors import InputError, reading
from kinescribe.motion.body import canonical_body
from kinescribe.motion.describe import describe_body, performer
from kinescribe.motion.model import Model, load_model
from kinescribe.motion.readers import read_take
from kinescribe.motion.readers.arrays import read_array
from kinescribe.motion.rig.mapping import SkeletonMapping, read_mapping
from kinescribe.motion.take import Take


def describe(
    source: str | PathLike[str] | ArrayLike,
    *,
    fps: float | None = None,
    layout: str | None = None,
    skeleton: SkeletonMapping | None = None,
    model: str | PathLike[str] | Model | None = None,
    clip: str | None = None,
    start: float | None = None,
    end: float | None = None,
) -> Description:
    """Describe a motion file, or an array of joint positions shaped (frames, joints, 3).

    `fps` replaces a file's own frame rate; an array needs it, and a `layout`. `skeleton` maps
    canonical joints to the file's names, as a dict or a JSON file. `start` and `end` limit the
    seconds described; times still count from the first frame. Raises KinescribeError on bad input.
    """
    loaded = model if isinstance(model, Model) else load_model(model)
    mapping = {} if skeleton is None else read_mapping(skeleton)
    if not isinstance(source, str | PathLike):
        take = read_array(source, fps, layout)
        digest = hashlib.sha256(np.ascontiguousarray(source, dtype=float).data).hexdigest()
        return _describe_take(take, None, digest, mapping, loaded, clip, start, end)
    with reading(source):
        take = read_take(Path(source), fps)
        with open(source, "rb") as file:
            digest = hashlib.file_digest(file, "sha256").hexdigest()
        return _describe_take(take, _as_text(source), digest, mapping, loaded, clip, start, end)


def describe_all(source: str | PathLike[str] | ArrayLike, **options: Any) -> list[Description]:
    """One description for each clip, with the options of `describe`. BVH, AMC and arrays hold one clip."""
    return [describe(source, **options)]


def _as_text(path: str | PathLike[str]) -> str:
    return os.fsencode(path).decode(errors="replace")


def _describe_take(
    take: Take,
    path: str | None,
    digest: str,
    mapping: Mapping[str, str],
    model: Model,
    clip: str | None,
    start: float | None,
    end: float | None,
) -> Description:
    if clip is not None:
        raise InputError(f"has no clip {clip!r}, only one unnamed take; leave the clip out")
    duration = round(take.duration, 3)
    start, end = start or 0.0, math.inf if end is None else end
    if not 0 <= start < min(end, duration):
        raise InputError(
            f"has nothing from {start:g} s to {min(end, duration):g} s; choose times within 0-{duration:g} s"
        )
    body = canonical_body(take, mapping)
    cues = describe_body(body, model, start, min(end, duration))
    if not cues:
        raise InputError("has under two frames of usable motion in that time; choose a longer stretch")
    source = Source(path, None, digest, "motion", duration, round(float(take.fps), 6), body.notes)
    return Description(source=source, model=model.settings.name, cues=cues, people=[performer()])
