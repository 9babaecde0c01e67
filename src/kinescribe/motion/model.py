"""A trained model: one zip file holding its settings and two ONNX graphs.

A `Model` has a frame head, like the bundled one. A `SentenceModel` is the paper's, learnt from sentences alone.
"""

import io
import math
import zipfile
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from os import PathLike
from typing import Any

import msgspec
import numpy as np
import onnxruntime

from kinescribe.errors import ModelError, reading
from kinescribe.motion.actions import Action
from kinescribe.motion.features import STRIDE, features, mirrored
from kinescribe.motion.joints import Array
from kinescribe.motion.model_file import BUNDLED
from kinescribe.motion.poses import INPUTS, Inputs
from kinescribe.motion.soundness import frame_model_fault, sentence_model_fault
from kinescribe.motion.threads import in_threads

FORMAT, SENTENCE_FORMAT = 1, 2
UNZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, UnicodeDecodeError)
"""A flipped bit can make a member seem encrypted, or packed by an unknown method."""
_MAX_MEMBER_BYTES = 500_000_000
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


def run_in_blocks(
    network: Callable[[Array], list[Array]], inputs: Array, at_once: int, context: int, stride: int = 1
) -> list[Array]:
    """The network's outputs, a row for every `stride` inputs, for a take of any length in bounded memory.

    Each block of `at_once` rows sees `context` rows either side.
    """

    def run(first: int) -> list[Array]:
        lead = min(first, context)
        window = inputs[(first - lead) * stride : (first + at_once + context) * stride]
        return [out[lead : lead + at_once] for out in network(window)]

    rows = math.ceil(len(inputs) / stride)
    firsts, wholes = range(0, rows, at_once), list[Array]()
    for first, outputs in zip(firsts, in_threads(run, firsts), strict=True):
        wholes = wholes or [np.empty((rows, *out.shape[1:]), out.dtype) for out in outputs]
        for whole, out in zip(wholes, outputs, strict=True):
            whole[first : first + at_once] = out
    return wholes


def session(graph: bytes) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # a long take's blocks are shared among the cores instead
    # Optimising these graphs takes longer than describing a short take, and they run no faster for it.
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.log_severity_level = 4
    try:
        return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
    except Exception as error:  # ONNX Runtime's errors share no narrower base
        raise ModelError("holds a network that ONNX Runtime can't load; train or copy it again") from error


def pack(settings: Settings | SentenceSettings, encoder: bytes, decoder: bytes) -> bytes:
    content = io.BytesIO()
    members = {
        "settings.json": msgspec.json.encode(settings),
        "encoder.onnx": encoder,
        "decoder.onnx": decoder,
    }
    with zipfile.ZipFile(content, "w") as archive:
        for name, member in members.items():
            archive.writestr(zipfile.ZipInfo(name), member)
    return content.getvalue()


def load_model(path: str | PathLike[str] | None = None) -> AnyModel:
    if path is None:
        return _bundled()
    with reading(path):
        try:
            with zipfile.ZipFile(path) as archive:
                if any(member.file_size > _MAX_MEMBER_BYTES for member in archive.infolist()):
                    raise ModelError(f"unpacks to over {_MAX_MEMBER_BYTES // 10**6} MB; choose a kinescribe model")
                stored = archive.read("settings.json")
                stored_format = msgspec.json.decode(stored, type=dict)["format"]
                if stored_format not in (FORMAT, SENTENCE_FORMAT):
                    raise ModelError("is in a newer model format; upgrade kinescribe")
                graphs = archive.read("encoder.onnx"), archive.read("decoder.onnx")
                model: AnyModel = (
                    Model(msgspec.json.decode(stored, type=Settings), *graphs)
                    if stored_format == FORMAT
                    else SentenceModel(msgspec.json.decode(stored, type=SentenceSettings), *graphs)
                )
        except (*UNZIP_ERRORS, KeyError, msgspec.DecodeError) as error:
            raise ModelError("is damaged or not a model; choose a file that `kinescribe train` wrote") from error
        if fault := frame_model_fault(model) if isinstance(model, Model) else sentence_model_fault(model):
            raise ModelError(f"has settings ({fault}) that don't fit its networks; undo any edit, or train it again")
        return model


@cache
def _bundled() -> AnyModel:
    return load_model(BUNDLED)
