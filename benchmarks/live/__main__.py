"""Print the figures for `live`. Tune with `--split validation` only."""

import argparse
import zlib
from collections.abc import Iterator
from pathlib import Path

from benchmarks import single_takes
from benchmarks.common import Result, print_table
from benchmarks.live import accuracy, cost
from benchmarks.live.replays import Replayed, replay_all
from kinescribe.motion.model.files import load_model
from kinescribe.training.motion.labels.sources import TRAINING_SETS, read_set
from kinescribe.training.motion.labels.splits import split_of

_ONE_BANDAI_TAKE_IN = 5


def scores(held_out: list[Replayed], unseen: list[Replayed]) -> Iterator[Result]:
    long = [take for take in held_out if take.recording.segments]
    single = [take for take in held_out if not take.recording.segments]
    yield accuracy.delay("Continuous takes", long)
    yield accuracy.delay("Single takes", single)
    yield from (accuracy.segments(long, trim) for trim in (False, True))
    yield accuracy.wrong_words("Continuous takes", long, accuracy.by_frame_labels)
    yield accuracy.wrong_words("Single takes", single, accuracy.by_frame_labels)
    yield accuracy.wrong_words("Unseen studios", unseen, accuracy.by_take_label)
    yield from accuracy.facts(single + unseen)
    yield accuracy.count_delay(long)


def words(data: Path, held_out_model: Path, shipped_model: Path | None, split: str) -> Iterator[Result]:
    def is_chosen(name: str, subject: str) -> bool:
        is_sampled = bool(subject) or zlib.crc32(name.encode()) % _ONE_BANDAI_TAKE_IN == 0
        return is_sampled and single_takes.is_tuning_take(name, subject) == (split == "validation")

    held_out, unseen = [], []
    for source in TRAINING_SETS:
        recordings = [take for take in read_set(data, source) if split_of(take) == split]
        held_out += replay_all(data / source, recordings, load_model(held_out_model))
    for source in single_takes.UNSEEN_STUDIOS:
        unseen += replay_all(data / source, list(read_set(data, source, is_chosen)), load_model(shipped_model))
    yield from scores(held_out, unseen)


def costs(data: Path, paced_minutes: float) -> Iterator[Result]:
    varied = cost.varied(data)
    yield cost.run("varied, at its real speed", varied, paced_minutes, is_paced=True)
    yield cost.run("varied", varied, 60, is_paced=False)
    yield cost.run("one unbroken action", cost.unbroken(), 60, is_paced=False)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder of motion sets")
    parser.add_argument("--held-out-model", type=Path, default=Path(__file__).parents[1] / "held-out.model")
    parser.add_argument("--model", type=Path, help="for the unseen studios; the bundled model by default")
    parser.add_argument("--split", choices=["validation", "test"], default="test")
    parser.add_argument("--only", choices=["words", "cost"])
    parser.add_argument("--paced-minutes", type=float, default=10, help="of the stream that is fed at its real speed")
    options = parser.parse_args()
    if options.only != "cost":
        print_table(words(options.data, options.held_out_model, options.model, options.split))
    if options.only != "words":
        print_table(costs(options.data, options.paced_minutes))


if __name__ == "__main__":
    main()
