"""A trained captioner as a model file."""

import msgspec
import torch
from torch import Tensor, nn

from kinescribe.motion.model.files import pack
from kinescribe.motion.model.networks import SentenceSettings
from kinescribe.training.checked_export import export_checked
from kinescribe.training.motion.paper.data import TrainingData
from kinescribe.training.motion.paper.network import Captioner


class _Part(nn.Module):
    def __init__(self, network: Captioner) -> None:
        super().__init__()
        self.network = network


class _OneTake(_Part):
    def forward(self, poses: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        last = torch.ones_like(poses[None, :, 0], dtype=torch.int64).sum(dim=1) - 1
        states, keys, hidden = self.network.encode(poses[None], last)
        return states[0], keys[0], hidden


class _OneStep(_Part):
    """One step of the decoder. Each row is another sentence about the same take."""

    def forward(self, states: Tensor, keys: Tensor, *rows: Tensor) -> tuple[Tensor, ...]:
        return self.network.step(states[None], keys[None], states.shape[0] - 1, *rows)


def model_file(network: Captioner, data: TrainingData, name: str) -> bytes:
    config, takes, steps = data.config, [], []
    for length, rows in ((40, 3), (1, 1), (97, 5)):
        poses = network.mean + network.spread * torch.randn(length, len(network.mean))
        with torch.no_grad():
            states, keys, hidden = _OneTake(network).eval()(poses)
        token = torch.randint(len(data.tokens), (rows,))
        takes.append((poses,))
        steps.append((states, keys, token, torch.rand(rows, hidden.shape[1]) - 0.5, torch.rand(rows) * (length - 1)))
    by_step = {name: {0: "steps"} for name in ("states", "keys")}
    encoder = export_checked(
        _OneTake(network), takes, ["poses"], [*by_step, "hidden"], by_step | {"poses": {0: "steps"}}
    )
    inputs, outputs = ["token", "hidden", "position"], ["scores", "next_hidden", "next_position", "attention"]
    free = by_step | {name: {0: "rows"} for name in (*inputs, *outputs)} | {"attention": {0: "rows", 1: "steps"}}
    decoder = export_checked(_OneStep(network), steps, [*by_step, *inputs], outputs, free)
    settings = SentenceSettings(
        name=name,
        inputs=config.inputs,
        tokens=data.tokens,
        half_window=config.half_window,
        causal=config.causal,
        longest_take=data.longest_take,
        longest_sentence=data.longest_sentence,
        config=msgspec.structs.asdict(config),
    )
    return pack(settings, encoder, decoder)
