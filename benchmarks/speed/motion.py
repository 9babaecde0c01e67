"""Motion beside its peers."""

from collections.abc import Iterator
from functools import cache
from itertools import islice
from pathlib import Path

import numpy as np

from benchmarks.speed.table import Row, faster, times
from benchmarks.speed.takes import CAPTURED_FPS, STORED_FPS, Takes, filling
from benchmarks.speed.timing import Timing, kinescribe, python, race

PACKAGES = ("numpy", "onnxruntime", "typer", "pybvh")

_MEGABYTES = 30
_SHORTER_MINUTES = 12
# Each prints where every joint is in the last frame, so that the two can be checked against each other.
_PYBVH = "import sys, pybvh; print(*pybvh.read_bvh_file(sys.argv[1]).node_positions()[-1].flat)"
_OURS = """
import pathlib, sys, numpy
from kinescribe.motion.readers import read_takes
(take,) = read_takes(pathlib.Path(sys.argv[1]))
print(*take.locate(range(len(take.names)), numpy.arange(len(take.times)))[-1].flat)
"""

_takes = cache(Takes)


@cache
def _captured(data: Path) -> list[str]:
    return list(islice(_takes(data).as_captured(), _SHORTER_MINUTES * 60 * CAPTURED_FPS))


@cache
def _large_files(data: Path, scratch: Path) -> dict[str, Path]:
    """The same size holds six times as much motion at the lower rate, and describing costs by the minute."""
    files = {}
    for fps, source in ((CAPTURED_FPS, _captured(data)), (STORED_FPS, _takes(data).as_stored())):
        rows = filling(source, _MEGABYTES)
        name = f"a {_MEGABYTES} MB BVH ({len(rows) / fps / 60:.0f} minutes at {fps} fps)"
        files[name] = _takes(data).write(scratch / f"large-{fps}.bvh", rows, fps)
    return files


def _cues(described: Timing) -> int:
    if not described.output:
        raise SystemExit("`describe` printed no cues")
    return len(described.output.splitlines())


def read(data: Path, scratch: Path) -> Iterator[Row]:
    for name, path in _large_files(data, scratch).items():
        ours, peer = race(python(_OURS, path), python(_PYBVH, path))
        np.testing.assert_allclose(*(np.array(one.output.split(), float) for one in (ours, peer)), atol=1e-3)
        ratio = peer.seconds / ours.seconds
        yield Row(f"Read {name} to joint positions", ours, f"`pybvh`: {peer}", faster(ratio), faster(3), ratio >= 3)


def describe(data: Path, scratch: Path) -> Iterator[Row]:
    for name, path in _large_files(data, scratch).items():
        ours, peer = race(kinescribe("describe", path), python(_PYBVH, path))
        work, ratio = f"Describe {name} in {_cues(ours)} cues", peer.seconds / ours.seconds
        yield Row(work, ours, f"`pybvh`, only reading it: {peer}", faster(ratio), faster(2), ratio >= 2)


def start(data: Path, scratch: Path) -> Iterator[Row]:
    path = _takes(data).write(scratch / "short.bvh", _captured(data)[: 5 * CAPTURED_FPS], CAPTURED_FPS)
    ours, baseline = race(kinescribe("describe", path), python("import numpy, onnxruntime"), repeats=21)
    _cues(ours)
    peer, ratio = f"`import numpy, onnxruntime`: {baseline}", ours.seconds / baseline.seconds
    yield Row("Describe a 5 s take", ours, peer, times(ratio), f"at most {times(2.5)}", ratio <= 2.5)


def long_take(data: Path, scratch: Path) -> Iterator[Row]:
    paths = [
        _takes(data).write(scratch / f"{copies}.bvh", _captured(data) * copies, CAPTURED_FPS) for copies in (10, 1)
    ]
    longer, shorter = race(*(kinescribe("describe", path) for path in paths), repeats=3, warm_up=False)
    ratio = longer.seconds / shorter.seconds
    yield Row(
        f"Describe 2 hours at {CAPTURED_FPS} fps ({paths[0].stat().st_size / 1e6:.0f} MB) in {_cues(longer):,} cues",
        longer,
        f"a tenth of it: {shorter}",
        times(ratio),
        f"at most {times(11)}, under 1 GB",
        ratio <= 11 and longer.peak_bytes < 1e9,
    )


MEASURES = {"read": read, "describe": describe, "start": start, "long-take": long_take}
