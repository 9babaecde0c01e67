"""TRC marker files, from Motion Analysis, OpenSim and others."""

from pathlib import Path

from kinescribe.errors import InputError
from kinescribe.motion.kinematics.take import Take
from kinescribe.motion.readers import EXPORT_AGAIN, Given, check_not_cut_off
from kinescribe.motion.readers.markers.named_points import takes_of_named_points
from kinescribe.motion.readers.tables.cells.clock import clock_at_rate
from kinescribe.motion.readers.tables.cells.columns import Header, xyz_from
from kinescribe.motion.readers.tables.cells.coordinates import read_points
from kinescribe.motion.readers.tables.cells.sheet import Sheet, is_data, number_in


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
    markers = _markers(sheet.opening[names], lines[names][2:])
    axes = {f"{number}": xyz_from(2 + 3 * number) for number in range(len(markers))}
    first = next((number for number in range(names + 1, len(lines)) if is_data(lines[number])), len(lines))
    # Unnamed markers may follow the named ones, in any frame.
    width = max(3 * len(markers) + 2, *(len(row) * (sheet.separator != " ") for row in sheet.opening))
    points = read_points(sheet, Header(first, ["frame", "time"] + [""] * (width - 2), axes), spare=True)
    rate, promised = (number_in(settings.get(key, "")) for key in ("datarate", "numframes"))
    fix = f"{EXPORT_AGAIN}, or correct NumFrames if rows were taken out on purpose"
    check_not_cut_off(promised, len(points.values), fix)
    clock, kept = clock_at_rate(points, rate, given.fps, promised)
    units = settings.get("units", "")
    return takes_of_named_points(points.values[kept, :, :3], None, markers, clock, units, right_handed=True)


def _markers(row: list[str], names: list[str]) -> list[str]:
    """The markers' names. Each stands above its X column and may be blank, but some exporters close the gaps."""
    above = [cell.strip() for cell in row[2::3]]
    if [name for name in above if name] != names:
        return names
    return [
        name or f"unnamed {number}" for number, name in enumerate(above[: len(above) - above[::-1].index(names[-1])], 1)
    ]
