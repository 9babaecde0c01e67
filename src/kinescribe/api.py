"""The calls that turn a file or an array into descriptions."""

import hashlib
from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from kinescribe.description import Description, Source
from kinescribe.errors import InputError, reading
from kinescribe.extras import require
from kinescribe.files import path_as_text
from kinescribe.film.progress import Progress, silent
from kinescribe.film.suffixes import is_film, refuse_picture_or_sound
from kinescribe.motion.body import canonical_body
from kinescribe.motion.describe import describe_body, performer
from kinescribe.motion.model import Model, load_model
from kinescribe.motion.readers import read_take
from kinescribe.motion.readers.arrays import read_array
from kinescribe.motion.rig.mapping import SkeletonMapping, read_mapping
from kinescribe.motion.take import Take
from kinescribe.stretch import checked_stretch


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
    cast: str | PathLike[str] | None = None,
    subtitles: str | PathLike[str] | None = None,
    models: str | PathLike[str] | None = None,
    progress: Progress = silent,
) -> Description:
    """Describe a film, a motion file, or an array of joint positions shaped (frames, joints, 3).

    `start` and `end` limit the seconds described; times still count from the first frame.

    Motion: `fps` replaces a file's own frame rate; an array needs it, and a `layout`. `skeleton` maps
    canonical joints to the file's names, as a dict or a JSON file.

    Film: `subtitles` says when people speak. The other options are those of `track`.

    Raises KinescribeError on bad input.
    """
    if isinstance(source, str | PathLike) and is_film(Path(source)):
        with reading(source):
            _refuse_options("a film", fps=fps, layout=layout, skeleton=skeleton, model=model, clip=clip)
            require("a film", "film")
            from kinescribe.film.describe import describe_film

            return describe_film(Path(source), _path(cast), _path(subtitles), _path(models), start, end, progress)
    _refuse_options("motion", cast=cast, subtitles=subtitles, models=models)
    loaded = model if isinstance(model, Model) else load_model(model)
    mapping = {} if skeleton is None else read_mapping(skeleton)
    if not isinstance(source, str | PathLike):
        take = read_array(source, fps, layout)
        digest = hashlib.sha256(np.ascontiguousarray(source, dtype=float).data).hexdigest()
        return _describe_take(take, None, digest, mapping, loaded, clip, start, end)
    with reading(source):
        refuse_picture_or_sound(Path(source))
        take = read_take(Path(source), fps)
        with open(source, "rb") as file:
            digest = hashlib.file_digest(file, "sha256").hexdigest()
        return _describe_take(take, path_as_text(source), digest, mapping, loaded, clip, start, end)


def describe_all(source: str | PathLike[str] | ArrayLike, **options: Any) -> list[Description]:
    """One description for each clip, with the options of `describe`. BVH, AMC, arrays and films hold one clip."""
    return [describe(source, **options)]


def track(
    film: str | PathLike[str],
    *,
    cast: str | PathLike[str] | None = None,
    models: str | PathLike[str] | None = None,
    progress: Progress = silent,
) -> Description:
    """A film's shots, head tracks and people, with no cues.

    `cast` is a folder of photographs or a CSV file, and names the people. `models` is a folder of pretrained
    models, in place of the hub. `progress` is called with a stage's name, the amount done and the total.
    """
    with reading(film):
        refuse_picture_or_sound(Path(film))
        require("a film", "film")
        from kinescribe.film.describe import track_film

        return track_film(Path(film), _path(cast), _path(models), progress)


def _path(given: str | PathLike[str] | None) -> Path | None:
    return None if given is None else Path(given)


def _refuse_options(kind: str, **options: object) -> None:
    for name, value in options.items():
        if value is not None:
            raise InputError(f"{name} doesn't apply to {kind}; leave it out")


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
    start, end = checked_stretch(start, end, duration)
    body = canonical_body(take, mapping)
    cues = describe_body(body, model, start, end)
    if not cues:
        raise InputError("has under two frames of usable motion in that time; choose a longer stretch")
    source = Source(path, None, digest, "motion", duration, round(float(take.fps), 6), body.notes)
    return Description(source=source, model=model.settings.name, cues=cues, people=[performer()])
