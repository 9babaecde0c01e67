"""SMPTE timecode."""

import re
from dataclasses import dataclass, replace

import timecode as smpte

from kinescribe.description import Description
from kinescribe.errors import OutputError
from kinescribe.export.common.options import Options
from kinescribe.export.common.times import rate_of

_FASTEST = 60
_SLOWED = (24, 30, 48, 60)
"""The frame counts that television also runs at 1000/1001 of the speed, such as 30 at 29.97."""
_TYPED = re.compile(r"(\d{1,2})[:;.](\d\d)[:;.](\d\d)(?:([:;.,])(\d\d))?", re.ASCII)


@dataclass(frozen=True)
class Timecode:
    count: int
    """Frame numbers in a second: 30 at 29.97 frames a second."""
    is_slowed: bool
    drops: bool
    """Whether numbers are skipped at the start of each minute but the tenth, to keep up with the clock."""
    first_frame: int = 0

    @classmethod
    def of(cls, description: Description, options: Options) -> "Timecode":
        fps = rate_of(description) if options.timecode_rate is None else options.timecode_rate
        if options.timecode_rate is not None and not 1 <= fps <= _FASTEST:
            raise OutputError(f"timecode can't run at {fps:g} frames a second; give a rate from 1 to {_FASTEST}")
        while round(fps) > _FASTEST:
            fps /= 2
        count = max(round(fps), 1)
        is_slowed = count in _SLOWED and abs(fps / count - 1000 / 1001) < 0.0003
        timecode = cls(count, is_slowed, is_slowed and count % 30 == 0 and not options.non_drop)
        if options.start_timecode is None:
            return timecode
        return replace(timecode, first_frame=timecode._parsed(options.start_timecode))

    @property
    def fps(self) -> float:
        return self.count * 1000 / 1001 if self.is_slowed else self.count

    def __str__(self) -> str:
        counting = " drop-frame" if self.drops else " non-drop" if self.is_slowed else ""
        return f"{self.fps:.5g} fps{counting}"

    def at(self, milliseconds: int) -> str:
        return self._label(self.first_frame + self._frames(milliseconds))

    def between(self, start: int, end: int) -> str:
        return self._label(self._frames(end) - self._frames(start))

    def _frames(self, milliseconds: int) -> int:
        return round(milliseconds * self.fps / 1000)

    @property
    def _rate(self) -> str:
        """The rate as the `timecode` library takes it. Non-drop numbers are the same whether or not it is slowed."""
        return f"{self.fps:.2f}" if self.drops else str(self.count)

    def _label(self, frame: int) -> str:
        return str(smpte.Timecode(self._rate, frames=frame + 1))

    def _parsed(self, typed: str) -> int:
        if not (match := _TYPED.fullmatch(typed.strip())):
            raise OutputError(f"the start timecode {typed} can't be read; write it like 10:00:00:00")
        if match[4] == ";" and not self.drops:
            raise OutputError(f"the start timecode {typed} is drop-frame, and the timecode is {self}; use colons")
        label = ":".join(f"{int(part or 0):02}" for part in match.group(1, 2, 3, 5))
        frame = smpte.Timecode(self._rate, label).frames - 1
        if self._label(frame).replace(";", ":") != label:  # the library carries over what is out of range
            hint = ", or ask for non-drop timecode" if self.drops else ""
            raise OutputError(f"there is no timecode {typed} at {self}; correct it{hint}")
        return frame
