"""Opening the file that `view` was given: its description, where to save it, and the picture to check it against."""

import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from kinescribe.api import describe
from kinescribe.description import Description
from kinescribe.errors import InputError, KinescribeError, reading
from kinescribe.export import save as save_description
from kinescribe.film.media.suffixes import is_film, refuse_picture_or_sound
from kinescribe.motion.body.canonical import Body
from kinescribe.motion.readers.keypoints.series import is_keypoints
from kinescribe.progress import Progress, silent
from kinescribe.review.edits.draft import Draft, Stamp, stamp_of
from kinescribe.review.edits.tidying import tidied
from kinescribe.review.opening import notices
from kinescribe.review.opening.carry_over import carried_over, with_dialogue
from kinescribe.review.opening.saved_file import Wanted, kept_beside, kept_in
from kinescribe.review.playback.bodies import PlayedBodies
from kinescribe.review.playback.picture import first_clip, shown_for
from kinescribe.storage.corrections import Saved, SavedDescriptions
from kinescribe.storage.descriptions import load
from kinescribe.storage.files import sha256_of, sha256_of_film
from kinescribe.storage.folders import with_its_name
from kinescribe.storage.source_file import find_source, places_of
from kinescribe.stretch import checked_stretch, partial_stretch

if TYPE_CHECKING:
    from kinescribe.film.media.frames import Film

_FOR_DRAFTING = ("cast", "model")


@dataclass
class Opened:
    description: Description
    kept_in: Path
    """The file that corrections are saved to."""
    stamp: Stamp
    source: Path | None = None
    picture: "PlayedBodies | Film | None" = None
    notes: list[str] = field(default_factory=list)
    bodies: list[Body] = field(default_factory=list)
    """A body for each person, if the source is a take and was found."""
    clips: list[str] = field(default_factory=list)
    """The names of the source's clips, where it has several."""
    options: dict[str, Any] = field(default_factory=dict)
    carries_over: bool = False

    def open_clip(self, name: str) -> "Opened":
        """Open another of `clips`, whole, with its own corrections."""
        assert self.source
        options = {key: value for key, value in self.options.items() if key not in ("start", "end")}
        return open_file(self.source, None, None, silent, self.carries_over, **options | {"clip": name})

    def draft(self) -> Draft:
        return Draft(self.description, self.kept_in, self.stamp, self.bodies)

    def as_asked(self) -> Description:
        """The description with its stretch narrowed to --from and --to, where the stored one covers more."""
        source = self.description.source
        first, last = checked_stretch(self.options.get("start"), self.options.get("end"), source.duration)
        stretch = partial_stretch(max(first, source.described[0]), min(last, source.described[1]), source.duration)
        return replace(self.description, source=replace(source, stretch=stretch))


def open_file(
    path: Path, source: Path | None, save: Path | None, progress: Progress, carry_over: bool = False, **options: Any
) -> Opened:
    """`options` are those of `describe` that were given. `carry_over` takes an earlier version's corrections."""
    with reading(path):
        if not is_saved_description(path):
            if source:
                raise InputError("is not a saved description, so it needs no --source; leave that out")
            return _open_source(with_its_name(path), save, progress, carry_over, options)
        stamp, saved = stamp_of(save or path), Saved(path, load(path))
        if carry_over and (later := _later_version(saved, source)):
            clip = {"clip": name} if (name := saved.description.source.clip) else {}
            return _open_source(later, save, progress, True, clip | options, saved)
        return _open_saved(saved, stamp, source, save, options)


def is_saved_description(path: Path) -> bool:
    with reading(path):
        return path.suffix.lower() == ".json" and not is_keypoints(path)


def _later_version(saved: Saved, given: Path | None) -> Path | None:
    """The file that now stands in the place of the source, if it differs."""
    file = given or next(filter(os.path.exists, places_of(saved.description, saved.path)), None)
    with reading(file or saved.path):
        return file if file and sha256_of(file) != saved.description.source.sha256 else None


def _open_saved(saved: Saved, stamp: Stamp, source: Path | None, save: Path | None, options: dict[str, Any]) -> Opened:
    if save and save.exists() and not save.samefile(saved.path):
        raise InputError("exists already; choose a new name for --save, or view that file", save)
    opened = Opened(_reopened(saved, options), save or saved.path, stamp, options=options)
    if unused := [name for name in (*_FOR_DRAFTING, "subtitles") if name in options]:
        raise InputError(f"is described already; leave out --{unused[0]}, or view its source")
    opened.as_asked()  # which refuses a stretch that it doesn't describe
    opened.notes += notices.on_rescued(saved.path, opened.description)
    try:
        opened.source = find_source(opened.description, saved.path, source)
        of = opened.description.source
        found = SavedDescriptions.in_folder(opened.source.parent).corrections_of(opened.source, of.sha256)
        opened.notes += notices.on_other_files(found.of_clip(of.clip), saved.path)
        opened.picture, opened.bodies, opened.clips = shown_for(of, opened.source, options)
    except KinescribeError as error:
        if source:
            raise
        opened.notes.append(f"No picture. {Path(error.path or saved.path).name} {error.cause}.")
    return opened


def _open_source(
    path: Path,
    save: Path | None,
    progress: Progress,
    carry_over: bool,
    options: dict[str, Any],
    earlier: Saved | None = None,
) -> Opened:
    refuse_picture_or_sound(path)
    clip = None if is_film(path) else first_clip(path, options)
    fresh = clip.description if clip else None
    digest, name = (fresh.source.sha256, fresh.source.clip) if fresh else (sha256_of_film(path), None)
    found = SavedDescriptions.in_folder(path.parent).corrections_of(path, digest).of_clip(name)
    earlier = earlier or next(iter(found.earlier if carry_over else ()), None)
    if earlier and (stretch := earlier.description.source.stretch) and not options.keys() & {"start", "end"}:
        return _open_source(path, save, progress, True, options | {"start": stretch[0], "end": stretch[1]}, earlier)
    is_plain = options.keys() <= {"clip", "models"} and not earlier
    wanted = Wanted(digest, name, options.get("start"), options.get("end"), is_plain, fresh)
    place, stored = kept_in(save, wanted) if save else kept_beside(path, wanted)
    stamp, notes = stamp_of(place), []
    if stored:
        description = _reopened(Saved(place, stored), options)
        unused = [*(flag for flag in _FOR_DRAFTING if flag in options), *["carry-over"] * bool(earlier)]
        notes = notices.on_reopening(place, stored, fresh, unused)
        if "subtitles" in options:
            before, description = description, _with_subtitles(description, path, options["subtitles"], progress)
            notes += notices.on_new_dialogue(before, description)
    else:
        description = fresh or describe(path, progress=progress, **options)
        if earlier:
            description, done = carried_over(tidied(earlier.description), description)
            save_description(description, place)
            stamp, found.earlier = stamp_of(place), []
            notes = [f"{earlier.path.name} holds corrections for an earlier version of {path.name}: {done}."]
    notes += [*notices.on_other_files(found, place), *notices.on_rescued(place, description)]
    picture, bodies, clips = shown_for(description.source, path, options, clip)
    return Opened(description, place, stamp, path, picture, notes, bodies, clips, options, carry_over)


def _with_subtitles(description: Description, film: Path, subtitles: Path, progress: Progress) -> Description:
    """Find the dialogue again, since the subtitles may have been mended after the description was stored."""
    from kinescribe.film.dialogue.finding import find_dialogue
    from kinescribe.film.media.cache import Cache
    from kinescribe.film.media.frames import Film
    from kinescribe.film.media.subtitles import read_lines

    source, lines = description.source, read_lines(Path(subtitles))
    found = find_dialogue(Film(film), source.duration, lines, Cache(source.sha256), progress)
    return with_dialogue(description, found.spans)


def _reopened(saved: Saved, options: dict[str, Any]) -> Description:
    with reading(saved.path):
        description, fps = tidied(saved.description), saved.description.source.fps
        if abs(options.get("fps", fps) - fps) > 1e-3:
            raise InputError(f"is timed at {fps:g} fps; leave out --fps, or view its source with --save and a new name")
    description.version = saved.description.version
    return description
