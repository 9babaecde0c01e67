"""OptiTrack Motive's CSV export: a line of settings, then each column's type, name, id, parent, quantity and axis."""

import re
from itertools import pairwise

from kinescribe.errors import InputError, NotMotionError
from kinescribe.motion.kinematics.take import Take
from kinescribe.motion.readers import Given
from kinescribe.motion.readers.tables.cells.columns import Columns, Header, xyz_from
from kinescribe.motion.readers.tables.cells.sheet import Sheet, filled_width, is_data, number_in
from kinescribe.motion.readers.tables.vendors.subjects import Section, takes_of_subjects

_KINDS = ("bone", "marker", "bone marker", "rigid body", "unlabelled")
"""The best first. A bone marker is where the skeleton expects a marker to be."""
_TYPES = (*_KINDS, "rigid body marker")
_UNITS = {"meters": "m", "centimeters": "cm", "millimeters": "mm"}
_UNLABELLED = re.compile(r"unlabell?ed.*|marker[ _-]?\d+", re.IGNORECASE)


def wrote(opening: list[list[str]]) -> bool:
    return _axis_row(opening) is not None


def read(sheet: Sheet, given: Given) -> list[Take]:
    rows = [[cell.strip() for cell in row] for row in sheet.opening]
    at = _axis_row(rows) or 0
    line = next((row for row in rows[:at] if row[0].lower() == "format version"), [])
    settings = {key.lower(): value.lower() for key, value in pairwise(line)}
    points = _points([row for row in rows[: at + 1] if row is not line])
    is_local = settings.get("coordinate space") == "local" and bool(points.pop("bone"))
    if any(len(points.get(kind, {})) for kind in _KINDS[:3]):
        del points["unlabelled"]
    cells = rows[at] + [""] * (max(map(len, rows[at:])) - len(rows[at]))
    cells = ["" if cell.lower() == "timecode" else cell for cell in cells]
    rate = number_in(settings.get("export frame rate", settings.get("capture frame rate", "")))
    units, frames = (
        _UNITS.get(settings.get("length units", ""), ""),
        number_in(settings.get("total exported frames", "")),
    )
    sections = (Section(sheet, Header(at + 1, cells, own), rate, units, "Y", frames) for own in points.values())
    takes = takes_of_subjects(sections, given)
    if is_local and not any(take.roles for take in takes):
        raise InputError("holds each bone relative to its parent; export it from Motive with world coordinates on")
    if not takes:
        raise NotMotionError("holds no bones or markers of a body; export it from Motive with the skeleton's bones")
    return takes


def _axis_row(rows: list[list[str]]) -> int | None:
    """The row of X, Y and Z, which lies under the one that tells positions from rotations."""
    words = [{cell.strip().lower() for cell in row} for row in rows]
    found = (at for at in range(2, len(rows)) if words[at - 1] & {"position", "rotation"} and words[at] >= {"x", "y"})
    return next(found, None)


def _points(heading: list[list[str]]) -> dict[str, Columns]:
    """The columns of each kind of point."""
    *above, quantities, axes = heading
    starts = [
        column
        for column, quantity in enumerate(quantities)
        if quantity.lower() == "position" and [axis.lower() for axis in axes[column : column + 3]] == ["x", "y", "z"]
    ]
    # Early versions don't say which of these rows is which.
    labels = [[_above(row, start) for start in starts] for row in above if filled_width(row) > min(starts, default=0)]
    types = next((row for row in labels if any(cell.lower() in _TYPES for cell in row)), ["marker"] * len(starts))
    names = next((row for row in labels if row is not types and all(row) and not is_data(row)), [])
    kinds = [kind.lower() for kind in types]
    skeletons = {name.rpartition("_")[0] for name, kind in zip(names, kinds, strict=False) if kind == "bone"} - {""}
    props = {name for name, kind in zip(names, kinds, strict=False) if kind == "rigid body"}
    points: dict[str, Columns] = {kind: {} for kind in _KINDS}
    for name, kind, start in zip(names, kinds, starts, strict=False):
        # Early versions put an underscore after the skeleton's name.
        if ":" not in name and (own := [one for one in skeletons if name.startswith(f"{one}_")]):
            subject = max(own, key=len)
            name = f"{subject}:{name[len(subject) + 1 :]}"
        kind = "unlabelled" if _UNLABELLED.fullmatch(name) else kind
        if kind in points and name.rpartition(":")[0] not in props:
            points[kind].setdefault(name, xyz_from(start))
    return points


def _above(row: list[str], column: int) -> str:
    """The heading over a column. A spreadsheet's merged cell holds its text in the first column alone."""
    return next((cell for cell in reversed(row[max(column - 4, 0) : column + 1]) if cell), "")
