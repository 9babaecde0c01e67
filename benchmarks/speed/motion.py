"""Motion beside its peers."""

import json
import struct
from collections.abc import Iterator
from functools import cache
from itertools import cycle, islice
from pathlib import Path

import numpy as np

from benchmarks.speed.table import Row, times
from benchmarks.speed.takes import CAPTURED_FPS, STORED_FPS, Takes, filling
from benchmarks.speed.timing import Timing, kinescribe, python, race
from kinescribe.training.motion.labels.sources import unpacked

PACKAGES = ("numpy", "onnxruntime", "typer", "pybvh")

_MEGABYTES = 30
_SHORTER_MINUTES = 12
_CLIPS, _LIBRARY = 100, ("quaternius_ual.tar.xz", "AnimationLibrary_Godot_Standard.glb")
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
        name = f"{_MEGABYTES} MB BVH, {fps} fps"
        files[name] = _takes(data).write(scratch / f"large-{fps}.bvh", rows, fps)
    return files


def _check_cues(described: Timing) -> None:
    if not described.output:
        raise SystemExit("`describe` printed no cues")


def read(data: Path, scratch: Path) -> Iterator[Row]:
    for name, path in _large_files(data, scratch).items():
        ours, peer = race(python(_OURS, path), python(_PYBVH, path))
        np.testing.assert_allclose(*(np.array(one.output.split(), float) for one in (ours, peer)), atol=1e-3)
        ratio = peer.seconds / ours.seconds
        yield Row(name, ours, f"{times(ratio)} `pybvh`'s speed", times(3), ratio >= 3)


def describe(data: Path, scratch: Path) -> Iterator[Row]:
    for name, path in _large_files(data, scratch).items():
        ours, peer = race(kinescribe("describe", path), python(_PYBVH, path))
        _check_cues(ours)
        ratio = peer.seconds / ours.seconds
        yield Row(name, ours, f"{times(ratio)} `pybvh`'s reading speed", times(2), ratio >= 2)


def start(data: Path, scratch: Path) -> Iterator[Row]:
    path = _takes(data).write(scratch / "short.bvh", _captured(data)[: 5 * CAPTURED_FPS], CAPTURED_FPS)
    ours, baseline = race(kinescribe("describe", path), python("import numpy, onnxruntime"), repeats=21)
    _check_cues(ours)
    ratio = ours.seconds / baseline.seconds
    yield Row("5 s take", ours, f"{times(ratio)} importing NumPy and onnxruntime", times(2.5), ratio <= 2.5)


def long_take(data: Path, scratch: Path) -> Iterator[Row]:
    paths = [
        _takes(data).write(scratch / f"{copies}.bvh", _captured(data) * copies, CAPTURED_FPS) for copies in (10, 1)
    ]
    longer, shorter = race(*(kinescribe("describe", path) for path in paths), repeats=3, warm_up=False)
    _check_cues(longer)
    ratio = longer.seconds / shorter.seconds
    yield Row(
        f"2 hours, {CAPTURED_FPS} fps",
        longer,
        f"{times(ratio)} a tenth of it",
        f"{times(11)}, under 1 GB",
        ratio <= 11 and longer.peak_bytes < 1e9,
    )


def clips(data: Path, scratch: Path) -> Iterator[Row]:
    """A real library's clips, repeated under new names to make 100."""
    (content,) = (path.read_bytes() for path in unpacked(data / "games" / _LIBRARY[0], {_LIBRARY[1]}))
    end = 20 + int.from_bytes(content[12:16], "little")
    document = json.loads(content[20:end])
    repeated = islice(cycle(document["animations"]), _CLIPS)
    document["animations"] = [clip | {"name": f"clip {number}"} for number, clip in enumerate(repeated)]
    text = json.dumps(document).encode()
    text += b" " * (-len(text) % 4)
    header = struct.pack("<4sIII4s", b"glTF", 2, 20 + len(text) + len(content) - end, len(text), b"JSON")
    (path := scratch / "library.glb").write_bytes(header + text + content[end:])
    every, one = race(kinescribe("describe", path), kinescribe("describe", path, "--clip", "clip 1"))
    _check_cues(every)
    ratio = every.seconds / one.seconds
    yield Row(f"{_CLIPS} clips in a GLB", every, f"{times(ratio)} one of them", times(5), ratio <= 5)


MEASURES = {"read": read, "describe": describe, "start": start, "clips": clips, "long-take": long_take}
