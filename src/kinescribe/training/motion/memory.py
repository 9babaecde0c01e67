"""A replay memory: what a model keeps of its training motion, so that it can be taught without that motion.

For each class, the frame head's inputs fall into clusters. The memory holds their centres, and how inputs scatter
about a centre. No take can be played back from it.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import torch
from torch import Tensor

from kinescribe.training.motion.examples.batches import labelled_steps
from kinescribe.training.motion.examples.corpus import Corpus
from kinescribe.training.motion.examples.mixing import draw_take
from kinescribe.training.motion.networks.encoder import HEAD_TAPS, WIDTH, Encoder

MEMBER = "memory.bin"
_CENTRES, _CENTRES_PER_ADDITION, _DIRECTIONS = 1600, 96, 96
_SIZE = len(HEAD_TAPS) * WIDTH
_SPREAD = 1.3  # other performers stray further from a centre than those that it was found on
_SCALE = 16  # of a stored byte; the states are layer-normalised


@dataclass(frozen=True)
class Memory:
    centres: Tensor
    scatter: Tensor
    """The main directions away from a centre, each as long as its standard deviation."""

    @classmethod
    def empty(cls) -> "Memory":
        return cls(torch.zeros(0, _SIZE), torch.zeros(_DIRECTIONS, _SIZE))

    @classmethod
    def from_bytes(cls, stored: bytes) -> "Memory":
        values = torch.tensor(np.frombuffer(stored, np.int8).reshape(-1, _SIZE)) / _SCALE
        return cls(values[_DIRECTIONS:], values[:_DIRECTIONS] / _SCALE)

    def to_bytes(self) -> bytes:
        values = torch.cat([self.scatter * _SCALE, self.centres]) * _SCALE
        return values.round().clamp(-127, 127).to(torch.int8).numpy().tobytes()

    def recalled(self, count: int, near: Tensor) -> Tensor:
        """Inputs like those that were learnt from, and mostly those that could be taken for one of `near`."""
        ranks = torch.cdist(near, self.centres).argsort(dim=1).argsort(dim=1)
        chances = (1 / (ranks + 5)).sum(dim=0)
        centres = self.centres[chances.multinomial(count, replacement=True)]
        return centres + _SPREAD * torch.randn(count, len(self.scatter)) @ self.scatter

    def adding(self, classes: Sequence[Tensor]) -> "Memory":
        """The memory with the inputs of more classes. Its scatter is kept, if it has one."""
        added = _clustered([(inputs, _CENTRES_PER_ADDITION) for inputs in classes if len(inputs)])
        return Memory(torch.cat([self.centres, added.centres]), self.scatter if len(self.centres) else added.scatter)


def memory_of(encoder: Encoder, corpus: Corpus, batches: int) -> Memory:
    drawn = (labelled_steps(partial(draw_take, corpus), 1, number) for number in range(batches))
    inputs = torch.cat([encoder.head_inputs(features, takes) for features, takes, _ in drawn])
    with torch.no_grad():
        body, arms = encoder.frame_head(inputs).tensor_split([encoder.body_classes], dim=1)
    # A gesture where there is one, since the first of the arms' classes is none.
    classes = torch.where(arms.argmax(dim=1) > 0, encoder.body_classes + arms.argmax(dim=1), body.argmax(dim=1))
    present, counts = classes.unique(return_counts=True)
    shares = counts.sqrt() / counts.sqrt().sum()
    return _clustered(
        [(inputs[classes == one], int(share * _CENTRES)) for one, share in zip(present, shares, strict=True)]
    )


def _clustered(classes: Sequence[tuple[Tensor, int]]) -> Memory:
    """A memory from each class's inputs, and the most centres that the class may have."""
    if not classes:
        return Memory.empty()
    found = [_k_means(inputs, count) for inputs, count in classes]
    centres, offsets = (torch.cat(parts) for parts in zip(*found, strict=True))
    variances, directions = torch.linalg.eigh(offsets.T @ offsets / len(offsets))
    return Memory(centres, (directions * variances.clamp(min=0).sqrt()).T[-_DIRECTIONS:])


def _k_means(inputs: Tensor, count: int) -> tuple[Tensor, Tensor]:
    """The centres, and each input's offset from its own."""
    centres = inputs[torch.randperm(len(inputs))[: max(min(count, len(inputs) // 20), 1)]]
    for _ in range(8):
        nearest = torch.cdist(inputs, centres).argmin(dim=1)
        sizes = nearest.bincount(minlength=len(centres))[:, None]
        centres = torch.zeros_like(centres).index_add(0, nearest, inputs) / sizes.clamp(min=1)
    return centres[sizes[:, 0] > 0], inputs - centres[nearest]
