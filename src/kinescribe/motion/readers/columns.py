"""What a table's header says: which columns are which point's coordinates, and which are time, frame and person."""

import re
from collections import Counter
from dataclasses import dataclass

from kinescribe.motion.readers.sheet import is_data

CONFIDENCE = "c"
_AXIS = r"(visibility|confidence|likelihood|score|conf|vis|[xyzvc])"
_PATTERNS = (rf"{_AXIS}(?:[ _.:-]+|(?=\d))(.+)", rf"(.*?)[ _.:-]*{_AXIS}")
_NOT_POSITIONS = re.compile(
    r"rotation|orientation|quat|veloc|accel|angle|(?<![a-z])(rot|vel|acc)(?![a-z])", re.IGNORECASE
)
_KINDS = {
    "time": r"(elapsed|rel|relative|frame)?(t|time|timestamp|seconds|secs?|ms|millis)"
    r"(in)?(s|secs?|seconds|ms|msec|milliseconds|us|usec|ns)?",
    "frame": r"(frames?|image|img|sample)(no|nr|num|number|id|idx|index|count)?",
    "person": r"(person|body|subject|track|tracking|skeleton|player|performer|actor|user|pose|p)"
    r"(id|idx|index|no|nr|num|number|name)?|id",
    "joint": r"(joint|landmark|keypoint|marker|bodypart|point|lm|kp)(id|idx|index|name|type)?|name|id|index",
}


@dataclass(frozen=True)
class Header:
    first_row: int
    """Of the data."""
    cells: list[str]
    points: dict[str, dict[str, int]]
    """A point's name to the column of each of its axes. The name is empty where each row holds one point."""

    def columns(self, kind: str) -> list[int]:
        """The likeliest first."""
        names = [re.sub(r"[^a-z]", "", cell.lower().replace("µ", "u")) for cell in self.cells]
        found = [number for number, name in enumerate(names) if re.fullmatch(_KINDS[kind], name)]
        return sorted(found, key=lambda number: names[number] in ("id", "index", "pose", "p"))


def find_header(rows: list[list[str]]) -> Header | None:
    for number, row in enumerate(rows):
        if points := _points_under_names(rows[:number], row) or _points_in(row):
            first = next((later for later in range(number + 1, len(rows)) if is_data(rows[later])), len(rows))
            above = rows[number - 1] if number else []
            # A header of several rows may name its frame and time columns a row higher.
            cells = [cell if cell.strip() or at >= len(above) else above[at] for at, cell in enumerate(row)]
            return Header(first, cells, points)
    return None


def _plain(cell: str) -> str:
    """Without its unit, or the number that pandas gives a repeated name."""
    cell = re.sub(r"(?<=[^.][xyz])\.\d{1,2}$", "", cell.strip()[:200], flags=re.IGNORECASE)
    return re.sub(r"\s*[(\[][a-z ]{1,12}[)\]]$", "", cell, flags=re.IGNORECASE)


def _axis(word: str) -> str:
    return word.lower() if word.lower() in "xyz" else CONFIDENCE


def _whole(points: dict[str, dict[str, int]]) -> dict[str, dict[str, int]]:
    return {name: axes for name, axes in points.items() if {"x", "y"} <= axes.keys()}


def _points_in(row: list[str]) -> dict[str, dict[str, int]]:
    """Cells such as `left_hip_x`, `HipLeft.Position.X`, `x23` or just `x`."""
    points: dict[str, dict[str, int]] = {}
    repeats = Counter[str]()
    for column, cell in enumerate(map(_plain, row)):
        repeats[cell] += 1
        leading, trailing = (re.fullmatch(pattern, cell, re.IGNORECASE) for pattern in _PATTERNS)
        if (leading or trailing) and not _NOT_POSITIONS.search(cell):
            axis, name = leading.groups() if leading else trailing.groups()[::-1] if trailing else ("", "")
            name = re.sub(r"[ _.:-]*(pos|position|coord)$", "", name, flags=re.IGNORECASE)
            name = f"{repeats[cell]}:{name}" if repeats[cell] > 1 else name  # the next performer
            points.setdefault(name, {}).setdefault(_axis(axis), column)
    return _whole(points)


def _points_under_names(above: list[list[str]], row: list[str]) -> dict[str, dict[str, int]]:
    """A row of bare axes (`X Y Z X Y Z`, or `X1 Y1 Z1 X2`), with the points' names in rows above it."""
    axes = {
        column: found[1]
        for column, cell in enumerate(row)
        if (found := re.fullmatch(rf"{_AXIS}\d*", _plain(cell), re.IGNORECASE))
    }
    starts = [column for column, axis in axes.items() if axis.lower() == "x"]
    if len(starts) < 4:
        return {}
    labels = [[line[start].strip() if start < len(line) else "" for start in starts] for line in above[-6:]]
    kinds = next((line for line in labels if "Position" in line), None)  # Motive lists rotations too
    # Names fill their row, and repeat no more than the performers do.
    naming = [line for line in labels if line is not kinds and all(line[:4]) and not is_data(line)]
    naming = [line for line in naming if len(set(line)) > 3 or len(set(Counter(line).values())) == 1 < len(set(line))]
    names = [":".join(parts) for parts in zip(*naming, strict=True)]
    if not names and len({_plain(row[start]) for start in starts}) > 1:
        return {}
    points: dict[str, dict[str, int]] = {}
    for number, (start, stop) in enumerate(zip(starts, [*starts[1:], len(row)], strict=True)):
        if kinds is None or kinds[number] == "Position":
            own = {_axis(axes[column]): column for column in reversed(range(start, stop)) if column in axes}
            name = names[number] if names else str(number)
            points[f"{names[:number].count(name) + 1}:{name}" if name in points else name] = own
    return _whole(points)
