"""Reading and writing a motion model's file, which holds its settings and two ONNX graphs."""

from collections.abc import Mapping
from functools import cache
from os import PathLike

import msgspec

from kinescribe.errors import ModelError
from kinescribe.models.archive import SETTINGS, open_archive, write_archive
from kinescribe.motion.model.bundled import BUNDLED
from kinescribe.motion.model.networks import (
    FORMAT,
    SENTENCE_FORMAT,
    AnyModel,
    Model,
    SentenceModel,
    SentenceSettings,
    Settings,
)
from kinescribe.motion.model.validation import fault_in

GRAPHS = ("encoder.onnx", "decoder.onnx")


def pack(
    settings: Settings | SentenceSettings, encoder: bytes, decoder: bytes, extra: Mapping[str, bytes] = {}
) -> bytes:
    """The content of a model file. `extra` holds members that only training reads."""
    return write_archive(settings, {**dict(zip(GRAPHS, (encoder, decoder), strict=True)), **extra}, compressed=extra)


def load_model(path: str | PathLike[str] | None = None) -> AnyModel:
    if path is None:
        return _bundled()
    with open_archive(path, "motion", FORMAT) as (archive, stored_format):
        settings, graphs = archive.read(SETTINGS), map(archive.read, GRAPHS)
        model: AnyModel = (
            SentenceModel(msgspec.json.decode(settings, type=SentenceSettings), *graphs)
            if stored_format == SENTENCE_FORMAT
            else Model(msgspec.json.decode(settings, type=Settings), *graphs)
        )
        if fault := fault_in(model):
            raise ModelError(f"has settings ({fault}) that don't fit its networks; undo any edit, or train it again")
    return model


@cache
def _bundled() -> AnyModel:
    return load_model(BUNDLED)
