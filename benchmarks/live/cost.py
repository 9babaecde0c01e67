"""The real command, fed a 120 fps BVH stream a frame at a time: its processor time and its memory."""

import os
import re
import subprocess
import sys
import time
from itertools import cycle, islice
from pathlib import Path

import numpy as np

from benchmarks.common import Result
from benchmarks.live.replays import files_of
from kinescribe.performer import Controls, moves, pose, to_bvh

RATE = 120
Loop = tuple[str, list[str]]
"""A hierarchy, and rows to repeat."""


def varied(data: Path) -> Loop:
    """CMU 86, which goes from one action to the next."""
    parts = [_split(path.read_text()) for path in files_of(data / "cmu", lambda name: name.startswith("86_"))]
    return parts[0][0], [row for _, rows in parts for row in rows[1:]]


def unbroken() -> Loop:
    """Jumping jacks, which are counted, so that every frame of a sentence is needed at its end."""
    return _split(to_bvh(pose(Controls.joined([moves.jumping_jacks(np.random.default_rng(0), count=20)]))))


def _split(text: str) -> Loop:
    """Slower rows are interpolated."""
    hierarchy, frame_time, rows = re.fullmatch(r"(.*)MOTION.*Frame Time:\s*(\S+)\s*(.*)", text, re.DOTALL).groups()
    values = np.unwrap(np.loadtxt(rows.splitlines()), period=360, axis=0)
    frames = np.arange(0, len(values) - 1, 1 / round(RATE * float(frame_time)))
    columns = np.array([np.interp(frames, np.arange(len(values)), column) for column in values.T])
    return hierarchy, [" ".join(f"{value:.4f}" for value in row) + "\n" for row in columns.T]


def _megabytes(process: int) -> float:
    return int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process}/status").read_text())[1]) / 1024


def run(name: str, loop: Loop, minutes: float, is_paced: bool) -> Result:
    """Unless it is paced, each frame is written as soon as there is room. Start-up counts too. Needs Linux."""
    hierarchy, rows = loop
    frames = round(minutes * 60 * RATE)
    command = [sys.executable, "-m", "kinescribe", "live", "-", "--json"]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, stdin=subprocess.PIPE, text=True, bufsize=1, **quiet) as process:
        process.stdin.write(f"{hierarchy}MOTION\nFrames: 0\nFrame Time: {1 / RATE:.7f}\n")
        started, peaks = time.monotonic(), []
        for number, row in enumerate(islice(cycle(rows), frames), 1):
            if is_paced:
                time.sleep(max(started + number / RATE - time.monotonic(), 0))
            process.stdin.write(row)
            if number in (frames // 6, frames):
                peaks.append(_megabytes(process.pid))
        process.stdin.close()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise RuntimeError(f"kinescribe live ended with status {status}")
    cores = (usage.ru_utime + usage.ru_stime) / (minutes * 60)
    detail = f"peak memory {peaks[0]:.1f} MB a sixth of the way in, and {peaks[1]:.1f} MB at the end"
    return Result(f"{minutes:g} minutes, {name}: share of one core (under 0.1)", cores, None, detail)
