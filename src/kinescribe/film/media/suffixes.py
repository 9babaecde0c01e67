"""Telling films from other files by their names. This module needs nothing from the `film` extra."""

import os
from pathlib import Path

from kinescribe.errors import InputError

_FILMS = (
    "3gp avi divx dv f4v flv gif h264 hevc m2ts m2v m4v mkv mov mp4 mpeg mpg mts mxf ogg ogv rm ts vob webm wmv y4m"
)
FILM_SUFFIXES = tuple(f".{suffix}" for suffix in _FILMS.split())
_PICTURES = "avif bmp heic jpeg jpg png tif tiff webp"
_SOUNDS = "aac aif aiff flac m4a mka mp3 oga opus wav wma"


def is_film(path: Path) -> bool:
    """A folder is never a film, though a tracker's folder of keypoints may be named after one."""
    return path.suffix.lower() in FILM_SUFFIXES and not os.path.isdir(path)


def is_script(path: Path) -> bool:
    return _suffix(path) in ("vtt", "webvtt", "srt", "ass", "ssa")


def is_picture(path: Path) -> bool:
    return _suffix(path) in _PICTURES.split()


def refuse_picture_or_sound(path: Path) -> None:
    path.stat()
    if is_picture(path):
        raise InputError("is a still picture; give a film")
    if _suffix(path) in _SOUNDS.split():
        raise InputError("has no video; give a file with a picture")


def _suffix(path: Path) -> str:
    return path.suffix.lower().removeprefix(".")
