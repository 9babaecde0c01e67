"""The models that the tables compare, and the training and captioning of one."""

import io
from dataclasses import dataclass, fields, replace
from pathlib import Path

import numpy as np
import torch
from rich.console import Console

from kinescribe.motion.caption_take import caption_body
from kinescribe.motion.kinematics.features import STEPS_PER_SECOND
from kinescribe.motion.model.files import load_model
from kinescribe.motion.text.caption import Caption
from kinescribe.motion.text.captioning.phrases import phrases_of
from kinescribe.scoring.segmentation import Segmentation, score_segmentation
from kinescribe.storage.files import write_atomically
from kinescribe.training.motion.datasets import Example
from kinescribe.training.motion.paper.config import Config, changed
from kinescribe.training.motion.paper.recipe import train_captioner

SEEDS = (0, 1, 2)
BEAMS = (1, 2, 3, 4, 6)


@dataclass(frozen=True)
class Run:
    encoder: str = "mlp"
    attention: str = "local recurrent"
    inputs: str = "cartesian"
    half_window: int = 5
    mask: bool = True
    causal: bool = False
    softmax: str = "take"
    first_stride: float = 0.12
    seed: int = 0
    rests: bool = False
    """Which takes it learns from and is scored on."""

    @property
    def changes(self) -> dict:
        return {one.name: getattr(self, one.name) for one in fields(self) if getattr(self, one.name) != one.default}

    @property
    def name(self) -> str:
        parts = [self.encoder, *(f"{name}={value}" for name, value in self.changes.items() if name != "encoder")]
        return ",".join(parts).replace(" ", "-").lower()


RECURRENT = ("gru", "bigru")
TABLE_2 = [Run(encoder, "soft", inputs) for inputs in ("angles", "cartesian") for encoder in RECURRENT]
TABLE_3 = [
    Run(encoder, attention, mask=mask)
    for encoder in RECURRENT
    for mask in (True, False)
    for attention in ("local recurrent", "local")
]
TABLE_4 = [Run("deep mlp"), *(Run(half_window=reach, mask=mask) for reach in (5, 9) for mask in (True, False))]
TABLE_9 = {encoder: [Run(encoder, seed=seed) for seed in SEEDS] for encoder in ("mlp", "deep mlp", *RECURRENT)}
TABLE_7 = [*TABLE_9["mlp"], *TABLE_9["deep mlp"]]
CHANGES = {
    "As published": TABLE_9["mlp"],
    "No mask": [Run(mask=False, seed=seed) for seed in SEEDS],
    "Local attention": [Run(attention="local", seed=seed) for seed in SEEDS],
    "Softmax inside the window": [Run(softmax="window", seed=seed) for seed in SEEDS],
    "First stride 0.5": [Run(first_stride=0.5)],
    "First stride 0.5, GRU": [Run("gru", first_stride=0.5)],
    "Causal window": [Run(causal=True)],
    "The bundled model's features": [Run(inputs="features")],
}
"""One change at a time to the paper's best model."""
RESTING = {
    name: [replace(run, rests=True) for run in runs]
    for name, runs in {**TABLE_9, "MLP, no mask": CHANGES["No mask"], "MLP, local": CHANGES["Local attention"]}.items()
}
RUNS = list(
    dict.fromkeys(
        run
        for runs in (*TABLE_9.values(), *CHANGES.values(), TABLE_4, TABLE_3, TABLE_2, *RESTING.values())
        for run in runs
    )
)


@dataclass(frozen=True)
class Timing:
    segmentation: Segmentation
    lags: dict[str, list[float]]
    """For each take that is scored, the seconds from the middle of each action to its word's position."""

    @classmethod
    def of(cls, captions: list[Caption], examples: list[Example]) -> "Timing":
        takes = [(one.name, caption, one.segments) for one, caption in zip(examples, captions, strict=True)]
        return cls(score_segmentation(takes), {name: _lags(*take) for name, *take in takes})


@dataclass(frozen=True)
class Outcome:
    said: dict[int, list[list[str]]]
    """For each beam size, each scored take's captions."""
    timing: Timing
    even_timing: Timing
    """A control: the same words, spread evenly over the take with no regard to the motion."""


def carry_out(run: Run, base: Config, examples: list[Example], split: str, work: Path) -> Outcome:
    torch.set_num_threads(1)
    # The few human sentences would only add rare words, so they are for scoring alone.
    generated = [example for example in examples if not example.by_people]
    config = changed(base, {one.name: getattr(run, one.name) for one in fields(run) if one.name != "rests"})
    path = work / f"{run.name}.model"
    write_atomically(path, train_captioner(generated, config, run.name, work, Console(file=io.StringIO())).model)
    model, scored = load_model(path), [example for example in examples if example.split == split]
    beams = BEAMS if run in TABLE_4 else (1, 3) if run in TABLE_7 else (1,)
    captions = {beam: [caption_body(example.body, model, beam) for example in scored] for beam in beams}
    said = {beam: [[one.text for one in ranked] for ranked in takes] for beam, takes in captions.items()}
    greedy = [best for (best,) in captions[1]]
    return Outcome(said, Timing.of(greedy, scored), Timing.of([_evenly_spread(one, run) for one in greedy], scored))


def _evenly_spread(caption: Caption, run: Run) -> Caption:
    tokens, steps = caption.attention.shape
    positions = np.linspace(0, steps - 1, tokens)
    windows = np.ceil(positions[:, None] + [-run.half_window, run.half_window]).clip(0, steps).astype(int)
    return replace(caption, positions=positions, windows=windows)


def _lags(caption, segments) -> list[float]:
    phrases = phrases_of(caption.words, [segment.action for segment in segments])
    return [
        caption.positions[phrase.first] / STEPS_PER_SECOND - (segment.start + segment.end) / 2
        for phrase, segment in zip(phrases, segments, strict=False)
    ]
