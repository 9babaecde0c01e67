"""The joint model's network: an LSTM that attends to pairs of a previous and a current track (eq. 1-6)."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import msgspec
import numpy as np
import torch
from torch import Tensor, nn

from kinescribe.film.grounding.joint.inputs import HEAD, IDENTITY, LAYOUT, LIKENESS, STATISTICS, Batch, ClipFeatures
from kinescribe.film.identity.looks import SUMMARY

FORMAT = 1
END, UNKNOWN, FIRST_PERSON, FIRST_WORD = 0, 1, 2, 8
"""Places in the vocabulary. END also starts a sentence."""

Part = Literal["attention", "supervision", "statistics", "body", "scene", "previous-grounding"]

_WORD, _ATTENTION, _CARRIED, _STATE = 64, 64, 64, 128
_FARTHEST = 3.0
"""Inputs are clipped at this many standard deviations, which limits the effect of an unusual film."""
_MOST_ALIKE = 0.5
"""A cap on likeness, since a track that runs on into the next clip is far more alike than two shots of a person."""


class Settings(msgspec.Struct, kw_only=True):
    format: int = FORMAT
    kind: Literal["film"]
    name: str
    tokens: list[str]
    without: list[Part]


class Pairs(NamedTuple):
    """The features of each pair of tracks, which stay the same while a sentence is written."""

    visual: Tensor
    carried: Tensor
    whole: Tensor


State = tuple[Tensor, Tensor]


class Standardise(nn.Module):
    mean: Tensor
    spread: Tensor

    def __init__(self, size: int) -> None:
        super().__init__()
        self.register_buffer("mean", torch.zeros(size))
        self.register_buffer("spread", torch.ones(size))

    def measure(self, rows: Tensor) -> None:
        if len(rows) > 1 and len(self.mean):
            rows = rows[:, : len(self.mean)]
            self.mean, self.spread = rows.mean(0), rows.std(0) + 1e-3

    def forward(self, rows: Tensor) -> Tensor:
        """Columns that the model was trained without are dropped."""
        return ((rows[..., : len(self.mean)] - self.mean) / self.spread).clamp(-_FARTHEST, _FARTHEST)


class JointNetwork(nn.Module):
    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self.attends = "attention" not in settings.without
        body, statistics, scene = (
            0 if part in settings.without else size
            for part, size in (("body", SUMMARY), ("statistics", STATISTICS), ("scene", SUMMARY))
        )
        self.standard = nn.ModuleDict(
            {
                "heads": Standardise(HEAD),
                "bodies": Standardise(body),
                "statistics": Standardise(statistics),
                "whole": Standardise(LAYOUT + scene),
            }
        )
        self.figure = nn.Linear(HEAD + body + statistics, _ATTENTION + _CARRIED)
        self.identity = nn.Linear(IDENTITY + LIKENESS, _ATTENTION + _CARRIED, bias=False)
        self.nobody = nn.Parameter(torch.zeros(_ATTENTION + _CARRIED))
        self.whole = nn.Linear(LAYOUT + scene, _CARRIED)
        self.words = nn.Embedding(len(settings.tokens), _WORD)
        self.first_state = nn.Parameter(torch.zeros(2, _STATE))
        self.lstm = nn.LSTMCell(_WORD + 2 * _CARRIED, _STATE)
        self.query = nn.Linear(_STATE, _ATTENTION)
        self.score = nn.Linear(_ATTENTION, 1)
        self.predict = nn.Linear(_STATE, len(settings.tokens))
        self.dropout = nn.Dropout(0.3)

    def measure(self, clips: Sequence[ClipFeatures]) -> None:
        for name, standard in self.standard.items():
            assert isinstance(standard, Standardise)
            standard.measure(torch.from_numpy(np.vstack([getattr(clip, name) for clip in clips])))

    def pairs(self, batch: Batch) -> Pairs:
        heads, previous = (self.standard["heads"](rows) for rows in (batch.heads, batch.previous))
        bodies, whole = self.standard["bodies"](batch.bodies), self.standard["whole"](batch.whole)
        parts = [self._downweighted(heads[..., :IDENTITY]), heads[..., IDENTITY:], self._downweighted(bodies)]
        own = self.figure(torch.cat([*parts, self.standard["statistics"](batch.statistics)], -1))
        products = previous[:, :, None, :IDENTITY] * heads[:, None, :, :IDENTITY]  # eq. 1
        products = products * (_MOST_ALIKE / products.mean(-1, keepdim=True).clamp(min=_MOST_ALIKE))
        identity = torch.cat([self._downweighted(products), batch.likeness], -1)
        identity[:, 0, :, :IDENTITY], identity[:, 0, :, IDENTITY:] = -1 / IDENTITY**0.5, 0
        both = own[:, None] + self.identity(identity)  # eq. 2 and 3
        both[:, 0, 0] = self.nobody
        whole = torch.cat([whole[:, :LAYOUT], self._downweighted(whole[:, LAYOUT:])], -1)
        return Pairs(both[..., :_ATTENTION].tanh(), both[..., _ATTENTION:], self.whole(whole))

    def start(self, count: int) -> State:
        hidden, cell = self.first_state[:, None].expand(-1, count, -1)
        return hidden, cell

    def attend(self, state: State, pairs: Pairs, allowed: Tensor) -> Tensor:
        """Eq. 4 and 5, as log probabilities. With no attention, all the figures count alike, and no previous one."""
        query = self.query(state[0]).tanh() * self.score.weight
        scores = (pairs.visual @ query[:, None, :, None])[..., 0]
        if not self.attends:
            scores = torch.zeros_like(scores)
            scores[:, 1:] = -1e9
        return scores.masked_fill(~allowed, -1e9).flatten(1).log_softmax(1).view_as(scores)

    def advance(self, state: State, pairs: Pairs, attention: Tensor, words: Tensor) -> State:
        """Eq. 6. Each pair's features are projected before they are summed, which is the same and quicker."""
        grounded = (attention.flatten(1)[:, None] @ pairs.carried.flatten(1, 2))[:, 0]
        whole = pairs.whole.expand(len(words), -1)  # in decoding, many sentences share one clip
        return self.lstm(torch.cat([self.dropout(self.words(words)), grounded, whole], 1), state)

    def next_words(self, hidden: Tensor) -> Tensor:
        return self.predict(self.dropout(hidden)).log_softmax(-1)

    def _downweighted(self, features: Tensor) -> Tensor:
        """Scale long feature vectors down, or they would outweigh the few numbers for size and likeness."""
        return self.dropout(features) / max(features.shape[-1], 1) ** 0.5
