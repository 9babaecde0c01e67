"""Training the joint model."""

from collections import Counter
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from rich.console import Console
from torch import Tensor

from kinescribe.film.grounding.joint.inputs import Batch
from kinescribe.film.grounding.joint.model import MOST_TOKENS, JointModel
from kinescribe.film.grounding.joint.network import END, JointNetwork, Part, Settings
from kinescribe.film.grounding.script.corpus import PERSON_TOKENS
from kinescribe.training.film.joint.examples import NO_WORD, Example, TrainingBatch, training_batch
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

    def batch(step: int) -> TrainingBatch:
        rng = np.random.default_rng(step)
        band = bands[rng.integers(len(bands))]
        chosen = rng.choice(band, min(_BATCH, len(band)), replace=False)
        return training_batch([examples[index] for index in chosen], numbers, supervised)

    def loss(parts: list[Any]) -> Tensor:
        return torch.add(*losses(network, TrainingBatch(Batch(*parts[0]), *parts[1:])))

    steps = steps or max(_EPOCHS * len(examples) // _BATCH, _FEWEST_STEPS)
    fit(network, batch, loss, steps, _LEARNING_RATE, checkpoint, console, _STYLE)
    return JointModel(settings, network)


def _with_corrections_repeated(examples: Sequence[Example]) -> list[Example]:
    """Repeat the corrected sentences until they weigh about as much as those that were left alone."""
    checked, left = ([one for one in examples if one.is_checked is wanted] for wanted in (True, False))
    copies = min(max(round(len(left) / len(checked)), _FEWEST_COPIES), _MOST_COPIES) if checked and left else 1
    return [*examples, *checked * (copies - 1)]


def losses(network: JointNetwork, batch: TrainingBatch) -> tuple[Tensor, Tensor]:
    """The mean loss per sentence on the words, and on the attention. §5.1 weights them equally."""
    count = len(batch.words)
    pairs, state = network.pairs(batch.clips), network.start(count)
    said = torch.cat([batch.words.new_full((count, 1), END), batch.words[:, :-1].clamp(min=END)], 1)
    states, attentions = [], []
    for place in range(said.shape[1]):
        attentions.append(network.attend(state, pairs, batch.allowed[..., place]))
        state = network.advance(state, pairs, attentions[-1].exp(), said[:, place])
        states.append(state[0])
    real, taught = batch.words != NO_WORD, batch.wanted.flatten(1, 2).any(1)
    words = network.next_words(torch.stack(states, 1)[real]).gather(1, batch.words[real][:, None])
    wanted = torch.stack(attentions, -1).masked_fill(~batch.wanted, -1e9).flatten(1, 2).logsumexp(1)[taught]
    return -words.sum() / count, -wanted.sum() / count


def _vocabulary(examples: Sequence[Example]) -> list[str]:
    """The tokens to learn. A word of only one sentence is left out, unless a person typed it or there are few words."""
    sentences = dict.fromkeys(tuple(one for one in example.tokens if one not in PERSON_TOKENS) for example in examples)
    counts = Counter(word for sentence in sentences for word in dict.fromkeys(sentence))
    typed = {word for example in examples if example.is_checked for word in example.tokens}
    ranked = enumerate(counts.most_common())
    common = [word for rank, (word, count) in ranked if count > 1 or rank < _FEWEST_WORDS or word in typed]
    return ["<end>", "<unknown>", *PERSON_TOKENS, *common][:MOST_TOKENS]
