"""Print the film tables: for each split, and pooled over both. Tune with `--split validation` only."""

import argparse
import os
import tempfile
from pathlib import Path

import kinescribe
from benchmarks.common import print_table
from benchmarks.film import heads, pedestrians, shots
from benchmarks.film.dlib_faces import write_recogniser
from benchmarks.film.labels import FILMS
from benchmarks.film.tally import Tally, pooled
from kinescribe.film.identity.analysis import analyse
from kinescribe.film.identity.as_description import without_sentences
from kinescribe.film.identity.looks import LookEncoder
from kinescribe.film.media.frames import Film
from kinescribe.progress import silent


def measure(data: Path, split: str, faces: Path) -> list[Tally]:
    films = [data / "films" / name for name in FILMS[split]]
    with_faces = heads.tracking({path: kinescribe.track(path, faces=faces) for path in films})
    by_looks = heads.tracking(
        {path: without_sentences(analyse(Film(path), LookEncoder(None), silent), {}) for path in films}
    )
    return [
        *heads.detection(films),
        *with_faces,
        *(Tally(f"{one.what}, by looks alone", one.verdicts) for one in by_looks[2:]),
    ]


def report(data: Path, splits: list[str], faces: Path) -> None:
    tables = {f"The {len(FILMS[split])} {split} films": measure(data, split, faces) for split in splits}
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
    parser.add_argument("--faces", type=Path, help="an ONNX face recogniser; by default dlib's")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["KINESCRIBE_CACHE"] = scratch
        report(
            options.data,
            [options.split] if options.split else list(FILMS),
            options.faces or write_recogniser(Path(scratch, "dlib.onnx")),
        )


if __name__ == "__main__":
    main()
