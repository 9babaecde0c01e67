"""The thread pool. NumPy, OpenCV and ONNX Runtime let other threads run while they work."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from contextvars import copy_context
from functools import cache
from itertools import chain, islice
from pathlib import Path
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

_MOST_THREADS = 8  # each holds its own pictures, and more would wait for the decoder
_MOST_FOR_BLOCKS = 4  # more would mostly wait for the interpreter
_CGROUP = Path("/sys/fs/cgroup")
_worker = threading.local()


def cores() -> int:
    """How many threads to use. An index's workers, and Ray's, set OMP_NUM_THREADS to their share of the machine."""
    share = os.environ.get("OMP_NUM_THREADS", "")
    return max(min(_usable_cores(), int(share) if share.isdecimal() else _MOST_THREADS, _MOST_THREADS), 1)


def in_threads(work: Callable[[Item], Result], items: Iterable[Item], threads: int = 0) -> Iterator[Result]:
    """Like `map`, with an item on each core. Unlike an executor's `map`, it reads only a few items ahead."""
    from concurrent.futures import Future, ThreadPoolExecutor

    threads, abandoned, running = threads or cores(), threading.Event(), deque[Future[Result]]()
    pool = ThreadPoolExecutor(threads, initializer=lambda: setattr(_worker, "abandoned", abandoned))
    try:
        for item in items:
            running.append(pool.submit(copy_context().run, work, item))  # the context holds NumPy's error state
            if len(running) > 2 * threads:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
    finally:
        abandoned.set()
        pool.shutdown(cancel_futures=True)


def stop_if_abandoned() -> None:
    """Long work calls this now and then, so that Ctrl-C or an error elsewhere needn't wait for its end."""
    if hasattr(_worker, "abandoned") and _worker.abandoned.is_set():
        from concurrent.futures import CancelledError

        raise CancelledError


def map_blocks(work: Callable[[Item], Result], blocks: Iterable[Item]) -> Iterator[Result]:
    """`in_threads` for the blocks of a take. One or two are done sooner without starting threads."""
    rest = iter(blocks)
    opening = list(islice(rest, 3))
    if len(opening) < 3:
        return map(work, opening)
    _keep_freed_memory()
    threads, blocks = min(cores(), _MOST_FOR_BLOCKS), chain(opening, rest)
    return map(work, blocks) if threads == 1 else in_threads(work, blocks, threads)


def for_blocks(work: Callable[[slice], object], count: int, at_once: int) -> None:
    """Call `work` on slices that together cover `count` rows."""
    deque(map_blocks(work, (slice(first, first + at_once) for first in range(0, count, at_once))), maxlen=0)


@cache
def _usable_cores() -> int:
    """The cores that this process may use, within a container's quota. loky knows too, but is slow to import."""
    count = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    for files in (["cpu.max"], ["cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"]):  # cgroups v2 and v1
        with suppress(OSError, ValueError):
            quota, period = (int(word) for file in files for word in (_CGROUP / file).read_bytes().split())
            return min(count, -(-quota // period)) if quota > 0 else count
    return count


@cache
def _keep_freed_memory() -> None:
    """Free one large block, since glibc then keeps twice that much (mallopt(3), M_MMAP_THRESHOLD).

    Without one this large, each block's arrays go back to the system and are faulted in anew, which doubles the time.
    """
    bytes(2**24)
