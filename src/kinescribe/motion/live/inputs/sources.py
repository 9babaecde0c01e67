"""Sources of live frames: a pipe, or a file that is replayed as if it were being captured."""

import io
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path
from typing import BinaryIO

import numpy as np

from kinescribe.errors import InputError
from kinescribe.motion.body.skeletons import Skeletons
from kinescribe.motion.clip_choice import chosen_clips, no_clips
from kinescribe.motion.clips import Request
from kinescribe.motion.kinematics.absences import whole_clip
from kinescribe.motion.kinematics.joints import Array
from kinescribe.motion.live.following.readers import Reader, ReplayReader
from kinescribe.motion.live.following.stream import Frame
from kinescribe.motion.live.inputs.bvh_lines import BvhLines, opens_bvh
from kinescribe.motion.live.inputs.json_lines import JsonLines
from kinescribe.motion.readers import read_takes

_TEXT_SUFFIXES = (".bvh", ".jsonl", ".ndjson")
_LONGEST_LINE = 1_000_000
_MOST_LINES_BEFORE_THE_START = 20
_LONGEST_WAIT = 10.0


class Replay:
    """Reads a whole file as `describe` does, and then gives its frames one by one."""

    def __init__(self, path: Path, request: Request) -> None:
        with np.errstate(all="ignore"):
            takes = read_takes(path, request.given)
            ((self.clip, chosen),) = chosen_clips(takes, request.clip, only_one=True).items()
            self._performers, self.notes = Skeletons(takes, request.mapping).performers_in(chosen)

    def readers(self, first_row: Array) -> list[Reader]:
        return [ReplayReader(one.take, one.calibrated) for one in self._performers]

    def __iter__(self) -> Iterator[Frame]:
        times = whole_clip([one.take for one in self._performers]).times
        return ((float(second), np.array(second)) for second in times)


@contextmanager
def opened(path: Path, request: Request) -> Iterator[Replay | BvhLines | JsonLines]:
    """The frames of a file. Text is read a line at a time, so it may be cut off or a named pipe."""
    if path.is_fifo() or path.suffix.lower() in _TEXT_SUFFIXES:
        with path.open("rb") as file:
            yield from_text(file, request)
    else:
        yield Replay(path, request)


def from_text(file: BinaryIO, request: Request) -> BvhLines | JsonLines:
    """BVH or JSON lines, going by how the text begins. It may begin in the middle of a line."""
    if request.clip is not None:
        raise no_clips(request.clip)
    text = io.TextIOWrapper(file, encoding="utf-8-sig", errors="replace")
    lines = iter(lambda: text.readline(_LONGEST_LINE), "")
    is_empty = True
    for line in islice(lines, _MOST_LINES_BEFORE_THE_START):
        is_empty &= not line.strip()
        if opens_bvh(line):
            return BvhLines(chain([line], lines), request.given)
        if line.strip() == "null" or line.lstrip().startswith(("{", "[[")) or _is_bracketed(line):
            return JsonLines(chain([line], lines), request.given)
    fault = "is empty" if is_empty else "is neither BVH nor JSON lines"
    raise InputError(f"{fault}; send a BVH header and its frames, or a line of JSON for each frame")


def _is_bracketed(line: str) -> bool:
    return line.lstrip().startswith("[") and line.rstrip().endswith(("]", "],"))


def paced(frames: Iterable[Frame]) -> Iterator[Frame]:
    """The frames in real time: each is held back until its time comes."""
    started = None
    for frame in frames:
        started = time.monotonic() - frame[0] if started is None else started
        wait = started + frame[0] - time.monotonic()
        started -= max(wait - _LONGEST_WAIT, 0)
        time.sleep(min(max(wait, 0), _LONGEST_WAIT))
        yield frame
