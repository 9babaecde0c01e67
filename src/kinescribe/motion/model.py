"""A trained model: its settings, its encoder and its decoder.

A `Model` has a frame head, like the bundled one. A `SentenceModel` is the paper's, learnt from sentences alone.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import msgspec
import numpy as np

from kinescribe.motion.actions import Action
from kinescribe.motion.features import STRIDE, features, mirrored
from kinescribe.motion.joints import Array
from kinescribe.motion.poses import INPUTS, Inputs
from kinescribe.motion.runtime import run_in_blocks, session

FORMAT, SENTENCE_FORMAT = 1, 2
_STEPS_AT_ONCE, _CONTEXT_STEPS = 1000, 32  # the encoder sees 26 steps back and 19 ahead


class Settings(msgspec.Struct, kw_only=True):
    format: int = FORMAT
    name: str
    actions: list[Action]
    body_classes: list[str]
    arm_classes: list[str]
    tokens: list[str]
    calibration: list[float]
    """Logistic weights on a segment's evidence."""
    unvalidated: list[str]
    """Actions with too few performers to test on."""


class SentenceSettings(msgspec.Struct, kw_only=True):
    format: int = SENTENCE_FORMAT
    name: str
    inputs: Inputs
    tokens: list[str]
    half_window: float
    causal: bool
    longest_take: int
    """In steps: nearly every training take was this long or shorter."""
    longest_sentence: int
    config: dict[str, Any]
    """How it was trained, for the record."""


@dataclass(frozen=True)
class Encoding:
    """One row a network step."""

    states: Array
    body: Array
    """Log-probabilities of the body's classes."""
    arms: Array


class Model:
    def __init__(self, settings: Settings, encoder: bytes, decoder: bytes) -> None:
        self.settings = settings
        self.actions = {action.name: action for action in settings.actions}
        self.encoder, self.decoder = session(encoder), session(decoder)

    def encode(self, positions: Array) -> Encoding:
        """No class depends on side, so the take and its mirror image vote together, and always agree."""
        return Encoding(*_by_steps(self._encode_block, positions))

    def states(self, positions: Array) -> Array:
        return _by_steps(self._run_encoder, positions)[0]

    def _encode_block(self, positions: Array) -> list[Array]:
        states, *direct = self._run_encoder(positions)
        _, *reflected = self._run_encoder(mirrored(positions))
        means = [(one + other) / 2 for one, other in zip(direct, reflected, strict=True)]
        return [states, *(mean - np.log(np.exp(mean).sum(axis=1, keepdims=True)) for mean in means)]

    def _run_encoder(self, positions: Array) -> list[Array]:
        return list(self.encoder.run(None, {"features": features(positions)}))


class SentenceModel:
    def __init__(self, settings: SentenceSettings, encoder: bytes, decoder: bytes) -> None:
        self.settings = settings
        self.encoder, self.decoder = session(encoder), session(decoder)

    def encode(self, positions: Array) -> list[Array]:
        """The states, their attention keys, and the decoder's first hidden state."""
        return list(self.encoder.run(None, {"poses": INPUTS[self.settings.inputs](positions)}))

    def states(self, positions: Array) -> Array:
        return self.encode(positions)[0]


AnyModel = Model | SentenceModel


def _by_steps(network: Callable[[Array], list[Array]], positions: Array) -> list[Array]:
    return run_in_blocks(network, positions, _STEPS_AT_ONCE, _CONTEXT_STEPS, STRIDE)
