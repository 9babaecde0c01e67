"""Home-made pose tables, whose header names the columns of one landmark though each row holds them all."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from kinescribe.motion.readers.points.layouts import BODY_AMONG, LAYOUTS
from kinescribe.motion.readers.tables.cells.columns import Header, is_called
from kinescribe.motion.readers.tables.cells.labels import FEWEST_POINTS
from kinescribe.motion.readers.tables.cells.sheet import Sheet, filled_width, is_missing, is_number

_ROWS_SEARCHED = 5000
"""Rows may be short until somebody steps in."""


def with_repeats(sheet: Sheet, header: Header) -> Header:
    """The header, with columns for as many landmarks as the rows hold."""
    if len(header.points) >= FEWEST_POINTS:
        return header
    rows = (row for _, row in islice(sheet.rows(), header.first_row, _ROWS_SEARCHED))
    longest = max(rows, key=filled_width, default=[])
    return next(filter(None, (_repeated(one, longest) for one in _of_one_landmark(header))), header)


def _of_one_landmark(header: Header) -> Iterator[Header]:
    """Each way to read the header as one landmark's. It may name a few more, end in dots, or add an id."""
    first, *others = header.points.values()
    dots = [column for column, cell in enumerate(header.cells) if cell.strip().startswith(("...", "\u2026"))]
    stop = min([*dots, *(min(axes.values()) for axes in others)], default=len(header.cells))
    if stop > max(first.values()):
        yield (header := replace(header, cells=header.cells[:stop], points={"": first}))
        if (label := min(first.values()) - 1) in header.columns("joint"):
            cells = [*header.cells[:label], *header.cells[label + 1 :]]
            yield replace(header, cells=cells, points={"": {axis: column - 1 for axis, column in first.items()}})


def _repeated(header: Header, longest: list[str]) -> Header | None:
    named = filled_width(header.cells)
    # Empty cells at the end may be a lost landmark's.
    options = [
        (group, extra)
        for extra in (filled_width(longest) - named, len(longest) - named)
        for group in _groups(header, longest, extra)
    ]
    if not options:
        return None
    counts = {*map(len, LAYOUTS.values()), *BODY_AMONG}
    group, extra = max(options, key=lambda option: option[1] // len(option[0]) + 1 in counts)
    (axes,), points = header.points.values(), {}
    for number, shift in enumerate(range(0, extra + 1, len(group))):
        cell = longest[group.start + shift].strip()
        is_name = group.start not in axes.values() and not (is_number(cell) or is_missing(cell))
        points[cell if is_name else str(number)] = {axis: column + shift for axis, column in axes.items()}
    cells = [*header.cells[: group.start], *[""] * (len(group) + extra), *header.cells[group.stop :]]
    return replace(header, cells=cells, points=points)


def _groups(header: Header, row: list[str], extra: int) -> list[range]:
    """The runs of columns whose repeats would fill so many extra cells, the longest first."""
    (axes,), named = header.points.values(), filled_width(header.cells)
    first, last = min(axes.values()), max(axes.values())
    if extra < 2 * (FEWEST_POINTS - 1) or filled_width(row) < named + extra / 2:
        return []
    # A group may start with the landmark's name or number. A label or a time may follow the last one.
    starts = [first - 1] * (first - 1 in header.columns("joint")) + [first]
    after = [
        column
        for column in range(last + 1, named)
        if is_called(header.cells[column], "time", "frame", "person", "clip", "part")
        or (is_number(row[column]) and not (is_number(row[column + extra]) or is_missing(row[column + extra])))
    ]
    groups = [range(start, stop) for start in starts for stop in range(min(after, default=named), last, -1)]
    return [group for group in groups if extra % len(group) == 0]
