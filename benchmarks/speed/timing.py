"""Whole processes, timed in turns, so that a change in the machine's speed falls on all of them alike."""

import os
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median

Command = Sequence[object]
_STOPWATCH = Path(__file__).with_name("stopwatch.py")
_CACHING = {"PYTHONDONTWRITEBYTECODE": ""}  # pip compiles what it installs, and a checkout should be no slower


@dataclass(frozen=True)
class Timing:
    seconds: float
    processor_seconds: float
    peak_bytes: int
    """Resident, of the largest process."""
    output: str
    """What the last run printed, by which a measure checks that the work was done."""


def kinescribe(*arguments: object) -> Command:
    """The installed command."""
    return [Path(sys.executable).with_name("kinescribe"), *arguments]


def python(code: str, *arguments: object) -> Command:
    """`python -c`, with the arguments in `sys.argv[1:]`."""
    return [sys.executable, "-c", code, *arguments]


def run(command: Command, cores: int | None = None) -> Timing:
    """One run, on all cores or on that many. A command that fails ends the benchmark."""
    words = list(map(str, command))
    pin = None if cores is None else lambda: os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:cores])
    with tempfile.NamedTemporaryFile("r") as report:
        watched = [sys.executable, "-IS", _STOPWATCH, report.name, *words]
        done = subprocess.run(
            watched, stdin=subprocess.DEVNULL, capture_output=True, text=True, preexec_fn=pin, env=os.environ | _CACHING
        )
        if done.returncode:
            raise SystemExit(f"{shlex.join(words)} failed:\n{done.stderr}")
        seconds, processor_seconds, peak = report.read().split()
    return Timing(float(seconds), float(processor_seconds), int(peak), done.stdout)


def race(*entrants: Command | Callable[[], Timing], repeats: int = 5, warm_up: bool = True) -> list[Timing]:
    """Each entrant's median times and highest peak, over `repeats` rounds in which each runs once.

    An entrant is a command, or a function that prepares one and returns `run` of it. The `warm_up` round isn't
    counted: it fills the file cache and compiles the bytecode. Leave it out for commands that take minutes.
    """
    rounds = [[one() if callable(one) else run(one) for one in entrants] for _ in range(warm_up + repeats)]
    return [
        Timing(
            median(one.seconds for one in runs),
            median(one.processor_seconds for one in runs),
            max(one.peak_bytes for one in runs),
            runs[-1].output,
        )
        for runs in zip(*rounds[warm_up:], strict=True)
    ]
