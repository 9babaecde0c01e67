"""The recipe of the bundled model.

1. A base network learns from the training performers' capture and from the procedural performer.
2. Four short runs go on from it with game animation: three without a third of the authors each, and one without some
   actions. What they say of the clips that they never saw calibrates confidence, and is what the benchmarks report.
3. A longer run with all the animation gives the model for the capture benchmarks.
4. That goes on with every performer, and ships.

Each set has its own rig, noise and actions, so a network would sooner learn the studio than the action. The `examples`
package prevents that by drawing evenly from the sets, and by varying every take's rig, tempo and noise. The decoder
learns only from generated sentences, whose word times come from the formula in `captions`.
"""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import torch
from msgspec.structs import replace
from rich.console import Console
from torch import Tensor

from kinescribe.models.precision import fast_precision
from kinescribe.motion.actions import ACTIONS, kinds_of
from kinescribe.motion.model.files import pack
from kinescribe.motion.model.networks import Model, Settings
from kinescribe.motion.model.poses import NEWEST_INPUTS
from kinescribe.storage.files import make_folder
from kinescribe.storage.outputs import write_output
from kinescribe.training.loop import fit
from kinescribe.training.motion.calibration import (
    CREDULOUS,
    Trial,
    calibrated_on,
    capture_trials,
    game_trials,
    unvalidated_actions,
)
from kinescribe.training.motion.captions import all_tokens, caption_batch, caption_loss, draw_captions
from kinescribe.training.motion.examples.batches import frame_batch
from kinescribe.training.motion.examples.corpus import Corpus
from kinescribe.training.motion.examples.mixing import draw_take
from kinescribe.training.motion.labels.games import GameClip, read_games
from kinescribe.training.motion.labels.label_sets import ARMS, BODY, TRACKS
from kinescribe.training.motion.labels.sources import TRAINING_SETS, Recording, read_set
from kinescribe.training.motion.labels.splits import LEFT_OUT_ACTIONS, NEVER_TRAINED, SPLITS, TRIAL_RUNS, split_of
from kinescribe.training.motion.memory import MEMBER, memory_of
from kinescribe.training.motion.networks.decoder import Decoder, export_decoder
from kinescribe.training.motion.networks.encoder import Encoder, export_encoder, frame_loss
from kinescribe.training.motion.prototypes import prototypes_of

STEPS = 22_500
HELD_OUT_MODEL = "held-out.model"
MEMORY_BATCHES, _PROTOTYPE_BATCHES = 120, 200
_BASE_RATE, _LATER_RATE = 3e-3, 1.2e-3


@dataclass(frozen=True)
class TrainingData:
    recordings: Sequence[Recording]
    games: Sequence[GameClip]


def read_recordings(data: Path, console: Console) -> list[Recording]:
    recordings = []
    for source in TRAINING_SETS:
        takes = list(read_set(data, source, lambda name, _: name not in NEVER_TRAINED))
        console.print(f"{source}: {len(takes)} takes")
        recordings += takes
    return recordings


def read_training_sets(data: Path, console: Console) -> TrainingData:
    recordings, games = read_recordings(data, console), list(read_games(data / "games"))
    console.print(f"games: {len(games)} clips")
    return TrainingData(recordings, games)


def new_settings(name: str, data: TrainingData) -> Settings:
    classes = {*TRACKS[BODY], *TRACKS[ARMS]}
    kinds = {broad: [kind for kind in kinds_of(broad) if kind in classes] for broad in ACTIONS}
    return Settings(
        name=name,
        actions=[action.stored() for action in ACTIONS.values()],
        body_classes=list(TRACKS[BODY]),
        arm_classes=list(TRACKS[ARMS]),
        tokens=all_tokens(),
        calibration=CREDULOUS,
        unvalidated=unvalidated_actions(data.recordings, data.games),
        inputs=NEWEST_INPUTS,
        listed=len(ACTIONS),
        kinds={broad: own for broad, own in kinds.items() if own != [broad]},
    )


@dataclass(frozen=True)
class _Trainer:
    steps: int
    checkpoints: Path
    console: Console

    def encoder(self, name: str, start: Encoder, corpus: Corpus, share: float, rate: float = _LATER_RATE) -> Encoder:
        encoder, steps = deepcopy(start), max(round(share * self.steps), 1)
        batches, loss = partial(frame_batch, partial(draw_take, corpus), steps), partial(encoder_loss, encoder)
        fit(encoder, batches, loss, steps, rate, self.checkpoints / f"encoder-{name}.pt", self.console)
        return encoder

    def decoder(self, name: str, encoder: Encoder, corpus: Corpus, tokens: list[str]) -> bytes:
        decoder, steps = Decoder(len(ACTIONS) + 1, len(tokens)), self.steps // 30 + 1
        sentences = partial(caption_batch, draw_captions(corpus, encoder, 12 * steps), list(ACTIONS), tokens)
        loss = partial(caption_loss, decoder)
        fit(decoder, sentences, loss, steps, 4e-3, self.checkpoints / f"decoder-{name}.pt", self.console)
        return export_decoder(decoder)

    def fitted(self, settings: Settings, name: str, encoder: Encoder, corpus: Corpus) -> Settings:
        """The settings of one encoder's model."""
        prototypes = prototypes_of(encoder, partial(draw_take, corpus), min(self.steps, _PROTOTYPE_BATCHES))
        return replace(settings, name=name, prototypes=prototypes)

    def write(self, path: Path, settings: Settings, encoder: Encoder, decoder: bytes, corpus: Corpus) -> None:
        memory = memory_of(encoder, corpus, min(self.steps, MEMORY_BATCHES))
        write_output(path, pack(settings, export_encoder(encoder), decoder, {MEMBER: memory.to_bytes()}))


def train(data: TrainingData, output: Path, checkpoints: Path, steps: int, console: Console) -> None:
    torch.set_num_threads(max(torch.get_num_threads() - 1, 1))  # one core makes the batches
    torch.manual_seed(0)
    make_folder(checkpoints)
    trainer, settings = _Trainer(steps, checkpoints, console), new_settings(output.stem, data)
    splits = {split: [take for take in data.recordings if split_of(take) == split] for split in SPLITS}
    corpus = Corpus(splits["train"], min(steps // 45 + 2, 600))
    base = trainer.encoder("base", _new_encoder(corpus), corpus.without(LEFT_OUT_ACTIONS), 1, _BASE_RATE)

    tried = {}
    for name, run in TRIAL_RUNS.items():
        seen = corpus.with_games(game for game in data.games if not run.tests_on(game)).without(run.actions)
        encoder = trainer.encoder(name, base, seen, 1 / 9)
        tried[name] = trainer.fitted(settings, f"{output.stem}-{name}", encoder, seen), export_encoder(encoder)
    corpus = corpus.with_games(data.games)
    encoder = trainer.encoder("held-out", base, corpus, 1 / 6)
    settings = trainer.fitted(settings, f"{output.stem}-held-out", encoder, corpus)
    decoder = trainer.decoder("held-out", encoder, corpus, settings.tokens)

    console.print("calibrating on the validation performers, and on what each trial run never saw")
    trials = {"capture": list(capture_trials(Model(settings, export_encoder(encoder), decoder), splits["validation"]))}
    for name, run in TRIAL_RUNS.items():
        trials[name] = list(game_trials(Model(*tried[name], decoder), filter(run.tests_on, data.games)))
    for name, (own, graph) in tried.items():  # the clips that a model is scored on don't calibrate it
        write_output(checkpoints / f"{name}.model", pack(calibrated_on(_all_but(trials, name), own), graph, decoder))
    settings = calibrated_on(_all_but(trials, None), settings)
    trainer.write(checkpoints / HELD_OUT_MODEL, settings, encoder, decoder, corpus)

    corpus = corpus.with_recordings([*splits["validation"], *splits["test"]])
    encoder = trainer.encoder("all", encoder, corpus, 1 / 6)
    decoder = trainer.decoder("all", encoder, corpus, settings.tokens)
    trainer.write(output, trainer.fitted(settings, output.stem, encoder, corpus), encoder, decoder, corpus)


def _new_encoder(corpus: Corpus) -> Encoder:
    encoder = Encoder()
    sample = torch.cat([frame_batch(partial(draw_take, corpus), 0, number)[0] for number in range(8)])
    encoder.mean, encoder.spread = sample.mean(dim=0), sample.std(dim=0) + 0.05
    return encoder


def _all_but(trials: dict[str, list[Trial]], left_out: str | None) -> list[Trial]:
    return [trial for name, own in trials.items() if name != left_out for trial in own]


def encoder_loss(encoder: Encoder, batch: Sequence[Tensor]) -> Tensor:
    inputs, takes, *permitted = batch
    with fast_precision():
        _, body, arms = encoder(inputs, takes)
    return frame_loss(body, permitted[BODY]) + frame_loss(arms, permitted[ARMS])
