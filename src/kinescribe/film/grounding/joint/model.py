"""A trained joint model: one zip file of its settings and its weights."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import msgspec
import safetensors.torch
from safetensors import SafetensorError

from kinescribe.errors import ModelError
from kinescribe.film.grounding.joint.network import FIRST_PERSON, FIRST_WORD, FORMAT, JointNetwork, Settings
from kinescribe.film.grounding.script.corpus import PERSON_TOKENS
from kinescribe.models.archive import SETTINGS, open_archive, write_archive

BUNDLED_JOINT = Path(__file__).with_name("joint-1.model")
MOST_TOKENS = 50_000
_WEIGHTS = "weights.safetensors"


@dataclass
class JointModel:
    settings: Settings
    network: JointNetwork

    @property
    def needs_surroundings(self) -> bool:
        return not {"body", "scene"} <= set(self.settings.without)

    def to_bytes(self) -> bytes:
        weights = {name: value.half() for name, value in self.network.state_dict().items()}
        return write_archive(self.settings, {_WEIGHTS: safetensors.torch.save(weights)})


def load_joint(path: Path) -> JointModel:
    with open_archive(path, "film", FORMAT, SafetensorError) as (archive, _):
        settings = msgspec.json.decode(archive.read(SETTINGS), type=Settings)
        if tuple(settings.tokens[FIRST_PERSON:FIRST_WORD]) != PERSON_TOKENS or len(settings.tokens) > MOST_TOKENS:
            raise ModelError("has a damaged vocabulary; give a file that `kinescribe train film` wrote")
        network = JointNetwork(settings)
        network.load_state_dict(safetensors.torch.load(archive.read(_WEIGHTS)))
    return JointModel(settings, network.eval())


@cache
def bundled_joint() -> JointModel:
    return load_joint(BUNDLED_JOINT)
