"""Recognise keypoints on disk: a JSON file of them, or a folder with a file for each frame, as OpenPose writes."""

from collections.abc import Mapping
from pathlib import Path

from kinescribe.errors import InputError
from kinescribe.motion.readers import JSON_SUFFIXES
from kinescribe.motion.readers.keypoints.documents import may_hold_keypoints, opened, read_document
from kinescribe.motion.readers.keypoints.frames import MOST_PEOPLE, frames_in
from kinescribe.motion.readers.keypoints.poses import poses_in
from kinescribe.storage.folders import numbered_files

_FILES_TRIED = 12
_LARGEST_FRAME = 2**22  # bytes


def frame_series(folder: Path) -> dict[str, dict[int, Path]]:
    """Each video's files by their frame numbers. Numbered files of any other kind are left out."""
    return {name: files for name, files in numbered_files(folder).items() if _are_frames(files)}


def _are_frames(files: Mapping[int, Path]) -> bool:
    for path in list(files.values())[:: len(files) // _FILES_TRIED + 1]:
        try:
            if path.stat().st_size > _LARGEST_FRAME:
                return False
            document = opened(read_document(path))
        except (InputError, OSError):
            continue
        if isinstance(document, dict) and document.get("people") == []:
            return True
        if any(poses_in(document)):
            return len(frames_in(document)) <= MOST_PEOPLE
    return False


def is_keypoints(path: Path) -> bool:
    if path.is_dir():
        return bool(frame_series(path))
    return path.suffix.lower() in JSON_SUFFIXES and path.is_file() and may_hold_keypoints(path)
