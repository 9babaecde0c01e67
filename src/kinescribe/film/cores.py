"""Sharing work among the processor's cores. The libraries that do the work release the interpreter meanwhile."""

import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from functools import cache
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

_MOST_CORES = 8
"""Each holds its own pictures, and beyond this many they wait for the decoder."""
_worker = threading.local()


@cache
def cores() -> int:
    from loky import cpu_count

    return min(cpu_count(), _MOST_CORES)


def spread(work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """As `map`, with an item on each core. Unlike an executor's own, it reads only a few items ahead."""
    abandoned, running = threading.Event(), deque[Future[Result]]()
    pool = ThreadPoolExecutor(cores(), initializer=lambda: setattr(_worker, "abandoned", abandoned))
    try:
        for item in items:
            running.append(pool.submit(work, item))
            if len(running) > 2 * cores():
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
    finally:
        abandoned.set()
        pool.shutdown(cancel_futures=True)


def stop_if_abandoned() -> None:
    """Long work calls this now and then, so that Ctrl-C or an error elsewhere needn't wait for its end."""
    if hasattr(_worker, "abandoned") and _worker.abandoned.is_set():
        raise CancelledError
