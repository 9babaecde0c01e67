"""Biovision Hierarchy files, with any channels on any joint in any order."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import TextIO

import numpy as np

from kinescribe.errors import InputError
from kinescribe.models.threads import map_blocks
from kinescribe.motion.kinematics.joints import Array
from kinescribe.motion.kinematics.limits import check_joint_count, check_length, check_nesting, check_rate
from kinescribe.motion.kinematics.quantiles import median
from kinescribe.motion.kinematics.take import Take, even_times, tidy_rate
from kinescribe.motion.readers import EXPORT_AGAIN, Given, check_not_cut_off, count_notes
from kinescribe.motion.readers.skeletons.decimals import decimal_rows
from kinescribe.motion.readers.skeletons.forward_kinematics import Joint, skeleton_take
from kinescribe.motion.readers.skeletons.rows import Rows
from kinescribe.storage.text_files import encoding_of, open_text

FRAME_TIME = r"frame\s*time\s*:?\s*(-?\d*[.,]?\d+(?:e[-+]?\d{1,2})?)\s*"
_MAX_HEADER_CHARACTERS = 4_000_000
_CHARACTERS_AT_ONCE = 2**18  # keeps the working set in the processor's cache
_WINDOWS_NAN = re.compile(r"\S*#\S*|\S*nan\(\S*", re.IGNORECASE)  # -1.#IND, 1.#QNAN, -nan(ind)
_CHANNEL = re.compile(r"([xyz])(position|rotation|scale)")


def read(path: Path, given: Given) -> list[Take]:
    with open_text(path) as file:
        header = _header_lines(file)
        joints, width = read_hierarchy(header)
        promised, fps = _read_timing(header, given.fps)
        channels = _read_rows(file, width)
    check_not_cut_off(promised, len(channels))
    take = skeleton_take(joints, channels, even_times(len(channels), fps), fps)
    drop_repeated_offsets(joints, channels)  # only now, since the rest pose needs them
    return [replace(take, notes=count_notes(promised, len(channels)))]


def excerpt(path: Path, first: int, last: int) -> bytes:
    """A file of only those frames. Its skeleton and rows are the original's, byte for byte."""
    encoding = encoding_of(path)
    if b"\0" not in "A".encode(encoding):
        encoding = "latin-1"  # which gives every byte back as it was
    with path.open(encoding=encoding, errors="replace", newline="") as file:
        hierarchy = []
        for line in file:
            hierarchy.append(line)
            if _opens_motion(line):
                break
        timing = "".join(islice(filter(is_header_line, file), 2))
        rows = list(islice(filter(is_row, file), first, last + 1))
    return "".join([*hierarchy, re.sub(r"\d+", str(len(rows)), timing, count=1), *rows]).encode(encoding)


def is_header_line(line: str) -> bool:
    return bool(line.strip()) and not line.lstrip().startswith(("#", "//"))


def _opens_motion(line: str) -> bool:
    return line.strip().upper() == "MOTION"


def is_row(line: str) -> bool:
    return bool(line.strip(" \t\r\n\0\x1a"))


def _header_lines(file: TextIO) -> Iterator[str]:
    allowance = _MAX_HEADER_CHARACTERS
    while line := file.readline(allowance):
        allowance -= len(line)
        if is_header_line(line):
            yield line


def _words(lines: Iterable[str]) -> Iterator[str]:
    """The words from after HIERARCHY up to MOTION. A joint's name is one word even if it holds spaces."""
    for line in lines:
        if _opens_motion(line):
            return
        for piece in re.split(r"([{}])", line):
            named = re.match(r"\s*(?:HIERARCHY\s+)?(ROOT|JOINT|END)\b\s*(.*?)\s*$", piece, re.IGNORECASE)
            yield from named.groups() if named else piece.split()
    raise InputError(f"is cut off before its MOTION section; {EXPORT_AGAIN}")


def read_hierarchy(lines: Iterator[str]) -> tuple[list[Joint], int]:
    """The joints, and the number of channels in a frame."""
    opening = next((line for line in islice(lines, 20) if line.split()[0].upper() == "HIERARCHY"), None)
    if opening is None:
        raise InputError("is not a BVH file (it has no HIERARCHY line); export the take as BVH, in UTF-8")
    joints: list[Joint] = []
    open_joints = [-1]
    width = 0
    words = _words(chain([opening], lines))
    try:
        for word in words:
            match word.upper():
                case "ROOT" | "JOINT":
                    joints.append(Joint(next(words), open_joints[-1]))
                case "END":
                    next(words)
                    joints.append(Joint(f"{joints[open_joints[-1]].name} end", open_joints[-1]))
                case "{":
                    check_joint_count(len(joints))
                    check_nesting(len(open_joints))
                    open_joints.append(len(joints) - 1)
                case "}":
                    open_joints.pop()
                case "OFFSET":
                    joints[open_joints[-1]].offset = np.array([_number(next(words)) for _ in range(3)])
                case "CHANNELS":
                    for _ in range(int(next(words))):
                        _add_channel(joints[open_joints[-1]], next(words), width)
                        width += 1
                case "HIERARCHY":
                    pass
                case _:
                    raise ValueError(f"unexpected {word[:30]!r}")
        if open_joints != [-1] or not width:
            raise ValueError("unmatched braces" if width else "no channels")
    except (ValueError, IndexError, StopIteration) as error:
        place = f" near joint {joints[-1].name[:60]!r}" if joints else ""
        detail = f" ({error})" if isinstance(error, ValueError) else ""
        raise InputError(f"has a damaged or cut-off HIERARCHY{place}{detail}; {EXPORT_AGAIN}") from error
    return joints, width


def _number(word: str) -> float:
    value = float(word.replace(",", "."))
    if not abs(value) < 1e15:
        raise ValueError(f"{word} is not a usable number")
    return value


def _add_channel(joint: Joint, name: str, column: int) -> None:
    channel = _CHANNEL.fullmatch(name.lower())
    if channel is None:
        raise ValueError(f"unknown channel {name[:30]!r}")
    if channel[2] != "scale":
        kind = joint.translations if channel[2] == "position" else joint.rotations
        kind.append(("xyz".index(channel[1]), column))


def _read_timing(lines: Iterator[str], fps: float | None) -> tuple[int, float]:
    timing = re.fullmatch(rf"\s*frames\s*:?\s*(\d{{1,15}})\s+{FRAME_TIME}", "".join(islice(lines, 2)), re.IGNORECASE)
    if timing is None:
        raise InputError(f"is cut off or damaged: MOTION has no Frames and Frame Time lines; {EXPORT_AGAIN}")
    fps = frame_rate(timing[2], fps)
    check_length(max(int(timing[1]), 2), fps)
    return int(timing[1]), fps


def frame_rate(frame_time: str, given: float | None) -> float:
    if given is not None:
        check_rate(given)
        return given
    seconds = float(frame_time.replace(",", "."))
    if seconds <= 0:
        raise InputError(f"has a Frame Time of {frame_time}; give the real rate with --fps")
    return tidy_rate(1 / seconds)


def _read_rows(file: TextIO, width: int) -> Rows:
    channels = Rows(width)
    texts = iter(lambda: file.read(_CHARACTERS_AT_ONCE) + file.readline(), "")
    blocks = map_blocks(lambda text: (text, decimal_rows(text, width)), texts)
    for text, values in blocks:
        if values is not None:
            channels.append(values)
        elif block := [plain_numbers(row) for row in text.split("\n") if is_row(row)]:
            try:
                channels.append(np.loadtxt(block, np.float32, comments=None, ndmin=2).reshape(len(block), width))
            except ValueError as error:
                at_end = not any(is_row(later) for later, _ in blocks)
                raise InputError(_fault_in(block, width, len(channels), at_end)) from error
    return channels


def plain_numbers(row: str) -> str:
    if "#" in row or "(" in row:
        row = _WINDOWS_NAN.sub("nan", row)
    return row.replace(",", " " if "." in row else ".") if "," in row else row


def _fault_in(block: list[str], width: int, frames_before: int, at_end: bool) -> str:
    for number, row in enumerate(block, 1):
        frame, values = frames_before + number, row.split()
        if at_end and number == len(block) and len(values) < width:
            return f"is cut off in frame {frame}, after {len(values)} of {width} values; {EXPORT_AGAIN}"
        if len(values) != width:
            return f"has {len(values)} values in frame {frame} for {width} channels; {EXPORT_AGAIN}"
        try:
            np.loadtxt([row], comments=None)
        except ValueError:
            break
    return f"has something other than a number in frame {frame}; {EXPORT_AGAIN}"


def drop_repeated_offsets(joints: list[Joint], channels: Array | Rows) -> None:
    """Zero the offsets of joints whose channels hold their whole translation, as most exporters write."""
    frames = np.arange(0, len(channels), len(channels) // 200 + 1)
    sample = np.nan_to_num(channels[frames], posinf=0, neginf=0).astype(float)
    for joint in joints:
        if joint.translations:
            axes, columns = map(list, zip(*joint.translations, strict=True))
            offset, typical = abs(joint.offset[axes]), median(abs(sample[:, columns]))
            if ((typical >= 0.5 * offset) & (offset >= 0.15 * offset.max())).any():
                joint.offset[axes] = 0
