"""A trained joint model: one zip file of its settings and its weights."""

import io
import zipfile
import zlib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import msgspec
import safetensors.torch
from safetensors import SafetensorError

from kinescribe.errors import ModelError, reading
from kinescribe.film.joint.network import FIRST_PERSON, FIRST_WORD, FORMAT, JointNetwork, Settings
from kinescribe.film.script.corpus import PERSON_TOKENS

BUNDLED_JOINT = Path(__file__).with_name("joint-1.model")
MOST_TOKENS = 50_000
_MOST_BYTES = 200_000_000


@dataclass
class JointModel:
    settings: Settings
    network: JointNetwork

    @property
    def needs_surroundings(self) -> bool:
        return not {"body", "scene"} <= set(self.settings.without)

    def to_bytes(self) -> bytes:
        content = io.BytesIO()
        weights = {name: value.half() for name, value in self.network.state_dict().items()}
        with zipfile.ZipFile(content, "w") as archive:
            archive.writestr(zipfile.ZipInfo("settings.json"), msgspec.json.encode(self.settings))
            archive.writestr(zipfile.ZipInfo("weights.safetensors"), safetensors.torch.save(weights))
        return content.getvalue()


class _Versioned(msgspec.Struct):
    format: int
    kind: str = ""


def load_joint(path: Path) -> JointModel:
    fix = "give a file that `kinescribe train film` wrote"
    with reading(path):
        try:
            with zipfile.ZipFile(path) as archive:
                if any(member.file_size > _MOST_BYTES for member in archive.infolist()):
                    raise ModelError(f"holds more than the limit of {_MOST_BYTES // 10**6} MB; {fix}")
                stored = msgspec.json.decode(text := archive.read("settings.json"), type=_Versioned)
                if stored.kind != "film":
                    raise ModelError(f"is not a model for films; {fix}")
                if stored.format > FORMAT:
                    raise ModelError(
                        f"is in format {stored.format}, and this release reads {FORMAT}; upgrade kinescribe"
                    )
                settings = msgspec.json.decode(text, type=Settings)
                if (
                    tuple(settings.tokens[FIRST_PERSON:FIRST_WORD]) != PERSON_TOKENS
                    or len(settings.tokens) > MOST_TOKENS
                ):
                    raise ModelError(f"has a damaged vocabulary; {fix}")
                network = JointNetwork(settings)
                network.load_state_dict(safetensors.torch.load(archive.read("weights.safetensors")))
        except (zipfile.BadZipFile, zlib.error, KeyError, msgspec.DecodeError, SafetensorError, RuntimeError) as error:
            raise ModelError(f"is damaged, or not a model; {fix}") from error
    return JointModel(settings, network.eval())


@cache
def bundled_joint() -> JointModel:
    return load_joint(BUNDLED_JOINT)
