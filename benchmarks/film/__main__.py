"""Print the film tables: for each split, and pooled over both. Tune with `--split validation` only."""

import argparse
import os
import tempfile
from pathlib import Path

import kinescribe
from benchmarks.common import print_table
from benchmarks.film import heads, pedestrians, sentences, shots
from benchmarks.film.labels import FILMS, subtitles_of
from benchmarks.film.tally import Tally, pooled


def measure(data: Path, split: str) -> list[Tally]:
    films = [data / "films" / name for name in FILMS[split]]
    drafts = {path: kinescribe.describe(path, subtitles=subtitles_of(path)) for path in films}
    for film, cue in sentences.unjudged(drafts):
        print(f"Unjudged: {film}, {cue.start} s: {cue.text}")
    return [*heads.detection(films), *heads.tracking(drafts), *sentences.score(drafts)]


def report(data: Path, splits: list[str]) -> None:
    tables = {f"The {len(FILMS[split])} {split} films": measure(data, split) for split in splits}
    if len(splits) > 1:
        tables["All films, pooled"] = pooled(tables.values())
    for title, tallies in tables.items():
        print(f"\n{title}")
        print_table(tally.result() for tally in tallies)
    if "test" in splits:
        print("\nShots and pedestrians, which have a test split alone")
        print_table([*shots.score(data / "shots"), *pedestrians.score(data / "tracks")])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder of video sets")
    parser.add_argument("--split", choices=list(FILMS), help="one split alone")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["KINESCRIBE_CACHE"] = scratch
        report(options.data, [options.split] if options.split else list(FILMS))


if __name__ == "__main__":
    main()
