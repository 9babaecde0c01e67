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
_FEWEST_COPIES, _MOST_COPIES = 3, 10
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

    examples = _with_corrections_repeated(examples)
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


def _with_corrections_repeated(examples: Sequence[Example]) -> list[Example]:
    """A few corrections would be lost among the sentences that were left alone, so they get as much weight as those."""
    checked, left = ([one for one in examples if one.is_checked is wanted] for wanted in (True, False))
    copies = min(max(round(len(left) / len(checked)), _FEWEST_COPIES), _MOST_COPIES) if checked and left else 1
    return [*examples, *checked * (copies - 1)]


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
    """Words of one sentence alone are left out, unless it is a correction or few others are left."""
    sentences = dict.fromkeys(tuple(one for one in example.tokens if one not in PERSON_TOKENS) for example in examples)
    counts = Counter(word for sentence in sentences for word in dict.fromkeys(sentence))
    typed = {word for example in examples if example.is_checked for word in example.tokens}
    ranked = enumerate(counts.most_common())
    common = [word for rank, (word, count) in ranked if count > 1 or rank < _FEWEST_WORDS or word in typed]
    return ["<end>", "<unknown>", *PERSON_TOKENS, *common][:MOST_TOKENS]
