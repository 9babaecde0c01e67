"""A model file as teaching needs it: its graphs, its replay memory, and its networks recovered in PyTorch."""

from dataclasses import dataclass
from pathlib import Path

import onnx
import torch
from onnx import numpy_helper
from torch import Tensor, nn

from kinescribe.errors import ModelError
from kinescribe.models.archive import open_archive
from kinescribe.motion.model.files import GRAPHS, load_model, pack
from kinescribe.motion.model.networks import FORMAT, Model, Settings
from kinescribe.training.motion.memory import MEMBER, Memory
from kinescribe.training.motion.networks.decoder import Decoder
from kinescribe.training.motion.networks.encoder import Encoder

_UNKNOWN = "holds a network that can't be taught; start from the bundled model, or from one that was taught"


@dataclass(frozen=True)
class ModelFile:
    settings: Settings
    encoder: bytes
    decoder: bytes
    memory: Memory

    @classmethod
    def read(cls, path: Path) -> "ModelFile":
        model = load_model(path)
        if not isinstance(model, Model):
            raise ModelError("learnt from sentences alone, so it can't be taught moves; leave --from out", path)
        with open_archive(path, "motion", FORMAT) as (archive, _):
            memory = Memory.from_bytes(archive.read(MEMBER)) if MEMBER in archive.namelist() else Memory.empty()
            encoder, decoder = map(archive.read, GRAPHS)
        return cls(model.settings, encoder, decoder, memory)

    def model(self) -> Model:
        return Model(self.settings, self.encoder, self.decoder)

    def packed(self) -> bytes:
        return pack(self.settings, self.encoder, self.decoder, {MEMBER: self.memory.to_bytes()})


def recover_encoder(graph: bytes, settings: Settings) -> Encoder:
    weights = _weights(graph)
    if "frame_head.0.bias" not in weights:
        raise ModelError(_UNKNOWN)
    classes = len(settings.body_classes), len(settings.arm_classes)
    encoder = Encoder(classes, len(weights["frame_head.0.bias"]), settings.inputs)
    _load(encoder, weights)
    return encoder


def recover_decoder(graph: bytes, settings: Settings) -> Decoder:
    decoder = Decoder(len(settings.actions) + 1, len(settings.tokens))
    _load(decoder, _weights(graph))
    return decoder


def _weights(graph: bytes) -> dict[str, Tensor]:
    """The graph's weights, by their names in PyTorch."""
    parsed = onnx.load_from_string(graph).graph
    if any(stored.data_location == onnx.TensorProto.EXTERNAL for stored in parsed.initializer):
        raise ModelError(_UNKNOWN)
    weights = {stored.name: torch.tensor(numpy_helper.to_array(stored)) for stored in parsed.initializer}
    for node in parsed.node:
        if node.op_type == "Identity" and node.input[0] in weights:  # equal weights are stored once
            weights[node.output[0]] = weights[node.input[0]]
        elif node.op_type == "MatMul" and node.input[1] in weights:
            # The exporter transposes such a layer's weight and drops its name, but names the node after the layer.
            weights[".".join([*node.name.split("/")[1:-1], "weight"])] = weights[node.input[1]].T
    return weights


def _load(network: nn.Module, weights: dict[str, Tensor]) -> None:
    try:
        network.load_state_dict({name: weights[name] for name in network.state_dict()})
    except (KeyError, RuntimeError) as error:
        raise ModelError(_UNKNOWN) from error
    network.eval()
