"""§6.1: labelled heads, and how many of them the detector and the tracks find."""

import math
from pathlib import Path

import numpy as np

from kinescribe.errors import InputError, reading
from kinescribe.film.grounding.linker.truth import OVERLAP, NamedHead, covering_track
from kinescribe.film.grounding.script.aliases import merge_aliases
from kinescribe.film.grounding.script.records import Role
from kinescribe.film.media.boxes import iou
from kinescribe.film.media.frames import Film
from kinescribe.film.tracking.head_detector import DETECTOR_PIXELS, HeadDetector
from kinescribe.film.tracking.tracks import HeadTrack
from kinescribe.storage.tables import find_header, read_lines, rows_below

_COLUMNS = ("time", "name", "x", "y", "width", "height")
_SCORE = 0.5

Labelled = tuple[float, str, np.ndarray]


def read_heads(path: Path) -> list[Labelled]:
    with reading(path):
        lines = read_lines(path)
        if not (header := find_header(lines, lambda cells: set(_COLUMNS) <= set(_names(cells)))):
            raise InputError(f"has no header; start the table with the line: {','.join(_COLUMNS)}")
        names, rows = _names(header.cells), rows_below(header, lines, has_margin=True)
        return [_head(dict(zip(names, cells, strict=False)), line) for line, cells in rows]


def _names(headings: list[str]) -> list[str]:
    return [cell.strip().casefold() for cell in headings]


def _head(cells: dict[str, str], line: int) -> Labelled:
    try:
        time, x, y, width, height = (float(cells[name].replace(",", ".")) for name in _COLUMNS if name != "name")
    except (KeyError, ValueError) as error:
        raise InputError(f"line {line} lacks a number; give the time in seconds, and x, y, width and height") from error
    if not (0 <= time < math.inf and -1 < x < 1 and -1 < y < 1 and 0 < width <= 2 and 0 < height <= 2):
        raise InputError(f"line {line} has no box in the picture; give fractions of it from the top left, not pixels")
    return time, cells.get("name", "").strip(), np.array([x, y, x + width, y + height])


def with_roles(heads: list[Labelled], roles: list[Role]) -> list[NamedHead]:
    """Give each labelled head its role, by any of the role's names. A head with no known name is a bystander."""
    _, role_of = merge_aliases([name for _, name, _ in heads if name], roles)
    return [NamedHead(time, role_of.get(name), box) for time, name, box in heads]


def count_found(film: Path, tracks: list[HeadTrack], heads: list[NamedHead]) -> tuple[int, int]:
    """How many of the labelled heads are detected, and how many are on a track."""
    detector, detected = HeadDetector(), 0
    with reading(film):
        for time, frame in Film(film).frames_at({head.time for head in heads}):
            boxes = detector(frame.picture(DETECTOR_PIXELS))
            boxes = boxes[boxes[:, 4] >= _SCORE]
            detected += sum(bool((iou(boxes, head.box) >= OVERLAP).any()) for head in heads if head.time == time)
    return detected, sum(covering_track(tracks, head) is not None for head in heads)
