"""A model file as teaching sees it: the graphs themselves, and the memory that `describe` never reads."""

import zipfile
from dataclasses import dataclass
from pathlib import Path

from kinescribe.errors import ModelError, reading
from kinescribe.motion.model import Model, Settings
from kinescribe.motion.model_archive import UNZIP_ERRORS, load_model, pack
from kinescribe.training.motion.memory import MEMBER, Memory, with_memory


@dataclass(frozen=True)
class Pupil:
    settings: Settings
    encoder: bytes
    decoder: bytes
    memory: Memory

    @classmethod
    def read(cls, path: Path) -> "Pupil":
        model = load_model(path)
        if not isinstance(model, Model):
            raise ModelError("learnt from sentences alone, so it can't be taught moves; leave --from out", path)
        with reading(path), zipfile.ZipFile(path) as archive:
            try:
                memory = Memory.from_bytes(archive.read(MEMBER)) if MEMBER in archive.namelist() else Memory.empty()
            except (*UNZIP_ERRORS, ValueError) as error:
                raise ModelError("is damaged; train or copy it again") from error
            return cls(model.settings, archive.read("encoder.onnx"), archive.read("decoder.onnx"), memory)

    def model(self) -> Model:
        return Model(self.settings, self.encoder, self.decoder)

    def packed(self) -> bytes:
        return with_memory(pack(self.settings, self.encoder, self.decoder), self.memory)
