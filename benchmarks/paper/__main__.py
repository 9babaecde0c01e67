"""Train the paper's variants with no timing labels, and print its Tables 2-4, 6, 7 and 9. A second run resumes.

Each take joins one to three real examples of twelve actions, with two generated sentences. Every variant trains with
the `quick` preset, untuned. Tight takes have so little between their actions that evenly spread words are timed nearly
as well as the models', so read "Table 9 with rests" for timing. Seeds change the weights and batches, whereas the
paper's Table 7 changes the split. In tables of one seed, differences under 3 points of BLEU-4 mean little.
"""

import argparse
import sys
from functools import partial
from itertools import repeat
from pathlib import Path

import loky

from benchmarks.paper.rests import with_rests
from benchmarks.paper.runs import RESTING, RUNS, carry_out
from benchmarks.paper.tables import ENCODERS, Tables
from kinescribe.plots import save_figure, threshold_figure
from kinescribe.scoring.meaning import Similarity
from kinescribe.training.motion.datasets import SPLITS
from kinescribe.training.motion.datasets.published import public
from kinescribe.training.motion.paper.config import read_config


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder of motion sets")
    parser.add_argument("--split", choices=["validation", "test"], default="test")
    parser.add_argument("--config", default="quick", help="the settings that the variants share")
    parser.add_argument("--work", type=Path, default=Path("build/paper"), help="for the models and Fig. 4")
    parser.add_argument("--jobs", type=int, default=loky.cpu_count())
    options = parser.parse_args()
    options.work.mkdir(parents=True, exist_ok=True)
    base, similarity = read_config(options.config), Similarity()
    splits = SPLITS[: SPLITS.index(options.split) + 1]
    recordings = public.recordings_in(options.data, splits)
    examples = {
        False: public.examples_of(recordings, splits, 0),
        True: public.examples_of(recordings, splits, 0, with_rests),
    }
    work = partial(carry_out, split=options.split, work=options.work)
    outcomes = {}
    with loky.ProcessPoolExecutor(options.jobs, env={"OMP_NUM_THREADS": "1"}) as pool:
        results = pool.map(work, RUNS, repeat(base), (examples[run.rests] for run in RUNS))
        for run, outcome in zip(RUNS, results, strict=True):
            outcomes[run] = outcome
            print(f"{len(outcomes)} of {len(RUNS)}: {run.name}", file=sys.stderr, flush=True)
    scored = {rests: [one for one in own if one.split == options.split] for rests, own in examples.items()}
    print(*Tables(outcomes, scored, similarity), sep="\n")
    curves = {label: [outcomes[run].timing.segmentation for run in RESTING[name]] for name, label in ENCODERS.items()}
    save_figure(threshold_figure(curves, common=False), options.work / "thresholds.png")


if __name__ == "__main__":
    main()
