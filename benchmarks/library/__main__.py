"""Print the table for formats and the library. Tune with `--split validation` only."""

import argparse
import tempfile
from collections.abc import Iterator
from pathlib import Path

import kinescribe
from benchmarks.common import Result, print_table
from benchmarks.library import games, precision, samples, takes

_MODEL = Path(__file__).parents[1] / "held-out.model"


def measure(data: Path, split: str, scratch: Path) -> Iterator[Result]:
    truths, rates = takes.build(data, split, scratch / "takes")
    db = scratch / "index.db"
    for folder, fps in rates.items():
        if failed := kinescribe.index(folder, db, fps=fps, model=_MODEL).failed:
            raise SystemExit(failed)
    yield from precision.of_queries(db, truths)
    yield from precision.of_examples(db, truths, rates, _MODEL)
    yield from games.score(data, split, scratch)
    if split == "test":
        yield from samples.score(data, scratch)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder of motion sets")
    parser.add_argument("--split", choices=["validation", "test"], default="test")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        print_table(measure(options.data, options.split, Path(scratch)))


if __name__ == "__main__":
    main()
