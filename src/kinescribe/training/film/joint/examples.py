"""The joint model's training examples: a sentence, its clip, and the linker's tracks as the attention's targets."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from kinescribe.film.grounding.joint.decoding import mask_pair
from kinescribe.film.grounding.joint.inputs import MOST_PREVIOUS, Batch, ClipFeatures, batch_of, shown
from kinescribe.film.grounding.joint.network import END, UNKNOWN
from kinescribe.film.grounding.linker.link import LinkedFilm
from kinescribe.film.grounding.script.corpus import tokens_of

_LONGEST = 28
NO_WORD = -100


class Target(NamedTuple):
    place: int
    figures: list[int]
    previous: list[int]
    """Any of these figures and previous figures is right. In both, place 0 is the null one."""


class Example(NamedTuple):
    clip: ClipFeatures
    tokens: list[str]
    targets: list[Target]
    is_checked: bool | None = None
    """Of a corrected description's sentence, whether a person wrote, changed or confirmed it."""


class TrainingBatch(NamedTuple):
    clips: Batch
    words: Tensor
    allowed: Tensor
    wanted: Tensor
    """`allowed` and `wanted` are masks over every pair of tracks at every step."""


def examples_of(film: LinkedFilm, largest_previous: bool = False) -> Iterator[Example]:
    """A film's examples. A sentence with a mention that has no role is left out, or it would teach omissions.

    So is one that a model wrote about nobody, such as a title that it read.
    """
    links = film.linking.links
    for index, (sentence, clip) in enumerate(zip(film.script.sentences, film.clips, strict=True)):
        tokens = tokens_of(film.script, index)[:_LONGEST]
        if not tokens or any(reference.role is None for reference in sentence.references):
            continue
        is_checked = film.checked[index] if film.checked else None
        if is_checked is False and not sentence.roles:
            continue
        before = film.clips[index - 1].figures if index else []
        previous = (before if largest_previous else film.grounded(links, index - 1))[:MOST_PREVIOUS]
        targets, waiting = [], dict(links[index])
        for place, token in enumerate(tokens):
            if token.role is not None and (figures := waiting.pop(token.role, None)):
                places = [0]
                if token.text.endswith("Coref"):  # if the earlier mention wasn't linked, it could be any
                    people = {before[figure].person for figure in links[index - 1].get(token.role, [])}
                    places = [number for number, figure in enumerate(previous, 1) if figure.person in people]
                    places = places or list(range(len(previous) + 1))
                targets.append(Target(place, [figure + 1 for figure in figures], places))
        yield Example(shown(film.footage, clip, previous), [token.text for token in tokens], targets, is_checked)


def training_batch(examples: Sequence[Example], numbers: Mapping[str, int], supervised: bool) -> TrainingBatch:
    batch, length = batch_of([example.clip for example in examples]), 1 + max(len(one.tokens) for one in examples)
    words = torch.full((len(examples), length), NO_WORD)
    allowed = batch.real[:, :, :, None].repeat(1, 1, 1, length)
    wanted = torch.zeros_like(allowed)
    for row, example in enumerate(examples):
        words[row, : len(example.tokens) + 1] = torch.tensor(
            [*(numbers.get(one, UNKNOWN) for one in example.tokens), END]
        )
        for place, figures, previous in example.targets if supervised else ():
            wanted[row, torch.tensor(previous)[:, None], torch.tensor(figures), place] = True
            for figure in figures:
                mask_pair(allowed[row, :, :, place + 1 :], previous[0] if len(previous) == 1 else 0, figure)
    return TrainingBatch(batch, words, allowed, wanted & allowed)
