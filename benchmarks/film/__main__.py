"""Print the film table. Tune with `--split validation` only."""

import argparse
import os
import tempfile
from collections.abc import Iterator
from pathlib import Path

import kinescribe
from benchmarks.common import Result, print_table
from benchmarks.film import heads, pedestrians, sentences, shots
from benchmarks.film.labels import FILMS


def measure(data: Path, split: str) -> Iterator[Result]:
    films = [data / "films" / name for name in FILMS[split]]
    yield from heads.detection(films)
    yield from heads.tracking({path: kinescribe.track(path) for path in films})
    yield from sentences.score(films)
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
        print_table(measure(options.data, options.split))


if __name__ == "__main__":
    main()
