"""What the page shows beside a description: its film, or its take read again at the rate that was described."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from kinescribe.description import Source
from kinescribe.errors import SeveralClipsError, reading
from kinescribe.extras import require
from kinescribe.motion.body.canonical import Body
from kinescribe.motion.clip_choice import by_clip
from kinescribe.motion.clips import FOR_READING, Clip, Request, describe_file, read_again
from kinescribe.motion.kinematics.joints import FPS
from kinescribe.motion.readers import read_takes
from kinescribe.review.playback.bodies import PlayedBodies, played_bodies

if TYPE_CHECKING:
    from kinescribe.film.media.frames import Film

Shown = tuple["PlayedBodies | Film", list[Body], list[str]]
"""What to play, a take's bodies, and the names of its clips if it has several."""


def shown_for(described: Source, path: Path, options: dict[str, Any], clip: Clip | None = None) -> Shown:
    """Open the film, or read the take's bodies. `clip` is the take, if it has been read already."""
    with reading(path):
        if described.kind == "film":
            require("is a film, and showing it", "film")
            from kinescribe.film.media.frames import Film

            return Film(path), [], []
        clip = read_again(described, path, options, clip)
        names = _clip_names(path, options) if described.clip else []
        return played_bodies(clip), clip.bodies, names if len(names) > 1 else []


def first_clip(path: Path, options: dict[str, Any]) -> Clip:
    """The clip that the options name, or else the file's first. The page can switch to the others."""
    try:
        return _clip(path, options)
    except SeveralClipsError:
        return _clip(path, options | {"clip": _clip_names(path, options)[0]})


def _clip(path: Path, options: dict[str, Any]) -> Clip:
    motion = {name: value for name, value in options.items() if name != "models"}
    return describe_file(path, Request.of(**motion, only_one=True))[0]


def _clip_names(path: Path, options: dict[str, Any]) -> list[str]:
    """The rate doesn't matter to them, and a file may have none."""
    request = Request.of(FPS, **{name: options.get(name) for name in FOR_READING if name != "fps"})
    return [name for name in by_clip(read_takes(path, request.given)) if name]
