"""Print the accuracy table. Tune with `--split validation` only."""

import argparse
from pathlib import Path

from benchmarks import confidence, continuous, invariance, measures, partial, single_takes
from benchmarks.common import Described, Result, print_table
from kinescribe.motion.describe import describe_body
from kinescribe.motion.model.files import load_model
from kinescribe.training.motion.labels.sources import TRAINING_SETS, read_set
from kinescribe.training.motion.labels.splits import split_of


def measure(data: Path, held_out_model: Path, shipped_model: Path | None, split: str) -> list[Result]:
    model, shipped = load_model(held_out_model), load_model(shipped_model)
    recordings = [take for source in TRAINING_SETS for take in read_set(data, source) if split_of(take) == split]
    held_out = [Described(take, describe_body(take.body, model)) for take in recordings]

    def in_split(name: str, subject: str) -> bool:
        return single_takes.is_tuning_take(name, subject) == (split == "validation")

    unseen = [
        Described(take, describe_body(take.body, shipped))
        for source in single_takes.UNSEEN_STUDIOS
        for take in read_set(data, source, in_split)
    ]
    return [
        *single_takes.held_out(held_out, model.settings.unvalidated),
        *single_takes.unseen_studios(unseen),
        *continuous.score(held_out),
        *confidence.score(held_out),
        *measures.sides(held_out + unseen),
        *measures.counts(held_out, model),
        *invariance.score(held_out, model),
        *partial.score(held_out, model),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder of motion sets")
    parser.add_argument("--held-out-model", type=Path, default=Path(__file__).with_name("held-out.model"))
    parser.add_argument("--model", type=Path, help="for the unseen studios; the bundled model by default")
    parser.add_argument("--split", choices=["validation", "test"], default="test")
    options = parser.parse_args()
    print_table(measure(options.data, options.held_out_model, options.model, options.split))


if __name__ == "__main__":
    main()
