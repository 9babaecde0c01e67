"""Training the joint model."""

from collections import Counter
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from rich.console import Console
from torch import Tensor

from kinescribe.film.joint.inputs import Batch
from kinescribe.film.joint.model import MOST_TOKENS, JointModel
from kinescribe.film.joint.network import END, JointNetwork, Part, Settings
from kinescribe.film.script.corpus import PERSON_TOKENS
from kinescribe.training.film.joint_examples import NO_WORD, Example, Lesson, lesson_of
from kinescribe.training.loop import Style, fit

_BATCH, _BANDS, _LEARNING_RATE = 64, 3, 4e-3
_EPOCHS, _FEWEST_STEPS = 10, 300
_FEWEST_WORDS = 50
_STYLE = Style(batches_ahead=False)


def train_joint(
    examples: Sequence[Example],
    name: str,
    without: Collection[Part],
    steps: int | None,
    checkpoint: Path,
    console: Console,
) -> JointModel:
    settings = Settings(kind="film", name=name, tokens=_vocabulary(examples), without=sorted(without))
    numbers = {token: number for number, token in enumerate(settings.tokens)}
    supervised = not {"attention", "supervision"} & set(without)
    torch.manual_seed(0)
    network = JointNetwork(settings)
    network.measure([example.clip for example in examples])

    # Sentences of about one length need less padding.
    by_length = np.argsort([len(example.tokens) for example in examples], kind="stable")
    bands = np.array_split(by_length, min(len(examples) // (4 * _BATCH) + 1, _BANDS))

    def lesson(step: int) -> Lesson:
        rng = np.random.default_rng(step)
        band = bands[rng.integers(len(bands))]
        chosen = rng.choice(band, min(_BATCH, len(band)), replace=False)
        return lesson_of([examples[index] for index in chosen], numbers, supervised)

    def loss(parts: list[Any]) -> Tensor:
        return torch.add(*losses(network, Lesson(Batch(*parts[0]), *parts[1:])))

    steps = steps or max(_EPOCHS * len(examples) // _BATCH, _FEWEST_STEPS)
    fit(network, lesson, loss, steps, _LEARNING_RATE, checkpoint, console, _STYLE)
    return JointModel(settings, network)


def losses(network: JointNetwork, lesson: Lesson) -> tuple[Tensor, Tensor]:
    """Of the words and of the attention, for a sentence. §5.1 weights them equally."""
    count = len(lesson.words)
    pairs, state = network.pairs(lesson.batch), network.start(count)
    said = torch.cat([lesson.words.new_full((count, 1), END), lesson.words[:, :-1].clamp(min=END)], 1)
    states, attentions = [], []
    for place in range(said.shape[1]):
        attentions.append(network.attend(state, pairs, lesson.allowed[..., place]))
        state = network.advance(state, pairs, attentions[-1].exp(), said[:, place])
        states.append(state[0])
    real, taught = lesson.words != NO_WORD, lesson.wanted.flatten(1, 2).any(1)
    words = network.next_words(torch.stack(states, 1)[real]).gather(1, lesson.words[real][:, None])
    wanted = torch.stack(attentions, -1).masked_fill(~lesson.wanted, -1e9).flatten(1, 2).logsumexp(1)[taught]
    return -words.sum() / count, -wanted.sum() / count


def _vocabulary(examples: Sequence[Example]) -> list[str]:
    """Words of one sentence alone are left out, unless few others are left."""
    sentences = dict.fromkeys(tuple(one for one in example.tokens if one not in PERSON_TOKENS) for example in examples)
    counts = Counter(word for sentence in sentences for word in dict.fromkeys(sentence))
    common = [word for rank, (word, count) in enumerate(counts.most_common()) if count > 1 or rank < _FEWEST_WORDS]
    return ["<end>", "<unknown>", *PERSON_TOKENS, *common][:MOST_TOKENS]
