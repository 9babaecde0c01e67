"""From the file that `view` was given to a draft and a picture to check it against."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from kinescribe.api import describe
from kinescribe.description import Description, load
from kinescribe.errors import InputError, KinescribeError, NoRateError, reading
from kinescribe.extras import require
from kinescribe.files import sha256_of
from kinescribe.film.suffixes import is_film, refuse_picture_or_sound
from kinescribe.motion.clips import Clip, Request, describe_file
from kinescribe.progress import Progress
from kinescribe.review.draft import Draft, Stamp, stamp_of
from kinescribe.review.keeping import kept_beside, kept_in
from kinescribe.review.tidying import tidied
from kinescribe.source_file import find_source
from kinescribe.view.stage import Stage, stage_of

if TYPE_CHECKING:
    from kinescribe.film.frames import Film

_FOR_READING = ("fps", "layout", "skeleton")


@dataclass
class Opened:
    description: Description
    kept_in: Path
    """Where corrections go."""
    stamp: Stamp
    source: Path | None = None
    picture: "Stage | Film | None" = None
    notes: list[str] = field(default_factory=list)

    def draft(self) -> Draft:
        return Draft(self.description, self.kept_in, self.stamp)


def open_file(path: Path, source: Path | None, save: Path | None, progress: Progress, **options: Any) -> Opened:
    """`options` are those of `describe` that were given."""
    with reading(path):
        if path.suffix.lower() == ".json":
            return _open_saved(path, source, save, options)
        if source:
            raise InputError("is not a saved description, so it needs no --source; leave that out")
        refuse_picture_or_sound(path)
        return _open_source(path, save, progress, options)


def _open_saved(path: Path, source: Path | None, save: Path | None, options: dict[str, Any]) -> Opened:
    stamp, description = stamp_of(save or path), tidied(load(path))
    _refuse_options(description, options, "is described already", path)
    if save and save.exists() and not save.samefile(path):
        raise InputError("exists already; choose a new name for --save, or view that file", save)
    opened = Opened(description, save or path, stamp)
    try:
        opened.source = find_source(description, path, source)
        opened.picture = _picture(description, opened.source, options)
    except KinescribeError as error:
        if source:
            raise
        opened.notes.append(f"No picture. {Path(error.path or path).name} {error.cause}.")
    return opened


def _open_source(path: Path, save: Path | None, progress: Progress, options: dict[str, Any]) -> Opened:
    clip = None if is_film(path) else _clip(path, options)
    digest, name = (clip.description.source.sha256, clip.description.source.clip) if clip else (sha256_of(path), None)
    is_plain = options.keys() <= {"clip", "models"}
    place, stored = kept_in(save, digest, name, is_plain) if save else kept_beside(path, digest, name, is_plain)
    stamp = stamp_of(place)
    if stored is None:
        description = clip.description if clip else describe(path, progress=progress, **options)
    else:
        description = tidied(stored)
        _refuse_options(description, options, "holds corrections, and is opened as it is", place)
    is_read = clip and clip.description.source.fps == description.source.fps
    picture = stage_of(clip) if clip and is_read else _picture(description, path, options)
    return Opened(description, place, stamp, path, picture)


def _refuse_options(description: Description, options: dict[str, Any], state: str, path: Path) -> None:
    harmless = {"layout", "skeleton", "clip", "models"}
    for name, value in options.items():
        if name not in harmless and (name != "fps" or abs(value - description.source.fps) > 1e-3):
            flag = {"start": "from", "end": "to"}.get(name, name)
            raise InputError(f"{state}; leave out --{flag}, or view its source with --save and a new name", path)


def _picture(description: Description, source: Path, options: dict[str, Any]) -> "Stage | Film":
    with reading(source):
        if description.source.kind == "film":
            require("is a film, and showing it", "film")
            from kinescribe.film.frames import Film

            return Film(source)
        given = {name: options.get(name) for name in _FOR_READING} | {"clip": description.source.clip}
        try:
            clip = _clip(source, given)
            if clip.description.source.fps == description.source.fps:
                return stage_of(clip)
        except NoRateError:
            pass
        return stage_of(_clip(source, given | {"fps": description.source.fps}))


def _clip(path: Path, options: dict[str, Any]) -> Clip:
    motion = {name: value for name, value in options.items() if name != "models"}
    return describe_file(path, Request.of(**motion, only_one=True))[0]
