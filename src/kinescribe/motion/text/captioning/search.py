"""Greedy and beam decoding with a sentence model."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from kinescribe.motion.kinematics.joints import Array
from kinescribe.motion.model.networks import SentenceModel
from kinescribe.motion.text.caption import Caption
from kinescribe.motion.text.captioning.tokens import END, START, UNKNOWN
from kinescribe.motion.text.captioning.unlisted import caption_phrases

Step = Callable[[Array, Array, Array], list[Array]]
"""Tokens, hidden states and positions to log-probabilities, hidden states, positions and attention weights."""


@dataclass(frozen=True)
class Hypothesis:
    tokens: tuple[int, ...] = ()
    log_probability: float = 0
    positions: tuple[float, ...] = ()
    attention: tuple[Array, ...] = ()


def beam_search(step: Step, hidden: Array, beam: int, longest: int) -> list[Hypothesis]:
    """The `beam` likeliest sentences found, best first, each of one to `longest` words and the end token.

    A finished sentence keeps its place in the beam, so a beam of one is greedy decoding.
    """
    growing, finished = [Hypothesis()], list[Hypothesis]()
    tokens, positions = np.array([START], np.int64), np.zeros(1, np.float32)
    while growing:
        scores, hidden, positions, attention = step(tokens, hidden, positions)
        totals = scores + np.array([one.log_probability for one in growing])[:, None]
        written = len(growing[0].tokens)
        totals[:, [START, UNKNOWN, *[END] * (written == 0)]] = -np.inf
        if written == longest:
            totals[:, END + 1 :] = -np.inf
        best = np.argsort(-totals, axis=None, kind="stable")[: beam - len(finished)]
        rows, tokens = np.unravel_index(best[np.isfinite(totals.flat[best])], totals.shape)
        extended = [
            Hypothesis(
                (*growing[row].tokens, int(token)),
                float(totals[row, token]),
                (*growing[row].positions, float(positions[row])),
                (*growing[row].attention, attention[row]),
            )
            for row, token in zip(rows, tokens, strict=True)
        ]
        finished += [one for one in extended if one.tokens[-1] == END]
        growing = [one for one in extended if one.tokens[-1] != END]
        rows, tokens = rows[tokens != END], tokens[tokens != END].astype(np.int64)
        hidden, positions = hidden[rows], positions[rows]
    return sorted(finished, key=lambda one: -one.log_probability)


def written_captions(positions: Array, model: SentenceModel, beam: int) -> list[Caption]:
    settings = model.settings
    states, keys, opening = model.encode(positions)

    def step(token: Array, hidden: Array, position: Array) -> list[Array]:
        inputs = {"states": states, "keys": keys, "token": token, "hidden": hidden, "position": position}
        return list(model.decoder.run(None, inputs))

    captions = []
    for found in beam_search(step, opening, beam, settings.longest_sentence):
        words, places = [settings.tokens[token] for token in found.tokens[:-1]], np.array(found.positions)
        reach = [-settings.half_window, 0 if settings.causal else settings.half_window]
        windows = np.ceil(places[:, None] + reach).clip(0, len(states)).astype(int)  # eq. 6
        attention = np.stack(found.attention)
        captions.append(Caption(words, found.log_probability, attention, places, windows, caption_phrases(words)))
    return captions
