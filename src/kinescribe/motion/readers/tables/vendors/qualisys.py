"""Qualisys Track Manager's TSV export, of markers or of a skeleton: settings in capitals, and then the rows."""

from dataclasses import replace
from itertools import pairwise

from kinescribe.errors import InputError, NotMotionError
from kinescribe.motion.kinematics.limits import check_length
from kinescribe.motion.kinematics.take import Take
from kinescribe.motion.readers import Given
from kinescribe.motion.readers.tables.cells.columns import Columns, Header, find_header, xyz_from
from kinescribe.motion.readers.tables.cells.sheet import Sheet, filled_width, is_data, is_missing, is_number, number_in
from kinescribe.motion.readers.tables.vendors.subjects import Section, takes_of_subjects

_NO_BODY = "holds no markers or skeleton of a body; export it from QTM with 3D or Skeleton data"


def wrote(opening: list[list[str]]) -> bool:
    keys = {row[0].strip().upper() for row in opening}
    return (
        bool(keys & {"NO_OF_FRAMES", "NO_OF_SAMPLES", "MARKER_NAMES"}) or _skeleton(opening[0] if opening else []) != {}
    )


def read(sheet: Sheet, given: Given) -> list[Take]:
    settings, start, heading = _settings(sheet)
    one = {key: next(iter(cells), "") for key, cells in settings.items()}
    if one.get("DATA_INCLUDED", "3D").upper() in ("2D", "6D") or "NO_OF_SAMPLES" in one:
        raise NotMotionError(_NO_BODY)
    if one.get("REFERENCE", "").lower() == "local":
        raise InputError("holds each segment relative to its parent; export it from QTM with the Global reference")
    sheet = sheet.part(start)
    if not sheet.opening:
        check_length(0, 1)
    names = settings.get("MARKER_NAMES", [])
    if segments := _skeleton(heading):
        header = Header(0, heading, segments)
    else:
        header = (heading and find_header([heading, *sheet.opening])) or _under_names(sheet, names)
    header = replace(
        header, first_row=0, cells=header.cells + [""] * (max(map(len, sheet.opening)) - len(header.cells))
    )
    units = "mm" if number_in(one.get("SCALE", "1")) == 1 else ""
    rate, frames = (number_in(one.get(key, "")) for key in ("FREQUENCY", "NO_OF_FRAMES"))
    if takes := takes_of_subjects([Section(sheet, header, rate, units, "Z", frames)], given):
        return takes
    raise NotMotionError(_NO_BODY)


def _settings(sheet: Sheet) -> tuple[dict[str, list[str]], int, list[str]]:
    """The settings, the number of the last line before the data, and the row of headings, if any."""
    settings, last, heading = dict[str, list[str]](), 0, list[str]()
    for line, row in sheet.rows():
        row = [cell.strip() for cell in row[: filled_width(row)]]
        key = row[0].upper()
        if settings and key != "EVENT" and (_is_value(key) or (len(row) > 8 and is_data(row))):
            break
        if key not in ("MARKER_NAMES", "EVENT") and (_skeleton(row) or find_header([row])):
            heading = row
        settings[key], last = row[1:], line
    return settings, last, heading


def _skeleton(heading: list[str]) -> Columns:
    """Each segment's columns. Its name heads an empty column, before its position and its quaternion."""
    cells = [cell.strip().upper() for cell in heading]
    return {
        heading[column - 1].strip(): xyz_from(column)
        for column in range(1, len(cells))
        if cells[column : column + 4] == ["X", "Y", "Z", "QX"] and cells[column - 1] != "QW"
    }


def _under_names(sheet: Sheet, names: list[str]) -> Header:
    """A header for rows that have none. A frame and times may lead, and a word may follow each marker."""
    row = max(sheet.opening, key=filled_width)
    counters = [number_in(one[0]) or 0 for one in sheet.opening]
    is_counted = len(counters) > 1 and all(
        later - counter >= 1 and later % 1 == 0 for counter, later in pairwise(counters)
    )
    words = [column for column, cell in enumerate(row[3:7]) if cell.strip()[:1].isalpha() and not _is_value(cell)]
    leading, each = (words[0], 4) if words else ((filled_width(row) % 3 or 3) * is_counted, 3)
    points = {name or f"unnamed {number}": xyz_from(leading + each * number) for number, name in enumerate(names)}
    return Header(0, ["frame", "time", ""][:leading] + [""] * each * len(names), points)


def _is_value(cell: str) -> bool:
    return is_number(cell) or is_missing(cell)
