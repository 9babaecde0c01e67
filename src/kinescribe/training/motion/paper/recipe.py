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

from kinescribe.files import make_folder
from kinescribe.motion.captioning.tokens import END, START
from kinescribe.scoring.text import bleu
from kinescribe.training.loop import Style, fit
from kinescribe.training.motion.datasets import Example
from kinescribe.training.motion.decoder import sentence_loss
from kinescribe.training.motion.paper.config import Config
from kinescribe.training.motion.paper.export import model_file
from kinescribe.training.motion.paper.lessons import LONGEST_SECONDS, Course, Lesson, lessons_of, padded_poses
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
    """The Gaussian's far tail would slow every product. The setting is the whole thread's, so it is put back."""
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
    course = Course(lessons_of(training, config), config)
    validation = lessons_of([example for example in examples if example.split == "validation"], config)
    validation.sort(key=lambda lesson: len(lesson.poses))
    if left_out := len(training) - len(course.lessons):
        console.print(f"left out {left_out} takes that are over {LONGEST_SECONDS} s or have no usable sentence")
    console.print(f"{len(course.pairs)} sentences; {len(course.tokens)} tokens, and {course.rare_words} rarer words")

    torch.manual_seed(config.seed)
    sample = torch.cat([lesson.poses for lesson in course.lessons[:: len(course.lessons) // 5000 + 1]])
    network = Captioner(config, sample.shape[1], len(course.tokens))
    network.mean, network.spread = sample.mean(dim=0), sample.std(dim=0, correction=0) + _SMALLEST_SPREAD
    score = partial(_validation_bleu, network, course, validation) if validation else None
    style = Style(weight_decay=0, falling_rate=config.decay, batches_ahead=False, seed=config.seed, score=score)
    steps = config.batches or config.epochs * course.batches_an_epoch
    make_folder(checkpoints)
    checkpoint = checkpoints / f"{course.digest()}.pt"
    fit(network, course.batch, partial(_loss, network, config), steps, config.learning_rate, checkpoint, console, style)
    return Trained(model_file(network, course, name), score() if score else None)


def _loss(network: Captioner, config: Config, batch: Sequence[Tensor]) -> Tensor:
    poses, last, tokens = batch
    return sentence_loss(network(poses, last, tokens, config.teacher_forcing), tokens, tokens != START, config.beta)


@torch.no_grad()
def _validation_bleu(network: Captioner, course: Course, lessons: Sequence[Lesson]) -> float:
    said = []
    for first in range(0, len(lessons), _TAKES_AT_ONCE):
        poses, last = (rows.to(network.mean.device) for rows in padded_poses(lessons[first : first + _TAKES_AT_ONCE]))
        blank = last.new_zeros(len(last), max(len(words) for one in lessons for words in one.sentences) + 1)
        for numbers in best_tokens(network(poses, last, blank, teacher_forcing=0)).tolist():
            said.append([course.tokens[number] for number in takewhile(END.__ne__, numbers)])
    return 100 * bleu(said, [lesson.sentences for lesson in lessons])[-1]
