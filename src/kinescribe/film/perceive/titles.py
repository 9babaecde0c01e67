"""Which of the text in a film is worth reading out: titles and signs, but not logos, clocks or subtitles."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import groupby
from typing import NamedTuple

import numpy as np

from kinescribe.film.media.boxes import areas, shared_area
from kinescribe.film.media.subtitles import Line
from kinescribe.film.perceive.events import Event
from kinescribe.film.perceive.ocr import TextLine, read_text
from kinescribe.film.perceive.perceiver import Excerpt
from kinescribe.progress import Progress

EVERY = 0.66
"""Seconds between the frames that are read."""
AROUND = 60.0
"""Seconds read on each side of an excerpt, which show what text is a logo."""
_SURE = 0.93
_SMALLEST = 0.035
_LONGEST_TITLE = 14.0
_MOST_WORDS = 30
"""Longer text, such as credits or a page of print, is left for the describer to choose from."""
_CONFIDENCE = 0.95


class Title(NamedTuple):
    start: float
    end: float
    text: str


class TitlePerceiver:
    def prepare(self) -> None:
        """Its models come with RapidOCR."""

    def perceive(self, excerpt: Excerpt, progress: Progress) -> Iterator[Event]:
        analysis = excerpt.analysis
        near = analysis.stills.between(excerpt.start - AROUND, excerpt.end + AROUND)
        times = [next(run) for _, run in groupby(near, lambda time: time // EVERY)]
        readings, cuts = read_text(analysis.stills, times, analysis.cache, progress), [cut for cut, _ in analysis.shots]
        for start, end, text in find_titles(readings, cuts, analysis.duration, excerpt.dialogue):
            if len(text.split()) > _MOST_WORDS:
                yield Event(kind="title", start=start, end=end)
            else:
                yield Event(kind="title", start=start, end=end, verb="read", text=text, confidence=_CONFIDENCE)


def find_titles(
    readings: Sequence[TextLine], cuts: Sequence[float], length: float, said: Sequence[Line]
) -> list[Title]:
    """The titles among the lines that were read. One is kept only if two frames give the same letters."""
    overlays = _overlays(readings, cuts, length)
    free = [reading for reading in readings if not any(_part_of(reading, overlay) for overlay in overlays)]
    runs: list[list[tuple[float, str]]] = []
    for time, lines in groupby(free, lambda reading: reading.time):
        text = " ".join(_text_of(block) for block in _blocks(list(lines)) if _worth_reading(block, said))
        if text and runs and time - runs[-1][-1][0] < 3.5 * EVERY and _alike(text, runs[-1][-1][1]):
            runs[-1].append((time, text))
        elif text:
            runs.append([(time, text)])
    return [title for run in runs for title in _titles_in(run)]


def _titles_in(run: list[tuple[float, str]]) -> list[Title]:
    """The titles in a run of similar readings. One that is part of another, or alternates with it, is dropped."""
    versions = defaultdict(list)
    for time, text in run:
        versions[_letters(text)].append((time, text))
    titles: list[Title] = []
    for letters, seen in sorted(versions.items(), key=lambda version: (-len(version[0]), -len(version[1]))):
        start, end = seen[0][0], seen[-1][0]
        apart = all(
            letters not in _letters(other.text) and (start > other.end or end < other.start) for other in titles
        )
        if len(seen) > 1 and apart:
            titles.append(Title(start, end, seen[len(seen) // 2][1]))
    return sorted(titles)


def _overlays(readings: Sequence[TextLine], cuts: Sequence[float], length: float) -> list[TextLine]:
    """Text that stays in one place through several shots, for longer than a title does."""
    places: list[list[TextLine]] = []
    overlays: list[TextLine] = []
    for reading in sorted(readings, key=lambda reading: (reading.time // 60, -len(reading.text))):
        places = [place for place in places if abs(place[-1].time - reading.time) < 120]
        place = next((place for place in places if _part_of(reading, place[0])), None)
        if place is None:
            places.append([reading])
        elif place[0] not in overlays:
            place.append(reading)
            shots = len({bisect(cuts, seen.time) for seen in place})
            if shots > 1 and len({seen.time for seen in place}) * EVERY > min(_LONGEST_TITLE, 0.6 * length):
                overlays.append(place[0])
    return overlays


def _part_of(reading: TextLine, other: TextLine) -> bool:
    (left, top, right, bottom), (x1, y1, x2, y2) = reading.box, other.box
    shared = max(min(right, x2) - max(left, x1), 0) * max(min(bottom, y2) - max(top, y1), 0)
    # Digits all count as one letter, so that a running clock stays the same text.
    same_digits = str.maketrans("123456789", "0" * 9)
    return shared > 0.6 * (right - left) * (bottom - top) and _alike(
        reading.text.translate(same_digits), other.text.translate(same_digits)
    )


def _blocks(lines: list[TextLine]) -> list[list[TextLine]]:
    """Group the lines that touch, or nearly touch."""
    blocks: list[list[TextLine]] = []
    for line in sorted(lines, key=lambda line: line.box[1]):
        reach = np.array(line.box) + np.array([-0.6, -0.8, 0.6, 0.8]) * (line.box[3] - line.box[1])
        touched = [block for block in blocks if shared_area(reach, np.array([near.box for near in block])).any()]
        blocks = [block for block in blocks if block not in touched]
        blocks.append([*(near for block in touched for near in block), line])
    return sorted(blocks, key=lambda block: min(line.box[1] for line in block))


def _text_of(block: list[TextLine]) -> str:
    def place(line: TextLine) -> tuple[float, float]:
        middle = (line.box[1] + line.box[3]) / 2
        return min(other.box[1] for other in block if other.box[1] <= middle <= other.box[3]), line.box[0]

    return " ".join(line.text for line in sorted(block, key=place))


def _worth_reading(block: list[TextLine], said: Sequence[Line]) -> bool:
    """Whether a block is large, whole and no subtitle. Half a title misleads, so one unclear line rules it out."""
    boxes, text, time = np.array([line.box for line in block]), _text_of(block), block[0].time
    whole = all(line.level and line.score >= _SURE for line in block) and 0.005 < boxes.min() < boxes.max() < 0.995
    large = (boxes[:, 3] - boxes[:, 1]).max() >= _SMALLEST and areas(boxes).sum() >= 0.004
    subtitle = boxes[:, 1].min() > 0.6 and any(
        line.start - 1 < time < line.end + 1 and line.text and _alike(text, line.text) for line in said
    )
    return whole and large and len(_letters(text)) >= 3 and not subtitle


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))


def _alike(first: str, second: str) -> bool:
    """Whether most of the shorter is in the longer."""
    first, second = _letters(first), _letters(second)
    shared = sum(block.size for block in SequenceMatcher(None, first, second).get_matching_blocks())
    return shared >= 0.75 * min(len(first), len(second))
