"""Stop a stream on Ctrl-C without breaking off the work on a frame."""

import signal
from collections.abc import Iterable, Iterator
from types import FrameType
from typing import TypeVar

Item = TypeVar("Item")


class Interrupts:
    """Inside `with`, a signal ends `until_signalled` at once if it is waiting, and otherwise before its next item."""

    def __init__(self) -> None:
        self.signal: int | None = None
        self._is_waiting = False

    def __enter__(self) -> "Interrupts":
        self._before = {number: signal.signal(number, self._note) for number in (signal.SIGINT, signal.SIGTERM)}
        return self

    def __exit__(self, *exception: object) -> None:
        for number, handler in self._before.items():
            signal.signal(number, handler)

    def until_signalled(self, items: Iterable[Item]) -> Iterator[Item]:
        try:
            self._is_waiting = True
            for item in items:
                self._is_waiting = False
                yield item
                self._is_waiting = True
                if self.signal:
                    break
        except KeyboardInterrupt:
            pass
        finally:
            self._is_waiting = False

    def _note(self, number: int, frame: FrameType | None) -> None:
        is_repeated, self.signal = self.signal is not None, number
        if self._is_waiting or is_repeated:
            raise KeyboardInterrupt
