"""What a table's header says: which columns are which point's coordinates, and which are time, frame and person."""

import re
from collections import Counter
from dataclasses import dataclass, replace

from kinescribe.motion.readers.tables.cells.sheet import is_data, is_grouped

CONFIDENCE = "c"
Columns = dict[str, dict[str, int]]
"""A point's name to the column of each of its axes."""

_SCORES = ("visibility", "confidence", "likelihood", "score", "conf", "vis")
_AXIS = f"({'|'.join(_SCORES)}|[xyzvc])"
_MOST_WAYS = 4
_PATTERNS = (rf"{_AXIS}(?:[ _.:-]+|(?=\d))(.+)", rf"(.*?)[ _.:-]*{_AXIS}")
_NOT_POSITIONS = re.compile(
    r"rotation|orientation|quat|veloc|accel|angle|force|torque|moment|gyro|(?<![a-z])(rot|vel|acc)[xyz]?(?![a-z])",
    re.IGNORECASE,
)
_NUMBERED = r"(id|idx|index|no|nr|num|number|name|code|label)?"
_KINDS = {
    "time": r"(elapsed|rel|relative|frame|unix|epoch|utc|system|capture|video)?"
    r"(t|ts|times?|timestamps?|seconds|secs?|ms|millis|milliseconds)"
    r"(in)?(s|secs?|seconds|ms|msec|millis|milliseconds|us|usec|ns)?",
    "frame": r"(frames?|image|img|sample|field)(no|nr|num|number|id|idx|index|count)?|coords",
    "person": r"(person|participant|subject|subj|individual|patient|volunteer|athlete|dancer|player|performer|actor"
    rf"|user|human|body|skeleton|track|tracker|tracklet){_NUMBERED}|(tracking|pose|object|p|s|t)?id|who",
    "clip": rf"(trial|take|clip|session|recording|video|file|sequence){_NUMBERED}",
    # These tell trials apart only where rows collide. Otherwise they label the parts of one take.
    "part": r"(rep|repetition|run|attempt|set|block|condition|task|exercise|activity|action|gesture|class|label|day"
    rf"|visit|camera|cam|view){_NUMBERED}",
    "joint": r"(joint|landmark|keypoint|marker|bodypart|point|lm|kp|bone|node)(id|idx|index|name|type)?|name|id|index",
}
_VAGUE = ("id", "index", "name")


@dataclass(frozen=True)
class Header:
    first_row: int
    """The first row of data."""
    cells: list[str]
    points: Columns
    """The name is empty where each row holds one point."""

    def columns(self, kind: str) -> list[int]:
        """The columns whose headings name that kind, the likeliest first."""
        found = [number for number, cell in enumerate(self.cells) if is_called(cell, kind)]
        return sorted(found, key=self.is_vague)

    def is_vague(self, column: int) -> bool:
        return _letters(self.cells[column]) in _VAGUE

    def other_columns(self) -> list[int]:
        """The columns that hold no coordinate."""
        taken = {column for axes in self.points.values() for column in axes.values()}
        return [column for column in range(len(self.cells)) if column not in taken]

    @property
    def units(self) -> str:
        """The unit in a heading such as `LASI X (mm)`. Empty if there is none."""
        found = re.search(r"[(\[](mm|cm|m)[)\]]\s*$", self.cells[next(iter(self.points.values()))["x"]].lower())
        return found[1] if found else ""


def is_called(cell: str, *kinds: str) -> bool:
    """Whether the heading names any of those kinds of column."""
    return any(re.fullmatch(_KINDS[kind], _letters(cell)) for kind in kinds)


def xyz_from(column: int) -> dict[str, int]:
    return {"x": column, "y": column + 1, "z": column + 2}


def find_header(rows: list[list[str]]) -> Header | None:
    for number, row in enumerate(rows):
        if points := _points_under_names(rows[:number], row) or _points_in(row):
            first = next((at for at in range(number + 1, len(rows)) if _holds_points(rows[at], points)), len(rows))
            above = rows[number - 1] if number else []
            # A header of several rows may name its frame and time columns a row higher.
            cells = [cell if cell.strip() or at >= len(above) else above[at] for at, cell in enumerate(row)]
            return Header(first, cells, points)
    return None


def with_one_place(header: Header) -> Header:
    """Keep the best position where a row gives its joint's in several ways, such as metres and pixels."""
    if not (1 < len(header.points) <= _MOST_WAYS and header.columns("joint")):
        return header
    best = max(header.points, key=lambda name: ("z" in header.points[name], "world" in name.lower()))
    scores = [axes[CONFIDENCE] for axes in header.points.values() if CONFIDENCE in axes]
    scores += [column for column, cell in enumerate(header.cells) if _letters(cell) in _SCORES]
    return replace(header, points={"": dict(zip([CONFIDENCE], scores, strict=False)) | header.points[best]})


def _holds_points(row: list[str], points: Columns) -> bool:
    """Whether it is a row of data, though its points may be lost or stand among many words."""
    cells = [row[column] for axes in points.values() for column in axes.values() if column < len(row)]
    return is_data(cells) or is_data(row) or any(map(is_grouped, cells))


def _letters(cell: str) -> str:
    return re.sub(r"[^a-z]", "", cell[:200].lower().replace("µ", "u"))


def _plain(cell: str) -> str:
    """A heading without its unit, the number that pandas gives a repeated name, or NumPy's leading #."""
    cell = re.sub(r"(?<=[^.][xyz])\.\d{1,2}$", "", cell.strip().lstrip("# ")[:200], flags=re.IGNORECASE)
    return re.sub(r"\s*[(\[][a-z ]{1,12}[)\]]$", "", cell, flags=re.IGNORECASE)


def _axis(word: str) -> str:
    return word.lower() if word.lower() in "xyz" else CONFIDENCE


def _whole(points: Columns) -> Columns:
    return {name: axes for name, axes in points.items() if {"x", "y"} <= axes.keys()}


def _points_in(row: list[str]) -> Columns:
    """The points named by headings such as `left_hip_x`, `HipLeft.Position.X`, `x23` or just `x`."""
    points: Columns = {}
    repeats = Counter[str]()
    for column, cell in enumerate(map(_plain, row)):
        repeats[cell] += 1
        leading, trailing = (re.fullmatch(pattern, cell, re.IGNORECASE) for pattern in _PATTERNS)
        if (leading or trailing) and not _NOT_POSITIONS.search(cell):
            axis, name = leading.groups() if leading else trailing.groups()[::-1] if trailing else ("", "")
            name = re.sub(r"[ _.:-]*(pos|position|coord)$", "", name, flags=re.IGNORECASE)
            name = f"{repeats[cell]}:{name}" if repeats[cell] > 1 else name  # the next performer
            points.setdefault(name, {}).setdefault(_axis(axis), column)
    points = _whole(points)
    if "1" in points and "0" not in points:  # pandas numbers the repeats of x, y and z from the second on
        return {name or "0": axes for name, axes in points.items()}
    return points


def _points_under_names(above: list[list[str]], row: list[str]) -> Columns:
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
    # Names fill their row, and repeat no more than the performers do.
    naming = [line for line in labels if all(line[:4]) and not is_data(line)]
    naming = [line for line in naming if len(set(line)) > 3 or len(set(Counter(line).values())) == 1 < len(set(line))]
    names = [":".join(parts) for parts in zip(*naming, strict=True)]
    if not names and len({_plain(row[start]) for start in starts}) > 1:
        return {}
    points: Columns = {}
    before_x = next(count for count in range(len(row)) if starts[0] - count - 1 not in axes)  # as in y, x, score
    firsts = [start - before_x for start in starts]
    for number, (start, stop) in enumerate(zip(firsts, [*firsts[1:], len(row)], strict=True)):
        own = {_axis(axes[column]): column for column in reversed(range(start, stop)) if column in axes}
        name = names[number] if names else str(number)
        points[f"{names[:number].count(name) + 1}:{name}" if name in points else name] = own
    return _whole(points)
