"""Reading and writing a motion model's file, which holds its settings and two ONNX graphs."""

from collections.abc import Mapping
from functools import cache
from os import PathLike
from pathlib import Path
from typing import TypeVar, cast

import msgspec

from kinescribe.errors import ModelError
from kinescribe.models.archive import SETTINGS, open_archive, write_archive
from kinescribe.motion.model.bundled import BUNDLED, FOR_PICTURES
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
_Model = TypeVar("_Model", bound=AnyModel)


def pack(
    settings: Settings | SentenceSettings, encoder: bytes, decoder: bytes, extra: Mapping[str, bytes] = {}
) -> bytes:
    """The content of a model file. `extra` holds members that only training reads."""
    return write_archive(settings, {**dict(zip(GRAPHS, (encoder, decoder), strict=True)), **extra}, compressed=extra)


def load_model(path: str | PathLike[str] | None = None) -> AnyModel:
    if path is None:
        return _bundled(BUNDLED)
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


def model_for(depth_is_known: bool, model: _Model) -> _Model:
    """The bundled model gives way to its twin for points in a picture. A user's own model is always used."""
    return model if depth_is_known or model is not _bundled(BUNDLED) else cast(_Model, _bundled(FOR_PICTURES))


@cache
def _bundled(path: Path) -> AnyModel:
    return load_model(path)
