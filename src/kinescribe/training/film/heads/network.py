"""The head detector: MobileNetV3 (Howard et al. 2019) from ImageNet, with a feature pyramid down to 8-pixel cells."""

from collections.abc import Mapping

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from kinescribe.models.hub import model_folder
from kinescribe.models.pins import HEAD_BACKBONE

STRIDE = 8
_WIDTH = 64
_STAGES = ((2, 2), (3, 2), (4, 2), (2, 1), (3, 2))
"""After the stem: how many blocks each stage has, and the stride of its first."""

Weights = Mapping[str, Tensor]


class _Convolution(nn.Module):
    """A pretrained convolution with its batch normalisation folded in, which saves a pass over every map."""

    scale: Tensor

    def __init__(self, weights: Weights, convolution: str, norm: str, stride: int = 1) -> None:
        super().__init__()
        scale = weights[f"{norm}.weight"] / (weights[f"{norm}.running_var"] + 1e-5).sqrt()
        kernel = weights[f"{convolution}.weight"]
        # Kernels are learned at one size, so that one learning rate suits every layer.
        size = kernel.square().mean((1, 2, 3)).sqrt().clamp(min=1e-6) / 0.1
        self.kernel = nn.Parameter(kernel / size[:, None, None, None])
        self.bias = nn.Parameter(weights[f"{norm}.bias"] - weights[f"{norm}.running_mean"] * scale)
        self.register_buffer("scale", (scale * size)[:, None, None, None])
        self.stride, self.padding = stride, kernel.shape[-1] // 2
        self.groups = len(kernel) if kernel.shape[1] == 1 else 1

    def forward(self, maps: Tensor) -> Tensor:
        return functional.conv2d(maps, self.kernel * self.scale, self.bias, self.stride, self.padding, 1, self.groups)


class _Excitation(nn.Module):
    def __init__(self, weights: Weights, name: str) -> None:
        super().__init__()
        narrow, wide = weights[f"{name}.conv_reduce.weight"].shape[:2]
        self.conv_reduce, self.conv_expand = nn.Conv2d(wide, narrow, 1), nn.Conv2d(narrow, wide, 1)
        self.load_state_dict({key: weights[f"{name}.{key}"] for key in self.state_dict()})

    def forward(self, maps: Tensor) -> Tensor:
        return maps * functional.hardsigmoid(self.conv_expand(self.conv_reduce(maps.mean((2, 3), True)).relu()))


class _Block(nn.Module):
    def __init__(self, weights: Weights, name: str, stride: int, activation: nn.Module) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            _Convolution(weights, f"{name}.conv_pw", f"{name}.bn1"),
            activation,
            _Convolution(weights, f"{name}.conv_dw", f"{name}.bn2", stride),
            activation,
            _Excitation(weights, f"{name}.se") if f"{name}.se.conv_reduce.weight" in weights else nn.Identity(),
            _Convolution(weights, f"{name}.conv_pwl", f"{name}.bn3"),
        )
        self.residual = not name.endswith(".0")

    def forward(self, maps: Tensor) -> Tensor:
        return maps + self.layers(maps) if self.residual else self.layers(maps)


def _stage(weights: Weights, number: int, blocks: int, stride: int) -> nn.Module:
    activation = nn.ReLU(True) if number < 3 else nn.Hardswish()
    strides = enumerate([stride] + [1] * (blocks - 1))
    return nn.Sequential(*(_Block(weights, f"blocks.{number}.{block}", own, activation) for block, own in strides))


def _plain(inputs: int, kernel: int) -> nn.Module:
    return nn.Sequential(
        nn.Conv2d(inputs, _WIDTH, kernel, padding=kernel // 2, bias=False), nn.BatchNorm2d(_WIDTH), nn.ReLU()
    )


class HeadNetwork(nn.Module):
    """Takes pictures as (batch, height, width, RGB) bytes, with sides that are multiples of 32."""

    def __init__(self) -> None:
        super().__init__()
        weights = load_file(model_folder(HEAD_BACKBONE, None) / "model.safetensors")
        self.stem = nn.Sequential(_Convolution(weights, "conv_stem", "bn1", 2), nn.Hardswish())
        self.first = nn.Sequential(
            _Convolution(weights, "blocks.0.0.conv_dw", "blocks.0.0.bn1"),
            nn.ReLU(),
            _Convolution(weights, "blocks.0.0.conv_pw", "blocks.0.0.bn2"),
        )
        self.stages = nn.ModuleList(_stage(weights, number, *shape) for number, shape in enumerate(_STAGES, 1))
        # The first layers see only edges and colours, and are most of the cost of training.
        for frozen in (self.stem, self.first, self.stages[0]):
            frozen.requires_grad_(False)
        self.sideways = nn.ModuleList(_plain(channels, 1) for channels in (160, 112, 40))
        self.merged = nn.ModuleList(_plain(_WIDTH, 3) for _ in self.sideways)
        self.maps = nn.Sequential(_plain(_WIDTH, 3), nn.Conv2d(_WIDTH, 5, 1))

    def forward(self, pictures: Tensor) -> Tensor:
        mean, spread = torch.tensor([123.7, 116.3, 103.5]), torch.tensor([58.4, 57.1, 57.4])
        # With the colours last, ONNX Runtime would spend a third of its time on this line.
        maps = self.stem((pictures.float().permute(0, 3, 1, 2) - mean.view(3, 1, 1)) / spread.view(3, 1, 1))
        maps = maps + self.first(maps)
        levels = []
        for stage in self.stages:
            levels.append(maps := stage(maps))
        maps = self.merged[0](self.sideways[0](levels[4]))
        for step, level in ((1, levels[3]), (2, levels[1])):
            maps = self.merged[step](self.sideways[step](level) + functional.interpolate(maps, scale_factor=2.0))
        return self.maps(maps) + torch.tensor([-4.0, 0, 0, 0, 0])[:, None, None]
