"""A model as it is stored: one zip file holding its settings and two ONNX graphs."""

import io
import zipfile
import zlib
from functools import cache
from os import PathLike

import msgspec

from kinescribe.errors import ModelError, reading
from kinescribe.motion.model import (
    FORMAT,
    SENTENCE_FORMAT,
    AnyModel,
    Model,
    SentenceModel,
    SentenceSettings,
    Settings,
)
from kinescribe.motion.model_file import BUNDLED
from kinescribe.motion.soundness import fault_in

UNZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, UnicodeDecodeError)
"""A flipped bit can make a member seem encrypted, or packed by an unknown method."""
_MAX_MEMBER_BYTES = 500_000_000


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
        if fault := fault_in(model):
            raise ModelError(f"has settings ({fault}) that don't fit its networks; undo any edit, or train it again")
        return model


@cache
def _bundled() -> AnyModel:
    return load_model(BUNDLED)
