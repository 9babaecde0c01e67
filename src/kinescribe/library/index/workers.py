"""Describe many files at once, on this machine's cores or on a Ray cluster. Results come as they are ready."""

import os
import signal
import sys
import threading
import time
from collections import deque
from collections.abc import Generator, Iterator
from concurrent.futures import FIRST_COMPLETED, wait
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from kinescribe.extras import require
from kinescribe.film.media.suffixes import is_film
from kinescribe.library.records import Hints, Record
from kinescribe.library.stamps import size_in, stamp_of
from kinescribe.models.cluster import ray_cluster

_ONE_THREAD = dict.fromkeys(("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
_CRASHED = Record(failure="crashed its worker, or ran it out of memory; try describing it alone", retry=True)


class Job(NamedTuple):
    path: Path
    hints: Hints
    model: Path | None
    corrections: tuple[Path, ...] = ()


Results = Generator[tuple[Job, Record], None, None]


def _run(job: Job) -> Record:
    from kinescribe.library.index.job import record_of

    return record_of(*job)


def on_this_machine(jobs: list[Job], cores: int | None) -> Results:
    """Run the jobs in local processes. Films come last and one at a time: each takes every core."""
    import loky

    motion, films = ([job for job in jobs if is_film(job.path) == wanted] for wanted in (False, True))
    motion.sort(key=lambda job: -size_in(stamp_of(os.fsencode(job.path))))  # so that no core is left with a long one
    usable = cores or loky.cpu_count()
    if workers := min(usable, len(motion)):
        yield from _in_pool(motion, workers, _ONE_THREAD | {"OMP_NUM_THREADS": str(usable // workers)})
    yield from _in_pool(films, 1, {"OMP_NUM_THREADS": str(cores)} if cores else {})


def _in_pool(jobs: list[Job], workers: int, environment: dict[str, str], ahead: int = 8) -> Results:
    import loky

    waiting = deque(jobs)
    while waiting:
        pool = loky.ProcessPoolExecutor(workers, initializer=_end_with, initargs=(os.getpid(),), env=environment)
        running: dict[Any, Job] = {}
        try:
            while waiting or running:
                while waiting and len(running) < ahead * workers:
                    with _ctrl_c_held():
                        running[pool.submit(_run, waiting[0])] = waiting[0]
                    waiting.popleft()
                for future in wait(running, return_when=FIRST_COMPLETED).done:
                    record = future.result()
                    yield running.pop(future), record
        except loky.BrokenProcessPool:
            suspects = list(running.values())
            yield from zip(suspects, [_CRASHED], strict=False) if ahead == 1 else _in_pool(suspects, 1, environment, 1)
        finally:
            pool.shutdown(kill_workers=bool(running))


@contextmanager
def _ctrl_c_held() -> Iterator[None]:
    """Block Ctrl-C, so that a worker started inside never prints a traceback. Its parent stops it."""
    if sys.platform == "win32":
        yield
        return
    from multiprocessing import resource_tracker

    resource_tracker.ensure_running()  # starting it later would let the signal through again
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _end_with(parent: int) -> None:
    """Make a worker exit when its parent does. It would otherwise wait for ever if the parent was killed."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def on_ray(jobs: list[Job], address: str) -> Results:
    """Run the jobs on a Ray cluster. Every node needs kinescribe, and the files at the same paths."""
    require("a Ray cluster", "ray")
    with ray_cluster(address) as ray:
        yield from _on_cluster(ray, jobs)


def _on_cluster(ray: Any, jobs: list[Job]) -> Results:
    run, waiting, running = ray.remote(max_retries=1)(_run), deque(jobs), dict[Any, Job]()
    cores = ray.cluster_resources().get("CPU", 1)
    film_cores = min(max((node["Resources"].get("CPU", 1) for node in ray.nodes()), default=1), 4)
    while waiting or running:
        while waiting and len(running) < 8 * cores + 32:  # a queue lets the cluster scale up
            job = waiting.popleft()
            running[(run.options(num_cpus=film_cores) if is_film(job.path) else run).remote(job)] = job
        (ready,), _ = ray.wait(list(running))
        try:
            record = ray.get(ready)
        except ray.exceptions.WorkerCrashedError:
            record = _CRASHED
        except ray.exceptions.RayError as error:
            cause = str(error).strip().splitlines()[-1][:150]
            record = Record(failure=f"failed on the cluster ({cause}); check each node's install", retry=True)
        yield running.pop(ready), record
