"""A C3D file's parameters and numbers, as c3d.org specifies them: in Intel, DEC or MIPS form."""

import math
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from kinescribe.errors import InputError
from kinescribe.motion.kinematics.joints import Array

BLOCK = 512
LAST_WORD = 65535
_BYTES_AT_ONCE = 2**20
_DEC, _MIPS = 85, 86


class C3dFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.content: Array = np.memmap(path, np.uint8, "r")
        start = (int(self.content[0]) - 1) * BLOCK
        if len(self.content) < max(start + 4, BLOCK) or start < 0 or self.content[1] != 0x50:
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

    def rows(self, start: int, count: int, stride: int) -> Iterator[tuple[slice, Array]]:
        """Rows of bytes, a few at a time. Read through the map, the whole file would stay in memory."""
        at_once = _BYTES_AT_ONCE // stride + 1
        with self.path.open("rb") as content:
            content.seek(start)
            for first in range(0, count, at_once):
                size = min(at_once, count - first)
                yield slice(first, first + size), np.frombuffer(content.read(size * stride), np.uint8).reshape(size, -1)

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
        wanted = {number: name for number, name in groups.items() if name in ("POINT", "TRIAL", "ROTATION")}
        return {f"{wanted[group]}:{name}": self._value(at) for group, name, at in found if group in wanted}

    def _value(self, at: int) -> Array | list[str]:
        kind, rank = int(self.content[at : at + 1].view(np.int8)[0]), int(self.content[at + 1])
        shape = self.content[at + 2 : at + 2 + rank].tolist()
        raw = np.array(self.content[at + 2 + rank :][: min(abs(kind) * math.prod(shape), LAST_WORD)])
        if kind != -1:
            return self.floats(raw) if kind == 4 else self.words(raw) if kind == 2 else raw
        width = shape[0] if shape else 1
        texts = (raw[first : first + width].tobytes() for first in range(0, len(raw), width or 1))
        return [text.decode(errors="replace").strip(" \0") for text in texts]
