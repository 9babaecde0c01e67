"""Training data as the network takes it: poses, token numbers and batches. It holds no times."""

import hashlib
import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from kinescribe.errors import InputError
from kinescribe.motion.kinematics.features import STEPS_PER_SECOND
from kinescribe.motion.kinematics.joints import FPS
from kinescribe.motion.model.poses import INPUTS
from kinescribe.motion.text.captioning.tokens import END, SPECIAL, START, UNKNOWN, tokenise
from kinescribe.training.motion.datasets import Example
from kinescribe.training.motion.paper.config import Config

LONGEST_SECONDS = 60
LONGEST_SENTENCE = 100
_LENGTH_JITTER = 0.1  # a batch holds takes and sentences of about one length, to waste little on padding


@dataclass(frozen=True)
class Sample:
    poses: Tensor
    sentences: list[list[str]]


def samples_of(examples: Sequence[Example], config: Config) -> list[Sample]:
    """The examples as samples, without the takes and sentences that are past the limits."""
    samples = []
    for example in examples:
        sentences = [words for words in map(tokenise, example.sentences) if 0 < len(words) <= LONGEST_SENTENCE]
        if sentences and len(example.body.positions) <= LONGEST_SECONDS * FPS:
            samples.append(Sample(torch.from_numpy(INPUTS[config.inputs](example.body.positions)), sentences))
    return samples


def padded_poses(samples: Sequence[Sample]) -> tuple[Tensor, Tensor]:
    """The poses, and each take's last step."""
    poses = [sample.poses for sample in samples]
    return pad_sequence(poses, batch_first=True), torch.tensor([len(own) - 1 for own in poses])


class TrainingData:
    """The training samples, their vocabulary, and batches that depend only on their number."""

    def __init__(self, samples: Sequence[Sample], config: Config) -> None:
        if not samples:
            raise InputError(f"has no training take of at most {LONGEST_SECONDS} s with a sentence; add or cut some")
        counts = Counter(word for sample in samples for words in sample.sentences for word in words)
        self.tokens = [*SPECIAL, *sorted(word for word, count in counts.items() if count >= config.min_count)]
        if len(self.tokens) == len(SPECIAL):
            raise InputError(f"has no word that comes {config.min_count} times; add sentences, or lower min_count")
        numbers = {token: number for number, token in enumerate(self.tokens)}
        self.samples, self.config, self.rare_words = samples, config, len(counts.keys() - numbers.keys())
        self.pairs = [
            (sample, torch.tensor([*(numbers.get(word, UNKNOWN) for word in words), END]))
            for sample in samples
            for words in sample.sentences
        ]
        self.batches_an_epoch = -(-len(self.pairs) // config.batch_size)
        self.longest_sentence = max(len(tokens) for _, tokens in self.pairs) - 1
        self.longest_take = max(int(np.quantile([len(one.poses) for one in samples], 0.98)), STEPS_PER_SECOND)
        self._plan = lru_cache(maxsize=1)(self._plan_epoch)

    def batch(self, number: int) -> tuple[Tensor, Tensor, Tensor]:
        """Poses, last steps, and tokens padded with the start token, which no sentence holds."""
        epoch, within = divmod(number, self.batches_an_epoch)
        samples, tokens = zip(*(self.pairs[index] for index in self._plan(epoch)[within]), strict=True)
        return *padded_poses(samples), pad_sequence(list(tokens), batch_first=True, padding_value=START)

    def digest(self) -> str:
        """A hash of the data and the config, so that a checkpoint is only ever resumed by its own run."""
        digest = hashlib.sha256(repr(self.config).encode())
        for sample in self.samples:
            digest.update(repr(sample.sentences).encode() + sample.poses.numpy().tobytes())
        return digest.hexdigest()[:12]

    def _plan_epoch(self, epoch: int) -> list[list[int]]:
        random = np.random.default_rng((self.config.seed, epoch))
        sizes = np.log([(len(tokens), len(sample.poses)) for sample, tokens in self.pairs])
        by_words, by_steps = (sizes + random.normal(0, _LENGTH_JITTER, sizes.shape)).T
        groups = np.array_split(np.argsort(by_words), math.isqrt(self.batches_an_epoch))
        order = np.concatenate([group[np.argsort(by_steps[group])] for group in groups])
        batches = np.array_split(order, self.batches_an_epoch)
        return [batches[index].tolist() for index in random.permutation(len(batches))]
