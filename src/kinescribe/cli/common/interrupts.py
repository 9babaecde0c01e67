"""What Ctrl-C, SIGTERM and a closed terminal do to a command."""

import signal
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from types import FrameType
from typing import TypeVar

from kinescribe.signals import STOPPED_BY

Item = TypeVar("Item")


@contextmanager
def exit_on_signal() -> Iterator[None]:
    """Each signal raises KeyboardInterrupt, so that cleanup runs. A command may catch it and end well."""
    received: list[int] = []

    def stop(number: int, frame: FrameType | None) -> None:
        received.append(number)
        raise KeyboardInterrupt

    heeded = [number for number in STOPPED_BY if signal.getsignal(number) != signal.SIG_IGN]
    try:
        try:
            for number in heeded:
                signal.signal(number, stop)
            yield
        finally:
            for number in heeded:  # one that comes while Python shuts down would print a traceback
                signal.signal(number, signal.SIG_DFL)
    except BaseException as error:  # an interrupted import or library call may raise anything
        if not received or (isinstance(error, SystemExit) and not error.code):
            raise
        with suppress(OSError):
            print(f"kinescribe: {STOPPED_BY[received[0]]} before it finished", file=sys.stderr)
        sys.exit(128 + received[0])


class Interrupts:
    """Stops a stream without breaking off the work on a frame.

    A signal sent to `handle` ends `until_signalled` at once if it is waiting, and otherwise before its next item.
    """

    def __init__(self) -> None:
        self.signal: int | None = None
        self._is_waiting = False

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

    def handle(self, number: int, frame: FrameType | None) -> None:
        is_repeated, self.signal = self.signal is not None, number
        if self._is_waiting or is_repeated:
            raise KeyboardInterrupt
