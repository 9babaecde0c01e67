"""Print the film table. Tune with `--split validation` only."""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import kinescribe
from benchmarks.common import Result, print_table
from benchmarks.film import heads, pedestrians, sentences, shots
from benchmarks.film.labels import FILMS


def measure(data: Path, split: str, scratch: Path) -> Iterator[Result]:
    films = [data / "films" / name for name in FILMS[split]]
    tracked, seconds = {}, {}
    for path in films:
        began = time.monotonic()
        command = [Path(sys.executable).with_name("kinescribe"), "track", path, "-o", scratch / "tracks.json"]
        subprocess.run(command, check=True, capture_output=True)
        seconds[path], tracked[path] = time.monotonic() - began, kinescribe.load(scratch / "tracks.json")
    lengths = {path: description.source.duration for path, description in tracked.items()}
    each = ", ".join(f"{lengths[path]:.0f} s film {lengths[path] / seconds[path]:.1f}" for path in films)
    yield Result("`track`: film length over time taken", sum(lengths.values()) / sum(seconds.values()), 1, each)
    yield from heads.detection(films)
    yield from heads.tracking(tracked)
    began = time.monotonic()
    yield from sentences.score(films)
    taken = time.monotonic() - began + sum(seconds.values())
    yield Result("`describe`: film length over time taken", sum(lengths.values()) / taken, None)
    if split == "test":
        yield from shots.score(data / "shots")
        yield from pedestrians.score(data / "tracks")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder of video sets")
    parser.add_argument("--split", choices=list(FILMS), default="test")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["KINESCRIBE_CACHE"] = scratch
        print_table(measure(options.data, options.split, Path(scratch)))


if __name__ == "__main__":
    main()
