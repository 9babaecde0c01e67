"""Grid search with Ray Tune, by BLEU-4 on the validation takes (Radouane et al. 2023, section 4)."""

import io
import logging
import os
import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from rich.console import Console

from kinescribe.errors import InputError, KinescribeError
from kinescribe.models.cluster import ray_cluster
from kinescribe.storage.files import make_folder, write_atomically, writing
from kinescribe.training.motion.datasets import Example
from kinescribe.training.motion.paper.config import Config
from kinescribe.training.motion.paper.recipe import train_captioner


@dataclass(frozen=True)
class Trial:
    config: Config
    bleu: float | None
    failure: str | None
    model: Path


@dataclass(frozen=True)
class Search:
    configs: Sequence[Config]
    name: str
    folder: Path
    """For each trial's checkpoint and model. Every node must see it at this path."""

    def model_of(self, number: int) -> Path:
        return self.folder / f"trial-{number + 1}.model"

    def trial(self, number: int, outcome: dict[str, Any], error: Exception | None = None) -> Trial:
        """`outcome` is what `_train` returned, and `error` what ended it otherwise."""
        crash = None if error is None else (str(error).strip() or repr(error)).splitlines()[-1][:200]
        return Trial(self.configs[number], outcome.get("bleu"), outcome.get("failure") or crash, self.model_of(number))


def run_search(
    search: Search, examples: Sequence[Example], address: str, jobs: int | None, report: Callable[[Trial], None]
) -> list[Trial]:
    """The trials, best first. Each resumes from its own checkpoint, so a second run repeats no work.

    `report` hears of each trial as it ends. Ray pickles it.
    """
    if not any(example.split == "validation" for example in examples):
        raise InputError("has no validation takes to compare the trials on; add takes, or a split column")
    make_folder(search.folder)
    os.environ.setdefault("RAY_AIR_NEW_OUTPUT", "0")  # the other output ignores `verbose`
    os.environ.setdefault("TUNE_DISABLE_SIGINT_HANDLER", "1")  # each trial has its own checkpoint
    with _scratch(search.folder / "ray") as storage, ray_cluster(address) as ray, writing(search.folder):
        from ray import tune

        for name in ("ray.tune", "ray.train"):  # each failure is reported here, in a line
            logging.getLogger(name).setLevel(logging.CRITICAL)

        class Reporter(tune.Callback):
            def on_trial_complete(self, iteration: int, trials: Any, trial: Any, **info: Any) -> None:
                report(search.trial(trial.config["number"], trial.last_result))

        resources = {"cpu": 1, "gpu": min(ray.cluster_resources().get("GPU", 0), 1)}
        results = tune.Tuner(
            tune.with_resources(tune.with_parameters(_train, search=search, examples=examples), resources),
            param_space={"number": tune.grid_search(list(range(len(search.configs))))},
            tune_config=tune.TuneConfig(max_concurrent_trials=jobs, reuse_actors=True),
            run_config=tune.RunConfig(storage_path=storage, verbose=0, callbacks=[Reporter()]),
        ).fit()
        ended = [results[at] for at in range(len(results))]
    numbered = sorted(ended, key=lambda one: one.config["number"] if one.config else -1)
    trials = [search.trial(one.config["number"], one.metrics or {}, one.error) for one in numbered if one.config]
    trials = [trial for trial in trials if trial.bleu is not None or trial.failure]
    if len(trials) < len(search.configs):
        raise KinescribeError(f"stopped after {len(trials)} of {len(search.configs)} trials; run it again to go on")
    return sorted(trials, key=lambda trial: (trial.bleu is None, -(trial.bleu or 0)))


@contextmanager
def _scratch(folder: Path) -> Iterator[str]:
    """A folder for Ray's records, removed afterwards. Its name is fixed, so the next run clears a killed one's."""
    try:
        yield str(folder)
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def _train(point: dict[str, int], search: Search, examples: Sequence[Example]) -> dict[str, object]:
    """Run one trial. A failure is returned, since Ray writes a raised one to disk, which may be full."""
    config, silent = search.configs[point["number"]], Console(file=io.StringIO())
    try:
        trained = train_captioner(examples, config, search.name, search.folder, silent)
        write_atomically(search.model_of(point["number"]), trained.model)
    except KinescribeError as error:
        return {"failure": str(error)}
    return {"bleu": trained.bleu}
