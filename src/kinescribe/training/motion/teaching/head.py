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
from kinescribe.motion.kinematics.joints import Array
from kinescribe.motion.model.networks import Settings
from kinescribe.training.loop import Style, fit
from kinescribe.training.motion.examples.batches import labelled_steps
from kinescribe.training.motion.examples.corpus import Corpus
from kinescribe.training.motion.examples.mixing import draw_take
from kinescribe.training.motion.labels.label_sets import ANYTHING, ARMS, BODY
from kinescribe.training.motion.memory import Memory
from kinescribe.training.motion.networks.encoder import Encoder
from kinescribe.training.motion.teaching.corpus import label_of
from kinescribe.training.motion.teaching.moves import ALONGSIDE, Move

_NEW_UNITS = 64
_ROWS_PER_BATCH = 512
_RECALLED_SHARE = 0.6  # rows from memory, for each drawn row
_DROPOUT, _MASKS = 0.1, 32
_RATE = 2e-3
_CERTAINTY = 0.97  # the rest of a move's target goes to `other`
_MOVE_WEIGHT = 0.35  # a move is drawn far more than any old action, and would win every close call
_NEVER = -30.0  # the score of a class that the base model doesn't have
_UNSEEN_SCORE = -4.0  # its score before teaching


@dataclass(frozen=True)
class TrainingSteps:
    """Labelled inputs for the frame head, with a row for each network step."""

    inputs: Tensor
    labels: Array

    @classmethod
    def drawn(cls, encoder: Encoder, corpus: Corpus, batches: int) -> "TrainingSteps":
        drawn = (labelled_steps(partial(draw_take, corpus), 2, number, encoder.inputs) for number in range(batches))
        parts = [(encoder.head_inputs(features, takes), labels) for features, takes, labels in drawn]
        return cls(torch.cat([inputs for inputs, _ in parts]), np.concatenate([labels for _, labels in parts]))

    def steps_of(self, number: int, move: Move) -> Tensor:
        return torch.from_numpy(self.labels[:, move.track] == label_of(number))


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
    moves: Sequence[Move],
    drawn_steps: TrainingSteps,
    memory: Memory,
    steps: int,
    console: Console,
) -> Encoder:
    """Train an encoder for `settings`, whose new classes come after the old ones on each track."""
    tracks = (settings.body_classes, settings.arm_classes)
    columns = {
        (track, name): track * len(tracks[BODY]) + at for track in (BODY, ARMS) for at, name in enumerate(tracks[track])
    }
    new = [columns[move.track, move.action.name] for move in moves if move.is_new]
    old = [column for column in columns.values() if column not in new]
    needed = [move for move in moves if move.is_needed]
    replacing = [move for move in needed if move.is_new or move.mistaken]
    changing = {columns[move.track, move.action.name] for move in needed}
    changing |= {columns[1 - move.track, ALONGSIDE[1 - move.track][0]] for move in replacing}
    changing |= {columns[1 - move.track, name] for move in needed for name in move.mistaken}

    inputs = drawn_steps.inputs
    if len(memory.centres):
        shown = torch.cat([drawn_steps.steps_of(number, move).nonzero()[:, 0] for number, move in enumerate(moves)])
        near = inputs[shown[:: len(shown) // 500 + 1]]
        inputs = torch.cat([inputs, memory.recalled(int(_RECALLED_SHARE * len(inputs)), near)])
    scores = torch.full((len(inputs), len(columns)), _NEVER)
    with torch.no_grad():
        scores[:, old] = base.frame_head(inputs)
    targets = [track.softmax(dim=1) for track in scores.tensor_split([len(tracks[BODY])], dim=1)]
    _set_targets([track[: len(drawn_steps.labels)] for track in targets], tracks, moves, drawn_steps)
    scores[:, new] = _UNSEEN_SCORE

    addition = _Addition(inputs, scores, torch.cat(targets, dim=1), torch.tensor(sorted(changing)), len(tracks[BODY]))
    fit(addition, partial(_rows, len(inputs)), addition, steps, _RATE, "moves", console, Style(batches_ahead=False))
    return _widened(base, addition, old, [len(names) for names in tracks])


def _set_targets(
    targets: list[Tensor], tracks: Sequence[list[str]], moves: Sequence[Move], drawn_steps: TrainingSteps
) -> None:
    """Change the base model's answers where a move is shown. Everywhere else they are the target."""
    for number, move in enumerate(moves):
        other, shown = 1 - move.track, drawn_steps.steps_of(number, move)
        if move.is_new or move.mistaken:
            # A curtsy's arms are not a gesture of their own.
            possible = ALONGSIDE[other] if move.is_new else [*set(tracks[other]) - move.mistaken]
            allowed = targets[other][shown] * torch.from_numpy(np.isin(tracks[other], possible))
            allowed[:, tracks[other].index(ALONGSIDE[other][0])] += 1 - allowed.sum(dim=1)
            targets[other][shown] = allowed
    for track in (BODY, ARMS):
        may_be_taught = ~(drawn_steps.labels[:, track] <= ANYTHING[track])
        targets[track][torch.from_numpy(may_be_taught)] = 0  # a frame that may be either teaches nothing
    for number, move in enumerate(moves):
        names, shown = tracks[move.track], drawn_steps.steps_of(number, move)
        wanted = torch.zeros(len(names))
        wanted[names.index(OTHER)] = 1 - _CERTAINTY
        wanted[names.index(move.action.name)] += _CERTAINTY
        targets[move.track][shown] = wanted * _MOVE_WEIGHT


def _rows(count: int, number: int) -> Tensor:
    return torch.from_numpy(np.random.default_rng(number).integers(count, size=_ROWS_PER_BATCH))


def _widened(base: Encoder, addition: _Addition, old: list[int], classes: list[int]) -> Encoder:
    """Merge the new units into one frame head of the usual shape, which runs and is taught like any other."""
    weights = base.state_dict()
    reading = addition.hidden.weight.detach() / addition.spread
    for name, added in (("weight", reading), ("bias", addition.hidden.bias.detach() - reading @ addition.mean)):
        weights[f"frame_head.0.{name}"] = torch.cat([weights[f"frame_head.0.{name}"], added])
    width = len(weights["frame_head.0.bias"])
    matrix, bias = torch.zeros(sum(classes), width), torch.full((sum(classes),), _UNSEEN_SCORE)
    matrix[old, :-_NEW_UNITS], bias[old] = weights["frame_head.2.weight"], weights["frame_head.2.bias"]
    matrix[addition.changing, -_NEW_UNITS:] = addition.scores.weight.detach()
    bias[addition.changing] += addition.scores.bias.detach()
    encoder = Encoder(classes, width, base.inputs)
    encoder.load_state_dict(weights | {"frame_head.2.weight": matrix, "frame_head.2.bias": bias})
    return encoder.eval()
