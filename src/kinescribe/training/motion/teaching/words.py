"""Give the decoder the new actions and their words. Only their rows train, so every old sentence stays as it was."""

from collections.abc import Sequence
from functools import partial

import numpy as np
import torch
from rich.console import Console
from torch import Tensor, nn
from torch.nn.utils import parametrize

from kinescribe.motion.actions import Action
from kinescribe.motion.kinematics.geometry import runs
from kinescribe.motion.model.networks import Settings
from kinescribe.motion.recognise.segments import Segment
from kinescribe.training.loop import Style, fit
from kinescribe.training.motion.captions import Caption, caption_batch, caption_loss, caption_of
from kinescribe.training.motion.examples.corpus import Corpus
from kinescribe.training.motion.labels.label_sets import ARMS
from kinescribe.training.motion.networks.decoder import Decoder
from kinescribe.training.motion.networks.encoder import Encoder
from kinescribe.training.motion.teaching.corpus import corpus_key, label_of
from kinescribe.training.motion.teaching.moves import Move

_CAPTIONS_PER_MOVE = 40
_NOUN = "ball"  # the word that a phrase's later words start from


class _Frozen(nn.Module):
    """A table whose rows keep their first values, but for the `free` ones."""

    first: Tensor
    free: Tensor

    def __init__(self, table: Tensor, free: range) -> None:
        super().__init__()
        self.register_buffer("first", table.detach().clone())
        self.register_buffer("free", torch.isin(torch.arange(len(table)), torch.tensor(free, dtype=torch.long)))

    def forward(self, table: Tensor) -> Tensor:
        return torch.where(self.free.reshape(-1, *[1] * (table.ndim - 1)), table, self.first)


def teach_words(
    base: Decoder,
    before: Settings,
    after: Settings,
    captions: list[Caption],
    steps: int,
    console: Console,
) -> Decoder:
    """A decoder for `after`, whose new actions and tokens follow those of `before`."""
    decoder = _enlarged(base, before, after).requires_grad_(False)
    actions, tokens = range(len(before.actions), len(after.actions)), range(len(before.tokens), len(after.tokens))
    tables: list[tuple[nn.Module, str, range]] = [(decoder.action, "weight", actions)]
    tables += [(decoder.word, "weight", tokens), (decoder.scores, "weight", tokens), (decoder.scores, "bias", tokens)]
    for layer, name, free in tables:
        parametrize.register_parametrization(layer, name, _Frozen(getattr(layer, name).requires_grad_(), free))
    batches = partial(caption_batch, captions, [action.name for action in after.actions], after.tokens)
    fit(decoder, batches, partial(caption_loss, decoder), steps, 0.06, "words", console, Style(batches_ahead=False))
    for layer, name, _ in tables:
        parametrize.remove_parametrizations(layer, name)
    return decoder


def _enlarged(base: Decoder, before: Settings, after: Settings) -> Decoder:
    """A larger decoder. Each new action and verb starts as a copy of an old one whose sentences are alike."""

    def shape(action: Action) -> tuple[bool, ...]:
        return action.travels, action.limb_is_object, bool(action.part), " " in action.phrase

    actions, words = list(range(len(before.actions))), {token: at for at, token in enumerate(before.tokens)}
    for action in after.actions[len(before.actions) :]:
        like = max(before.actions[::-1], key=lambda old: tuple(np.equal(shape(old), shape(action)).tolist()))
        actions.append(before.actions.index(like))
        words.setdefault(action.phrase.split()[0], words[like.phrase.split()[0]])
    tokens = [words.get(token, words.get(_NOUN, 0)) for token in after.tokens]
    weights = base.state_dict()
    weights["action.weight"] = weights["action.weight"][[*actions, len(before.actions)]]  # the last is no name at all
    for name in ("word.weight", "scores.weight", "scores.bias"):
        weights[name] = weights[name][tokens]
    decoder = Decoder(len(actions) + 1, len(tokens))
    decoder.load_state_dict(weights)
    return decoder


def move_captions(corpus: Corpus, encoder: Encoder, moves: Sequence[Move]) -> list[Caption]:
    random, captions = np.random.default_rng(2), []
    for number, move in enumerate(moves):
        for _ in range(_CAPTIONS_PER_MOVE * move.is_new):
            clip = corpus.excerpt(corpus_key(number, move), random)
            positions = clip.positions()
            states = encoder.states_of(positions)
            for start, stop in runs(clip.labels[:, move.track] == label_of(number)):
                if stop - start > 2:
                    segment = Segment(start, stop, move.action.name, arms_only=move.track == ARMS)
                    captions.append(caption_of(positions, states, segment, move.action, random))
    return captions
