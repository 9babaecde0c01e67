"""TRC marker files, from Motion Analysis, OpenSim and others."""

from dataclasses import replace
from pathlib import Path

from kinescribe.errors import InputError
from kinescribe.motion.readers import EXPORT_AGAIN, Given
from kinescribe.motion.readers.columns import Header
from kinescribe.motion.readers.named_points import takes_of_named_points
from kinescribe.motion.readers.sheet import Sheet, as_number, is_data, is_number
from kinescribe.motion.readers.table_clock import clock_of
from kinescribe.motion.readers.table_points import read_points
from kinescribe.motion.take import Take


def read(path: Path, given: Given) -> list[Take]:
    sheet = Sheet.open(path)
    # The header's lines may be spaced unlike the data's.
    lines = [[cell.strip() for cell in row if cell.strip()] for row in sheet.opening]
    lines = [line[0].split() if len(line) == 1 else line for line in lines]
    keys, names = (
        next((number for number, line in enumerate(lines[:-1]) if line[0].lower().startswith(word)), None)
        for word in ("datarate", "frame")
    )
    if keys is None or names is None or len(lines[names]) < 3:
        raise InputError("is not a TRC file (it has no DataRate and Frame# lines); export the take as TRC")
    settings = dict(zip(map(str.lower, lines[keys]), lines[keys + 1], strict=False))
    markers = lines[names][2:]
    axes = {
        f"{number}": dict(zip("xyz", range(2 + 3 * number, 5 + 3 * number), strict=True))
        for number in range(len(markers))
    }
    first = next((number for number in range(names + 1, len(lines)) if is_data(lines[number])), len(lines))
    # Unnamed markers may follow the named ones.
    width = max(3 * len(markers) + 2, *map(len, sheet.opening))
    points = read_points(sheet, Header(first, ["frame", "time"] + [""] * (width - 2), axes))
    rate, promised = (_number(settings.get(key, "")) for key in ("datarate", "numframes"))
    if promised and len(points.values) < promised - 1:
        raise InputError(f"is cut off: it holds {len(points.values)} of its {promised:g} frames; {EXPORT_AGAIN}")
    try:
        clock, kept = clock_of(len(points.values), points.frames, points.times, "seconds", given.fps)
    except InputError:  # some exporters fill the time column with zeros
        if not rate or given.fps:
            raise
        clock, kept = clock_of(len(points.values), points.frames, None, "", rate)
    if promised and promised != len(points.values):
        clock = replace(
            clock, notes=[f"the header says {promised:g} frames; read the {len(points.values)} that the file holds"]
        )
    return takes_of_named_points(points.values[kept, :, :3], None, markers, clock, settings.get("units", ""))


def _number(cell: str) -> float | None:
    return as_number(cell) if is_number(cell) else None
