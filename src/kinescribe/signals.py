"""The signals that ask a command to stop. Each lets it save its work first."""

import os
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType

Handler = Callable[[int, FrameType | None], None]

STOPPED_BY: dict[int, str] = {signal.SIGINT: "interrupted", signal.SIGTERM: "terminated"}
if sys.platform != "win32":
    STOPPED_BY[signal.SIGHUP] = "hung up"


@contextmanager
def on_stop(handler: Handler) -> Iterator[None]:
    """Call `handler` on Ctrl-C, on SIGTERM, and when the terminal closes, unless `nohup` says to go on."""
    terminals = [descriptor for descriptor in (1, 2) if os.isatty(descriptor)]

    def hang_up(number: int, frame: FrameType | None) -> None:
        signal.signal(number, signal.SIG_IGN)  # both the shell and the system may send it
        for descriptor in terminals:  # a write there would now fail, and break off the saving
            os.dup2(os.open(os.devnull, os.O_WRONLY), descriptor)
        handler(number, frame)

    before = {number: signal.getsignal(number) for number in STOPPED_BY}
    try:
        for number, earlier in before.items():
            if number in (signal.SIGINT, signal.SIGTERM):
                signal.signal(number, handler)
            elif earlier != signal.SIG_IGN:
                signal.signal(number, hang_up)
        yield
    finally:
        for number, earlier in before.items():
            if signal.getsignal(number) != signal.SIG_IGN:
                signal.signal(number, earlier)
