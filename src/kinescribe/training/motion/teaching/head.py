"""Teach the frame head. All that was learnt before stays frozen, and a few new hidden units add to the scores."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import torch
from rich.console import Console
from torch import Tensor, nn
from torch.nn import functional

from kinescribe.motion.actions import OTHER
from kinescribe.motion.model import Settings
from kinescribe.training.loop import Style, fit
from kinescribe.training.motion.batches import frame_batch
from kinescribe.training.motion.corpus import Corpus
from kinescribe.training.motion.encoder import Encoder
from kinescribe.training.motion.label_sets import ARMS, BODY
from kinescribe.training.motion.memory import Memory
from kinescribe.training.motion.teaching.lesson import ALONGSIDE, Lesson
from kinescribe.training.motion.teaching.practice import FIRST_BIT, bit_of

_NEW_UNITS = 64
_ROWS_PER_BATCH = 512
_RECALLED_SHARE = 0.6  # rows from memory, for each row of practice
_DROPOUT, _MASKS = 0.1, 32
_RATE = 2e-3
_CERTAINTY = 0.97  # the rest of a lesson's target goes to `other`
_MOVE_WEIGHT = 0.35  # a lesson is drawn far more than any old action, and would win every close call
_NEVER = -30.0  # the score of a class that the base model doesn't have
_UNSEEN_SCORE = -4.0  # its score before teaching


@dataclass(frozen=True)
class Practice:
    """One row a network step."""

    inputs: Tensor
    """The frame head's."""
    labels: Tensor

    @classmethod
    def drawn(cls, encoder: Encoder, corpus: Corpus, batches: int) -> "Practice":
        drawn = (frame_batch(corpus, 2, number) for number in range(batches))
        parts = [(encoder.head_inputs(features, takes), labels) for features, labels, takes in drawn]
        return cls(*(torch.cat(rows) for rows in zip(*parts, strict=True)))

    def showing(self, number: int, lesson: Lesson) -> Tensor:
        return self.labels[:, lesson.track] == bit_of(number)


class _Addition(nn.Module):
    """The new units, with all the rows that they train on, so that a batch is only row numbers."""

    inputs: Tensor
    base_scores: Tensor
    targets: Tensor
    changing: Tensor
    mean: Tensor
    spread: Tensor

    def __init__(self, inputs: Tensor, base_scores: Tensor, targets: Tensor, changing: Tensor, body: int) -> None:
        super().__init__()
        tensors = {"inputs": inputs, "base_scores": base_scores, "targets": targets, "changing": changing}
        tensors |= {"mean": inputs.mean(dim=0), "spread": inputs.std(dim=0) + 0.01}
        for name, tensor in tensors.items():
            self.register_buffer(name, tensor, persistent=False)
        self.body_classes = body
        self.hidden, self.scores = nn.Linear(inputs.shape[1], _NEW_UNITS), nn.Linear(_NEW_UNITS, len(changing))
        nn.init.zeros_(self.scores.weight)
        nn.init.zeros_(self.scores.bias)

    def forward(self, rows: Tensor) -> Tensor:
        """The loss on those rows."""
        inputs = (self.inputs[rows] - self.mean) / self.spread
        # A few masks, each for many rows: drawing one for every row would take longer than the step itself.
        masks = functional.dropout(inputs.new_ones(_MASKS, inputs.shape[1]), _DROPOUT)
        inputs = (inputs.unflatten(0, (-1, _MASKS)) * masks).flatten(0, 1)
        scores = self.base_scores[rows].index_add(1, self.changing, self.scores(functional.gelu(self.hidden(inputs))))
        tracks = [track.log_softmax(dim=1) for track in scores.tensor_split([self.body_classes], dim=1)]
        return -(self.targets[rows] * torch.cat(tracks, dim=1)).sum(dim=1).mean()


def teach_head(
    base: Encoder,
    settings: Settings,
    lessons: Sequence[Lesson],
    practice: Practice,
    memory: Memory,
    steps: int,
    console: Console,
) -> Encoder:
    """An encoder for `settings`, whose new classes come after the old ones on each track."""
    tracks = (settings.body_classes, settings.arm_classes)
    columns = {
        (track, name): track * len(tracks[BODY]) + at for track in (BODY, ARMS) for at, name in enumerate(tracks[track])
    }
    new = [columns[lesson.track, lesson.action.name] for lesson in lessons if lesson.is_new]
    old = [column for column in columns.values() if column not in new]
    needed = [lesson for lesson in lessons if lesson.is_needed]
    replacing = [lesson for lesson in needed if lesson.is_new or lesson.mistaken]
    changing = {columns[lesson.track, lesson.action.name] for lesson in needed}
    changing |= {columns[1 - lesson.track, ALONGSIDE[1 - lesson.track][0]] for lesson in replacing}
    changing |= {columns[1 - lesson.track, name] for lesson in needed for name in lesson.mistaken}

    inputs = practice.inputs
    if len(memory.centres):
        shown = torch.cat([practice.showing(number, lesson).nonzero()[:, 0] for number, lesson in enumerate(lessons)])
        near = inputs[shown[:: len(shown) // 500 + 1]]
        inputs = torch.cat([inputs, memory.recalled(int(_RECALLED_SHARE * len(inputs)), near)])
    scores = torch.full((len(inputs), len(columns)), _NEVER)
    with torch.no_grad():
        scores[:, old] = base.frame_head(inputs)
    targets = [track.softmax(dim=1) for track in scores.tensor_split([len(tracks[BODY])], dim=1)]
    _set_targets([track[: len(practice.labels)] for track in targets], tracks, lessons, practice)
    scores[:, new] = _UNSEEN_SCORE

    addition = _Addition(inputs, scores, torch.cat(targets, dim=1), torch.tensor(sorted(changing)), len(tracks[BODY]))
    fit(addition, partial(_rows, len(inputs)), addition, steps, _RATE, "moves", console, Style(batches_ahead=False))
    return _widened(base, addition, old, [len(names) for names in tracks])


def _set_targets(
    targets: list[Tensor], tracks: Sequence[list[str]], lessons: Sequence[Lesson], practice: Practice
) -> None:
    """Change the base model's answers where a lesson is shown. Everywhere else they are the target."""
    for number, lesson in enumerate(lessons):
        other, shown = 1 - lesson.track, practice.showing(number, lesson)
        if lesson.is_new or lesson.mistaken:
            # A curtsy's arms are not a gesture of their own.
            possible = ALONGSIDE[other] if lesson.is_new else [*set(tracks[other]) - lesson.mistaken]
            allowed = targets[other][shown] * torch.from_numpy(np.isin(tracks[other], possible))
            allowed[:, tracks[other].index(ALONGSIDE[other][0])] += 1 - allowed.sum(dim=1)
            targets[other][shown] = allowed
    for track in (BODY, ARMS):
        targets[track][practice.labels[:, track] >> FIRST_BIT > 0] = 0  # a frame that may be either teaches nothing
    for number, lesson in enumerate(lessons):
        names, shown = tracks[lesson.track], practice.showing(number, lesson)
        wanted = torch.zeros(len(names))
        wanted[names.index(OTHER)] = 1 - _CERTAINTY
        wanted[names.index(lesson.action.name)] += _CERTAINTY
        targets[lesson.track][shown] = wanted * _MOVE_WEIGHT


def _rows(count: int, number: int) -> Tensor:
    return torch.from_numpy(np.random.default_rng(number).integers(count, size=_ROWS_PER_BATCH))


def _widened(base: Encoder, addition: _Addition, old: list[int], classes: list[int]) -> Encoder:
    """One frame head of the usual shape that gives the sum, so the result runs, and is taught, like any model."""
    weights = base.state_dict()
    reading = addition.hidden.weight.detach() / addition.spread
    for name, added in (("weight", reading), ("bias", addition.hidden.bias.detach() - reading @ addition.mean)):
        weights[f"frame_head.0.{name}"] = torch.cat([weights[f"frame_head.0.{name}"], added])
    width = len(weights["frame_head.0.bias"])
    matrix, bias = torch.zeros(sum(classes), width), torch.full((sum(classes),), _UNSEEN_SCORE)
    matrix[old, :-_NEW_UNITS], bias[old] = weights["frame_head.2.weight"], weights["frame_head.2.bias"]
    matrix[addition.changing, -_NEW_UNITS:] = addition.scores.weight.detach()
    bias[addition.changing] += addition.scores.bias.detach()
    encoder = Encoder(classes, width)
    encoder.load_state_dict(weights | {"frame_head.2.weight": matrix, "frame_head.2.bias": bias})
    return encoder.eval()
