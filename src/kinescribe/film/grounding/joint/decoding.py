"""Decoding with the joint model: first whom a sentence mentions, and then its words.

The likeliest single sentence nearly always mentions one person. So sentences are first drawn at random, the people
whom enough of them mention are kept, and the words are then searched for with those people fixed.
"""

from collections import Counter
from itertools import pairwise
from typing import NamedTuple

import torch
from torch import Tensor

from kinescribe.film.grounding.joint.inputs import ClipFeatures, batch_of
from kinescribe.film.grounding.joint.model import JointModel
from kinescribe.film.grounding.joint.network import END, FIRST_PERSON, FIRST_WORD, UNKNOWN, JointNetwork, Pairs, State

_DRAWS, _BEAMS, _LONGEST = 128, 3, 22
_ENOUGH = 0.35
"""The share of drawn sentences that must mention a person. The best threshold is about half the F1."""
_BEAM_MARGIN = 4.0
"""A beam is dropped once it is this many log odds behind the best finished sentence."""
_LOOSE = ("he", "she", "him")
"""Pronouns that a training script left without a role."""
_PEOPLE = slice(FIRST_PERSON, FIRST_WORD)


class Choice(NamedTuple):
    figure: int
    previous: int | None


@torch.inference_mode()
def choose(model: JointModel, clip: ClipFeatures) -> list[Choice]:
    """Choose the figures to mention, in the order in which a sentence would mention them."""
    if not len(clip.heads):
        return []
    drawn = _draw(model.network, clip)
    choices: list[tuple[float, Choice]] = []
    for figure, count in Counter(figure for _, _, figure in drawn).most_common():
        if count >= _ENOUGH * _DRAWS:
            own = [(place, previous) for place, previous, other in drawn if other == figure]
            taken = {choice.previous for _, choice in choices} - {None}
            votes = Counter(previous for _, previous in own if previous not in taken)
            choice = Choice(figure, max(votes, key=votes.__getitem__, default=None))
            choices.append((sum(place for place, _ in own) / count, choice))
    return [choice for _, choice in sorted(choices, key=lambda pair: pair[0])]


def _draw(network: JointNetwork, clip: ClipFeatures) -> list[tuple[int, int | None, int]]:
    """The place in its sentence, the previous figure and the figure, of every mention in every draw."""
    batch, generator = batch_of([clip]), torch.Generator().manual_seed(0)
    pairs, allowed = network.pairs(batch), batch.real.repeat(_DRAWS, 1, 1)
    state, words, drawn = network.start(_DRAWS), torch.full((_DRAWS,), END), []
    for place in range(_LONGEST):
        attention = network.attend(state, pairs, allowed)
        state = network.advance(state, pairs, attention.exp(), words)
        totals = network.next_words(state[0]).exp().cumsum(1)
        words = torch.searchsorted(totals, torch.rand(len(words), 1, generator=generator) * totals[:, -1:])[:, 0]
        left = allowed[:, 0, 1:].any(1)
        rows = ((words >= FIRST_PERSON) & (words < FIRST_WORD) & left).nonzero()[:, 0]
        if network.attends:
            picks = torch.multinomial(attention[rows, :, 1:].flatten(1).softmax(1), 1, generator=generator)[:, 0]
        else:  # the largest who is left
            picks = allowed[rows, 0, 1:].int().argmax(1)
        for row, pick in zip(rows.tolist(), picks.tolist(), strict=True):
            previous, figure = divmod(pick, len(clip.heads))
            drawn.append((place, previous - 1 if previous else None, figure))
            mask_pair(allowed[row], previous, figure + 1)
        going = (words != END) & left
        if not going.any():
            break
        state, words, allowed = (state[0][going], state[1][going]), words[going], allowed[going]
    return drawn


def mask_pair(allowed: Tensor, previous: int, figure: int) -> None:
    """Rule out a mentioned figure and its previous figure for the rest of the sentence. Place 0 is the null one."""
    allowed[:, figure] = False
    if previous:
        allowed[previous] = False


class _Beam(NamedTuple):
    score: float
    words: list[int]
    said: int
    state: State


@torch.inference_mode()
def write(model: JointModel, clip: ClipFeatures, choices: list[Choice]) -> tuple[list[str], float]:
    """The tokens of the best sentence that mentions `choices` in order, and its confidence."""
    network, tokens, batch = model.network, model.settings.tokens, batch_of([clip])
    pairs, masks, spots = network.pairs(batch), [batch.real[0]], []
    for choice in choices:
        spot = (0 if choice.previous is None else choice.previous + 1, choice.figure + 1)
        masks.append(masks[-1].clone())
        mask_pair(masks[-1], *spot)
        spots.append(spot)
    banned = [UNKNOWN, *range(FIRST_PERSON, FIRST_WORD), *(tokens.index(word) for word in _LOOSE if word in tokens)]
    beams, ended = [_Beam(0, [END], 0, network.start(1))], []
    for place in range(_LONGEST + len(choices)):
        before = torch.cat([beam.state[0] for beam in beams]), torch.cat([beam.state[1] for beam in beams])
        words = torch.tensor([beam.words[-1] for beam in beams])
        attention = network.attend(before, pairs, torch.stack([masks[beam.said] for beam in beams])).exp()
        hidden, cell = network.advance(before, pairs, attention, words)
        options = []
        for row, (beam, odds) in enumerate(zip(beams, network.next_words(hidden), strict=True)):
            state = hidden[row : row + 1], cell[row : row + 1]
            if beam.said < len(choices):
                token = _person_token(network, pairs, beam, spots[beam.said])
                score = beam.score + float(odds[_PEOPLE].logsumexp(0))
                options.append(_Beam(score, [*beam.words, token], beam.said + 1, state))
            elif place:
                ended.append(beam._replace(score=beam.score + float(odds[END])))
            if place < _LONGEST - 1:
                odds[[END, *banned, *_repeats(beam.words)]] = -torch.inf
                best = zip(*(column.tolist() for column in odds.topk(_BEAMS)), strict=True)
                options += [_Beam(beam.score + odd, [*beam.words, word], beam.said, state) for odd, word in best]
        beams = _best(options, max((beam.score for beam in ended), default=-torch.inf))
        if not beams:
            break
    beam = max(ended, key=lambda beam: beam.score / len(beam.words) ** 0.7)
    confidence = float(torch.tensor(beam.score / len(beam.words)).exp())
    return [tokens[word] for word in beam.words[1:]], confidence


def _person_token(network: JointNetwork, pairs: Pairs, beam: _Beam, spot: tuple[int, int]) -> int:
    """The token for the pair at `spot`. The null previous track gives a Name, and any other a Coref."""
    attention = torch.zeros(pairs.visual.shape[:3])
    attention[0][spot] = 1
    hidden, _ = network.advance(beam.state, pairs, attention, torch.tensor(beam.words[-1:]))
    odds = network.next_words(hidden)[0, _PEOPLE]
    if not network.attends:
        return FIRST_PERSON + int(odds.argmax())
    return FIRST_PERSON + 2 * int(odds.view(-1, 2).logsumexp(1).argmax()) + bool(spot[0])


def _repeats(words: list[int]) -> list[int]:
    """The words that would make a pair of words come twice."""
    return [after for word, after in pairwise(words) if word == words[-1]]


def _best(options: list[_Beam], best_ended: float) -> list[_Beam]:
    """Keep the best beams for each number of mentions made, so that some beam always makes them all."""
    kept: dict[int, list[_Beam]] = {}
    for beam in sorted(options, key=lambda beam: -beam.score):
        if beam.score > best_ended - _BEAM_MARGIN and len(kept.setdefault(beam.said, [])) < _BEAMS:
            kept[beam.said].append(beam)
    return [beam for own in kept.values() for beam in own]
