"""Share the blocks of a long take among the cores. NumPy and ONNX Runtime let other threads run while they work."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextvars import copy_context
from functools import cache
from itertools import chain, islice
from typing import TypeVar

Block = TypeVar("Block")
Result = TypeVar("Result")

_MOST_THREADS = 4  # more would mostly wait for the interpreter


def in_threads(work: Callable[[Block], Result], blocks: Iterable[Block]) -> Iterator[Result]:
    """Like `map`. Only a few blocks are held at a time."""
    rest = iter(blocks)
    opening = list(islice(rest, 3))
    if len(opening) == 3:
        _keep_freed_memory()
    if len(opening) < 3 or (threads := _thread_count()) == 1:
        yield from map(work, chain(opening, rest))
        return
    from concurrent.futures import Future, ThreadPoolExecutor

    with ThreadPoolExecutor(threads) as pool:
        running = deque[Future[Result]]()
        for block in chain(opening, rest):
            running.append(pool.submit(copy_context().run, work, block))  # the context holds NumPy's error state
            if len(running) > 2 * threads:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()


def for_blocks(work: Callable[[slice], object], count: int, at_once: int) -> None:
    """Call `work` on slices that together cover `count` rows."""
    deque(in_threads(work, (slice(first, first + at_once) for first in range(0, count, at_once))), maxlen=0)


@cache
def _keep_freed_memory() -> None:
    """glibc keeps up to twice the largest piece that it has freed (mallopt(3), M_MMAP_THRESHOLD).

    Without one this large, each block's arrays go back to the system and are faulted in anew, which doubles the time.
    """
    bytes(2**24)


def _thread_count() -> int:
    """An index's workers, and Ray's, set OMP_NUM_THREADS to their share of the machine."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    share = os.environ.get("OMP_NUM_THREADS", "")
    return max(min(cores, int(share) if share.isdecimal() else cores, _MOST_THREADS), 1)
