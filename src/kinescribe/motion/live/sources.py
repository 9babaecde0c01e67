"""Frames from a pipe, or from a file as if they were being captured."""

import io
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path
from typing import BinaryIO

import numpy as np

from kinescribe.errors import InputError
from kinescribe.motion.clip_choice import chosen_clips, no_clips
from kinescribe.motion.clips import Request, bodies_of
from kinescribe.motion.joints import Array
from kinescribe.motion.live.bvh_lines import BvhLines, opens_bvh
from kinescribe.motion.live.json_lines import JsonLines
from kinescribe.motion.live.readers import Reader, ReplayReader
from kinescribe.motion.live.stream import Frame
from kinescribe.motion.readers import read_takes

_TEXT_SUFFIXES = (".bvh", ".jsonl", ".ndjson")
_LONGEST_LINE = 1_000_000
_MOST_LINES_BEFORE_THE_START = 20
_LONGEST_WAIT = 10.0


class Replay:
    """The file is read whole, as by `describe`, which also finds its performers. Their frames then come one by one."""

    def __init__(self, path: Path, request: Request) -> None:
        with np.errstate(all="ignore"):
            clips = chosen_clips(read_takes(path, request.given), request.clip, only_one=True)
            ((self.clip, takes),) = clips.items()
            performers, self.notes = bodies_of(takes, request.mapping)
        self._takes = [take for take, _ in performers]

    def readers(self, first_row: Array) -> list[Reader]:
        return [ReplayReader(take) for take in self._takes]

    def __iter__(self) -> Iterator[Frame]:
        times = max((take.times for take in self._takes), key=len)
        return ((float(second), np.array(number)) for number, second in enumerate(times))


@contextmanager
def opened(path: Path, request: Request) -> Iterator[Replay | BvhLines | JsonLines]:
    """Text is read a line at a time, so a file may be cut off or a named pipe."""
    if path.is_fifo() or path.suffix.lower() in _TEXT_SUFFIXES:
        with path.open("rb") as file:
            yield from_text(file, request)
    else:
        yield Replay(path, request)


def from_text(file: BinaryIO, request: Request) -> BvhLines | JsonLines:
    """By how it begins. It may have been joined in the middle of a line."""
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
    """Each when its time comes."""
    started = None
    for frame in frames:
        started = time.monotonic() - frame[0] if started is None else started
        wait = started + frame[0] - time.monotonic()
        started -= max(wait - _LONGEST_WAIT, 0)
        time.sleep(min(max(wait, 0), _LONGEST_WAIT))
        yield frame
