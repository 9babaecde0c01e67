"""A trained model: its settings, its encoder and its decoder.

A `Model` has a frame head, like the bundled one. A `SentenceModel` is the paper's, learnt from sentences alone.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import msgspec
import numpy as np

from kinescribe.models.runtime import open_graph, run_in_blocks
from kinescribe.motion.actions import Action, Taught
from kinescribe.motion.kinematics.features import STRIDE, mirrored
from kinescribe.motion.kinematics.joints import Array
from kinescribe.motion.model.poses import INPUTS, Inputs

SENTENCE_FORMAT, FORMAT = 2, 3
"""Format 1 is a `Model` too, with the defaults for all that format 3 added."""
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
    inputs: Inputs = "features"
    listed: int = 57
    """How many of the actions it was trained with. The rest were taught."""
    offsets: dict[str, float] = {}
    """What each action adds to its calibrated log-odds."""
    kinds: dict[str, list[str]] = {}
    """For a broad action such as `attack`, the classes that are kinds of it."""
    prototypes: dict[str, list[int]] = {}
    """The direction of each class's mean state."""
    for_pictures: bool = False
    """It learnt from bodies that were estimated from a picture, and is calibrated on them."""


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
        taught = {action.name: Taught(action.name) for action in settings.actions[settings.listed :]}
        self.actions = {one.name: replace(one, name=taught.get(one.name, one.name)) for one in settings.actions}
        self.body_classes, self.arm_classes = (
            tuple(taught.get(name, name) for name in names) for names in (settings.body_classes, settings.arm_classes)
        )
        self.encoder, self.decoder = open_graph(encoder), open_graph(decoder)

    @cached_property
    def prototypes(self) -> dict[str, Array]:
        stored = {name: np.array(values, np.float32) for name, values in self.settings.prototypes.items()}
        return {name: values / np.linalg.norm(values) for name, values in stored.items()}

    def encode(self, positions: Array) -> Encoding:
        """Encode a take. Its scores are averaged with its mirror image's, since no class depends on side."""
        return Encoding(*_by_steps(self._encode_block, positions))

    def states(self, positions: Array) -> Array:
        return _by_steps(self._run_encoder, positions)[0]

    def _encode_block(self, positions: Array) -> list[Array]:
        states, *direct = self._run_encoder(positions)
        _, *reflected = self._run_encoder(mirrored(positions))
        means = [(one + other) / 2 for one, other in zip(direct, reflected, strict=True)]
        return [states, *(mean - np.log(np.exp(mean).sum(axis=1, keepdims=True)) for mean in means)]

    def _run_encoder(self, positions: Array) -> list[Array]:
        return list(self.encoder.run(None, {"features": INPUTS[self.settings.inputs](positions)}))


class SentenceModel:
    def __init__(self, settings: SentenceSettings, encoder: bytes, decoder: bytes) -> None:
        self.settings = settings
        self.encoder, self.decoder = open_graph(encoder), open_graph(decoder)

    def encode(self, positions: Array) -> list[Array]:
        """The states, their attention keys, and the decoder's first hidden state."""
        return list(self.encoder.run(None, {"poses": INPUTS[self.settings.inputs](positions)}))

    def states(self, positions: Array) -> Array:
        return self.encode(positions)[0]


AnyModel = Model | SentenceModel


def _by_steps(network: Callable[[Array], list[Array]], positions: Array) -> list[Array]:
    return run_in_blocks(network, positions, _STEPS_AT_ONCE, _CONTEXT_STEPS, STRIDE)
