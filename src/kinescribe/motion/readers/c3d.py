"""C3D marker files, as c3d.org specifies them: Intel, DEC or MIPS numbers, stored as integers or floats."""

import math
from pathlib import Path

import numpy as np

from kinescribe.errors import InputError
from kinescribe.motion.joints import Array
from kinescribe.motion.limits import check_joint_count
from kinescribe.motion.readers import EXPORT_AGAIN, Given
from kinescribe.motion.readers.named_points import takes_of_named_points
from kinescribe.motion.readers.points import Clock
from kinescribe.motion.take import Take, tidy_rate

_BLOCK = 512
_BYTES_AT_ONCE = 2**20
_DEC, _MIPS = 85, 86
_LAST_WORD = 65535
_NOT_POSITIONS = ("ANGLES", "FORCES", "MOMENTS", "POWERS", "SCALARS", "REACTIONS")


class _File:
    def __init__(self, path: Path) -> None:
        self.content: Array = np.memmap(path, np.uint8, "r")
        start = (int(self.content[0]) - 1) * _BLOCK
        if len(self.content) < max(start + 4, _BLOCK) or start < 0 or self.content[1] != 0x50:
            raise InputError("is not a C3D file; export the take as C3D")
        self.processor = int(self.content[start + 3])
        self.parameters = self._read_parameters(start + 4)

    def words(self, raw: Array, signed: bool = False) -> Array:
        return raw.view(f"{'>' if self.processor == _MIPS else '<'}{'i' if signed else 'u'}2")

    def floats(self, raw: Array) -> Array:
        if self.processor != _DEC:
            return raw.view(">f4" if self.processor == _MIPS else "<f4")
        # DEC's floats are IEEE's with the two words exchanged and the exponent higher by two.
        bits = raw.view("<u4")
        return ((bits << 16) | (bits >> 16)).view("f4") / 4

    def number(self, name: str) -> float | None:
        """A parameter of two words is one long count."""
        values = self.parameters.get(name)
        if not isinstance(values, np.ndarray) or not len(values) or not np.isfinite(values[0]):
            return None
        is_long = name.endswith("_FIELD") and len(values) == 2 and values.dtype.kind == "u"
        return float(values[0]) + (65536 * float(values[1]) if is_long else 0)

    def texts(self, name: str) -> list[str]:
        """Past 255, a list goes on in NAME2, NAME3 and so on."""
        parts = [self.parameters.get(f"{name}{number if number > 1 else ''}") for number in range(1, 25)]
        return [text for part in parts if isinstance(part, list) for text in part]

    def _read_parameters(self, at: int) -> dict[str, Array | list[str]]:
        groups, found = {}, list[tuple[int, str, int]]()
        while at + 2 < len(self.content) and self.content[at] and len(found) < 20_000:
            letters, group = map(int, self.content[at : at + 2].view(np.int8))
            link = at + 2 + abs(letters)
            name = self.content[at + 2 : link].tobytes().decode("latin-1").upper()
            step = int(self.words(self.content[link : link + 2])[0])
            if group < 0:
                groups[-group] = name
            found.append((group, name, link + 2))
            if not step:
                break
            at = link + step
        wanted = {number: name for number, name in groups.items() if name in ("POINT", "TRIAL")}
        return {f"{wanted[group]}:{name}": self._value(at) for group, name, at in found if group in wanted}

    def _value(self, at: int) -> Array | list[str]:
        kind, rank = int(self.content[at : at + 1].view(np.int8)[0]), int(self.content[at + 1])
        shape = self.content[at + 2 : at + 2 + rank].tolist()
        raw = np.array(self.content[at + 2 + rank :][: min(abs(kind) * math.prod(shape), _LAST_WORD)])
        if kind != -1:
            return self.floats(raw) if kind == 4 else self.words(raw) if kind == 2 else raw
        width = shape[0] if shape else 1
        texts = (raw[first : first + width].tobytes() for first in range(0, len(raw), width or 1))
        return [text.decode(errors="replace").strip(" \0") for text in texts]


def read(path: Path, given: Given) -> list[Take]:
    try:
        file = _File(path)
    except (IndexError, ValueError) as error:
        raise InputError(f"has damaged or cut-off parameters; {EXPORT_AGAIN}") from error
    header = np.array(file.content[:24])
    count, analogs, first, last, data_block = (int(file.words(header)[word]) for word in (1, 2, 3, 4, 8))
    scale, rate = (float(file.floats(header[at : at + 4])[0]) for at in (12, 20))
    scale, rate = file.number("POINT:SCALE") or scale, file.number("POINT:RATE") or rate
    check_joint_count(count)
    if not count:
        raise InputError("holds no markers; export it with its trajectories")
    if not data_block or not 0 < abs(scale) < math.inf:
        raise InputError(f"has a damaged header; {EXPORT_AGAIN}")
    size = 4 if scale < 0 else 2
    data, stride = file.content[(data_block - 1) * _BLOCK :], size * (4 * count + analogs)
    frames = _frame_count(file, first, last, len(data) // stride, stride)
    clock = Clock.even(frames, given.fps or tidy_rate(rate), int(file.number("TRIAL:ACTUAL_START_FIELD") or first))
    derived = {label for kind in _NOT_POSITIONS for label in file.texts(f"POINT:{kind}")}
    markers = {number: label for number, label in enumerate(file.texts("POINT:LABELS")[:count]) if label not in derived}
    units = next(iter(file.texts("POINT:UNITS")), "")
    points = np.empty((frames, len(markers), 3), np.float32)
    at_once = _BYTES_AT_ONCE // stride + 1
    with path.open("rb") as content:  # read through the map, the whole file would stay in memory
        content.seek((data_block - 1) * _BLOCK)
        for block in np.split(points, range(at_once, frames, at_once)):
            rows = np.frombuffer(content.read(len(block) * stride), np.uint8).reshape(len(block), stride)
            raw = np.ascontiguousarray(rows[:, : size * 4 * count])
            values = file.floats(raw) if scale < 0 else file.words(raw, signed=True) * np.float32(scale)
            values = values.reshape(len(block), count, 4)[:, list(markers)]
            block[:] = values[..., :3]
            block[values[..., 3] < 0] = np.nan  # a negative residual marks a lost marker
    return takes_of_named_points(points, None, list(markers.values()), clock, units, up="Z")


def _frame_count(file: _File, first: int, last: int, held: int, stride: int) -> int:
    """The header counts to 65,535. Writers have three other places for the count, and some use none."""
    start, end = file.number("TRIAL:ACTUAL_START_FIELD"), file.number("TRIAL:ACTUAL_END_FIELD")
    by_trial = None if start is None or end is None else end - start + 1
    counts = [last - first + 1, file.number("POINT:FRAMES"), file.number("POINT:LONG_FRAMES"), by_trial]
    promised = [int(count) for count in counts if count and count > 0]
    padding = _BLOCK // stride + 1
    if fitting := [count for count in promised if held - padding <= count <= held]:
        return max(fitting)
    if promised and held < max(promised) and max(promised) != _LAST_WORD:
        raise InputError(f"is cut off: it holds {held} of its {max(promised)} frames; {EXPORT_AGAIN}")
    return held
