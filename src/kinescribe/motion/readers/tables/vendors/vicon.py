"""Vicon Nexus's ASCII export: sections in any order, each with a title, a rate, and rows of names, axes and units."""

import re
from collections.abc import Iterator
from itertools import pairwise

from kinescribe.errors import NotMotionError
from kinescribe.motion.kinematics.take import Take
from kinescribe.motion.readers import Given
from kinescribe.motion.readers.tables.cells.columns import Header, xyz_from
from kinescribe.motion.readers.tables.cells.sheet import Sheet, filled_width, is_data, is_number, number_in
from kinescribe.motion.readers.tables.vendors.subjects import Section, takes_of_subjects

_WITH_POINTS = ("trajectories", "model outputs", "segments", "objects")
"""The best first."""
_TITLES = (*_WITH_POINTS, "events", "devices", "joints", "gait cycle parameters", "analysis", "analog", "force plates")
_LENGTHS = ("mm", "cm", "m")


def wrote(opening: list[list[str]]) -> bool:
    return any(
        filled_width(row) == 1 and row[0].strip().lower() in _TITLES and is_number(below[0]) and filled_width(below) < 3
        for row, below in pairwise(opening)
    )


def read(sheet: Sheet, given: Given) -> list[Take]:
    if takes := takes_of_subjects(_sections(sheet), given):
        return takes
    raise NotMotionError("holds no markers or segments of a body; export it from Nexus with its Trajectories")


def _sections(sheet: Sheet) -> Iterator[Section]:
    titles = [
        (number, title)
        for number, line in sheet.lines()
        if (title := line.strip(f'"\n \t{sheet.separator}').lower()) in _TITLES
    ]
    stops = [number - 1 for number, _ in titles[1:]]
    for wanted in _WITH_POINTS:
        for (start, title), stop in zip(titles, [*stops, None], strict=False):
            if title == wanted and (section := _section(sheet.part(start, stop))):
                yield section


def _section(sheet: Sheet) -> Section | None:
    rows = [[cell.strip() for cell in row] for row in sheet.opening]
    at = next((at for at, row in enumerate(rows) if at > 1 and re.match("frame|field", row[0].lower())), None)
    if at is None:
        return None
    first = next((later for later in range(at + 1, len(rows)) if is_data(rows[later])), len(rows))
    axes, names = [cell.upper() for cell in rows[at]], dict(enumerate(max(rows[1:at], key=filled_width)))
    units = {column: cell for column, cell in enumerate(rows[at + 1]) if cell} if first > at + 1 else {}
    points, name, unit = {}, "", "mm"
    for column in range(len(axes)):
        name = names.get(column) or name
        # Angles, forces and powers are X, Y and Z too. A star marks a trajectory with no label.
        is_place = axes[column : column + 3] in (["X", "Y", "Z"], ["TX", "TY", "TZ"])
        if is_place and units.get(column, "mm").lower() in _LENGTHS and name not in points:
            points[name], unit = xyz_from(column), units.get(column, unit)
    labelled = {name: columns for name, columns in points.items() if not name.startswith("*")}
    cells = ["frame"] + [""] * (max(map(len, rows)) - 1)
    return Section(sheet, Header(first, cells, labelled or points), number_in(rows[0][0]), unit, "Z")
