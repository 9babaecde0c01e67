"""List the takes and films under a folder, and the JSON files that may hold their corrections."""

import os
from collections import defaultdict
from collections.abc import Container
from contextlib import suppress
from pathlib import Path

from kinescribe.film.media.suffixes import FILM_SUFFIXES
from kinescribe.motion.readers import JSON_SUFFIXES, READERS
from kinescribe.motion.readers.keypoints.series import frame_series, is_keypoints
from kinescribe.storage.folders import walk


def listing_of(top: bytes, known: Container[bytes]) -> tuple[list[bytes], list[Path], dict[bytes, str]]:
    """The sources, the JSON files that may hold corrections, and why any folder couldn't be listed.

    A source is a file, or a folder with a JSON file for each frame. A JSON file that is `known` as one isn't opened.
    """
    files, closed = walk(top, [*READERS, *FILM_SUFFIXES])
    sources, saved, json_files = list[bytes](), list[Path](), defaultdict[bytes, list[bytes]](list)
    for file in files:
        is_json = os.fsdecode(file).lower().endswith(JSON_SUFFIXES)
        (json_files[os.path.dirname(file)] if is_json else sources).append(file)
    for folder, own in json_files.items():
        frames = _frames_in(Path(os.fsdecode(folder)))
        sources += [folder] * bool(frames)
        if frames and folder == top:  # its corrections are kept beside it
            saved += Path(os.fsdecode(top)).parent.glob("[!.]*.json")
        for file in own:
            if (path := Path(os.fsdecode(file))) not in frames:
                sources += [file] * (file in known or _is_source(path))
                saved += [path] * (path.suffix.lower() == ".json")
    return sorted(sources), saved, closed


def is_there(source: bytes) -> bool:
    """Whether a source still exists, though the listing may have passed it over as hidden."""
    return os.path.isfile(source) or bool(_frames_in(Path(os.fsdecode(source))))


def _frames_in(folder: Path) -> set[Path]:
    with suppress(OSError):
        return {path for files in frame_series(folder).values() for path in files.values()}
    return set()


def _is_source(path: Path) -> bool:
    with suppress(OSError):
        return is_keypoints(path)
    return False
