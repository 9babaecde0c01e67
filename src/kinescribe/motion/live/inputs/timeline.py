"""Make a tracker's timestamps run forward from zero, though some repeat, stray or start over."""

from typing import Generic, TypeVar

from kinescribe.motion.kinematics.repair import LONGEST_BRIDGE_SECONDS

Item = TypeVar("Item")
_AFTER_A_RESET = 2.0  # seconds, which makes it a gap


class Timeline(Generic[Item]):
    def __init__(self) -> None:
        self.dropped = self.resets = 0
        self._zero = 0.0
        self._last: float | None = None
        self._doubted: tuple[float, Item] | None = None
        """A frame whose time jumped. The next frame shows whether the clock really did."""

    def admit(self, stamp: float, item: Item) -> list[tuple[float, Item]]:
        if self._last is None:
            self._zero = self._last = stamp
            return [(0.0, item)]
        doubted, self._doubted, admitted = self._doubted, None, []
        if doubted and doubted[0] < stamp and (doubted[0] > self._last or stamp < self._last):
            if doubted[0] < self._last:
                self._zero += doubted[0] - self._last - _AFTER_A_RESET
                self.resets += 1
            self._last = doubted[0]
            admitted.append((doubted[0] - self._zero, doubted[1]))
        elif doubted:
            self.dropped += 1
        if abs(stamp - self._last) > LONGEST_BRIDGE_SECONDS:
            self._doubted = stamp, item
        elif stamp <= self._last:
            self.dropped += 1
        else:
            self._last = stamp
            admitted.append((stamp - self._zero, item))
        return [(round(time, 6), one) for time, one in admitted]
