"""The recipe of the bundled word vectors and gists.

The gist network learns four things at once from two variations of each move: its action, its family, the words of its
name, and which other variation is of the very same move. The last keeps what no name says. The gists of the moves
themselves are then stored with their words, as the examples that a search can learn from.
"""

import io
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from rich.console import Console
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, normalize

from kinescribe.english.names import words_in
from kinescribe.english.vectors import BUNDLED_WORDS
from kinescribe.motion.actions import ACTIONS, broader_than
from kinescribe.motion.kinematics.joints import Array
from kinescribe.motion.model.bundled import GIST
from kinescribe.motion.recognise.gist import in_bytes, pools
from kinescribe.storage.files import make_folder
from kinescribe.storage.outputs import write_output
from kinescribe.training.loop import Style, fit
from kinescribe.training.motion.examples.corpus import Corpus
from kinescribe.training.motion.labels.splits import split_of
from kinescribe.training.motion.recipe import TrainingData
from kinescribe.training.search.moves import Move, excerpts, game_moves
from kinescribe.training.search.words import word_table

STEPS = 1500
_HIDDEN, _WIDTH, _BATCH, _SHARPNESS = 160, 64, 96, 7.0
_VARIATIONS, _EXCERPTS, _STORED_EXCERPTS, _MOST_STEPS = 10, 24, 8, 24
_GAME_SHARE = 0.6
"""Of each batch. Game clips are few, but come from many more hands than the captures do."""

Batch = tuple[Tensor, Tensor]
"""Moves' steps, padded, and the weights that pool them."""


class GistNetwork(nn.Module):
    def __init__(self, steps: Array, classes: Sequence[int]) -> None:
        super().__init__()
        self.mean, self.spread = (torch.tensor(one, dtype=torch.float32) for one in (steps.mean(0), steps.std(0) + 0.1))
        self.each, self.whole = nn.Linear(steps.shape[1], _HIDDEN), nn.Linear(5 * _HIDDEN, 2 * _HIDDEN)
        self.out, self.drop = nn.Linear(2 * _HIDDEN, _WIDTH), nn.Dropout(0.4)
        self.centres = nn.ParameterList(torch.randn(count, _WIDTH) * 0.1 for count in classes)

    def forward(self, steps: Tensor, weights: Tensor) -> Tensor:
        kept = self.drop(torch.ones(len(steps), 1, steps.shape[2]))
        hidden = self.each((steps - self.mean) / self.spread * kept).relu() * (weights[:, 0, :, None] > 0)
        pooled = torch.cat([(weights @ hidden).flatten(1), hidden.amax(1)], 1)
        return normalize(self.out(self.drop(self.whole(pooled).relu())))

    def arrays(self) -> dict[str, Array]:
        each = self.each.weight / self.spread
        layers = {"each": (each, self.each.bias - each @ self.mean)}
        layers |= {name: (layer.weight, layer.bias) for name, layer in (("whole", self.whole), ("out", self.out))}
        return {name: torch.vstack([weight.T, bias]).detach().half().numpy() for name, (weight, bias) in layers.items()}


def _batch(moves: Sequence[Array]) -> Batch:
    steps = np.zeros((len(moves), _MOST_STEPS, moves[0].shape[1]), np.float32)
    weights = np.zeros((len(moves), 4, _MOST_STEPS), np.float32)
    for row, own in enumerate(moves):
        own = own[np.linspace(0, len(own) - 1, min(len(own), _MOST_STEPS)).round().astype(int)]
        steps[row, : len(own)], weights[row, :, : len(own)] = own, pools(len(own))
    return torch.from_numpy(steps), torch.from_numpy(weights)


def _targets(moves: Sequence[Move]) -> list[Tensor]:
    """Each move's actions, with some weight on broader ones; its families; and its words that a few moves share."""
    counts = Counter(word for move in moves for word in set(move.words))
    words, names = sorted(word for word, count in counts.items() if count > 4), list(ACTIONS)
    actions = [
        [(name in move.actions) + 0.3 * any(name in broader_than(one) for one in move.actions) for name in names]
        for move in moves
    ]
    said = [[(word in move.words) / counts[word] ** 0.5 for word in words] for move in moves]
    listed = sorted({action.family for action in ACTIONS.values()})
    families = [[float(any(ACTIONS[one].family == name for one in move.actions)) for name in listed] for move in moves]
    return [normalize(torch.tensor(one), 1) for one in (actions, families, said)]


def train_gists(games: Sequence[Move], others: Sequence[Move], steps: int, console: Console) -> GistNetwork:
    moves = [*games, *others]
    chances = np.repeat([_GAME_SHARE / len(games), (1 - _GAME_SHARE) / len(others)], [len(games), len(others)])
    random, count = np.random.default_rng(0), max(round(_VARIATIONS * steps / STEPS), 2)
    seen = [[move.varied(random).steps().astype(np.float16) for _ in range(count)] for move in moves]
    targets = _targets(moves)
    torch.manual_seed(0)
    network = GistNetwork(
        np.concatenate([own[0] for own in seen]).astype(np.float32), [one.shape[1] for one in targets]
    )

    def batch(step: int) -> tuple[Tensor, Batch]:
        own = np.random.default_rng(step)
        rows = own.choice(len(moves), min(_BATCH, len(moves)), replace=False, p=chances)
        pairs = [own.choice(count, 2, replace=False) for _ in rows]
        return torch.from_numpy(rows), _batch(
            [seen[row][pair[side]] for side in (0, 1) for row, pair in zip(rows, pairs, strict=True)]
        )

    def loss(drawn: tuple[Tensor, Batch]) -> Tensor:
        rows, gists = drawn[0].repeat(2), network(*drawn[1])
        one, other = gists.chunk(2)
        named = (
            cross_entropy(_SHARPNESS * gists @ normalize(own).T, wanted[rows])
            for own, wanted in zip(network.centres, targets, strict=True)
        )
        return sum(named, 0.25 * cross_entropy(_SHARPNESS * one @ other.T, torch.arange(len(one))))

    fit(network, batch, loss, steps, 3e-3, "gists", console, Style(batches_ahead=False, may_use_gpu=False))
    return network.eval()


def _with_examples(network: GistNetwork, stored: Sequence[Move]) -> dict[str, Array]:
    with torch.inference_mode():
        gists = in_bytes(network(*_batch([move.steps() for move in stored])).numpy())
    names = "\n".join("\t".join(sorted({*move.words, *(f"@{name}" for name in move.actions)})) for move in stored)
    return network.arrays() | {"examples": gists, "names": np.frombuffer(names.encode(), np.uint8)}


def train(data: TrainingData, folder: Path, steps: int, console: Console) -> None:
    make_folder(folder)
    own_words = [game.label for game in data.games] + [f"{one.name} {one.search}" for one in ACTIONS.values()]
    _save(folder / BUNDLED_WORDS.name, word_table(words_in(" ".join(own_words))))
    share, random = min(steps / STEPS, 1), np.random.default_rng(1)
    corpus = Corpus([one for one in data.recordings if split_of(one) != "test"], max(round(40 * share), 1))
    games, each = list(game_moves(data.games)), max(round(_EXCERPTS * share), 1)
    others = list(excerpts(corpus, each, random))
    stored = [move for place, move in enumerate(others) if place % each < _STORED_EXCERPTS]
    _save(folder / GIST.name, _with_examples(train_gists(games, others, steps, console), [*games, *stored]))


def _save(path: Path, arrays: dict[str, Array]) -> None:
    np.savez(content := io.BytesIO(), allow_pickle=False, **arrays)
    write_output(path, content.getvalue())
