"""Train one of the paper's variants (section 4), and keep the weights that write the best validation sentences."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import takewhile
from pathlib import Path

import torch
from rich.console import Console
from torch import Tensor

from kinescribe.english.ngrams import bleu
from kinescribe.motion.text.captioning.tokens import END, START
from kinescribe.storage.files import make_folder
from kinescribe.training.loop import Style, fit
from kinescribe.training.motion.datasets import Example
from kinescribe.training.motion.networks.decoder import sentence_loss
from kinescribe.training.motion.paper.config import Config
from kinescribe.training.motion.paper.data import LONGEST_SECONDS, Sample, TrainingData, padded_poses, samples_of
from kinescribe.training.motion.paper.export import model_file
from kinescribe.training.motion.paper.network import Captioner, best_tokens

_TAKES_AT_ONCE = 128
_SMALLEST_SPREAD = 0.01


@dataclass(frozen=True)
class Trained:
    model: bytes
    """The content of a model file."""
    bleu: float | None
    """BLEU-4 of greedy captions on the validation takes, in points, if there are any."""


@contextmanager
def _without_subnormals() -> Iterator[None]:
    """Flush tiny numbers to zero on this thread, since the Gaussian's tail would slow every product."""
    torch.set_flush_denormal(True)
    try:
        yield
    finally:
        torch.set_flush_denormal(False)


@_without_subnormals()
def train_captioner(
    examples: Sequence[Example], config: Config, name: str, checkpoints: Path, console: Console
) -> Trained:
    training = [example for example in examples if example.split == "train"]
    data = TrainingData(samples_of(training, config), config)
    validation = samples_of([example for example in examples if example.split == "validation"], config)
    validation.sort(key=lambda sample: len(sample.poses))
    if left_out := len(training) - len(data.samples):
        console.print(f"left out {left_out} takes that are over {LONGEST_SECONDS} s or have no usable sentence")
    console.print(f"{len(data.pairs)} sentences; {len(data.tokens)} tokens, and {data.rare_words} rarer words")

    torch.manual_seed(config.seed)
    some_poses = torch.cat([sample.poses for sample in data.samples[:: len(data.samples) // 5000 + 1]])
    network = Captioner(config, some_poses.shape[1], len(data.tokens))
    network.mean, network.spread = some_poses.mean(dim=0), some_poses.std(dim=0, correction=0) + _SMALLEST_SPREAD
    score = partial(_validation_bleu, network, data, validation) if validation else None
    style = Style(weight_decay=0, falling_rate=config.decay, batches_ahead=False, seed=config.seed, score=score)
    steps = config.batches or config.epochs * data.batches_an_epoch
    make_folder(checkpoints)
    checkpoint = checkpoints / f"{data.digest()}.pt"

    def loss_of(batch: Sequence[Tensor]) -> Tensor:
        poses, last, tokens = batch
        return sentence_loss(network(poses, last, tokens, config.teacher_forcing), tokens, tokens != START, config.beta)

    fit(network, data.batch, loss_of, steps, config.learning_rate, checkpoint, console, style)
    return Trained(model_file(network, data, name), score() if score else None)


@torch.no_grad()
def _validation_bleu(network: Captioner, data: TrainingData, samples: Sequence[Sample]) -> float:
    said = []
    for first in range(0, len(samples), _TAKES_AT_ONCE):
        poses, last = (rows.to(network.mean.device) for rows in padded_poses(samples[first : first + _TAKES_AT_ONCE]))
        blank = last.new_zeros(len(last), max(len(words) for one in samples for words in one.sentences) + 1)
        for numbers in best_tokens(network(poses, last, blank, teacher_forcing=0)).tolist():
            said.append([data.tokens[number] for number in takewhile(END.__ne__, numbers)])
    return 100 * bleu(said, [sample.sentences for sample in samples])[-1]
