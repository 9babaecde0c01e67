"""A slow head detector that labels video frames for the fast one.

It is a few convolutions on frozen DINOv2 features, which carry from site photographs to films far better than a
small network does.
"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from rich.console import Console
from rich.progress import track
from torch import Tensor, nn

from kinescribe.film.media.boxes import Floats, Picture
from kinescribe.film.tracking.head_detector import find_heads
from kinescribe.models.pins import APPEARANCE
from kinescribe.models.precision import HAS_BFLOAT16, fast_precision
from kinescribe.models.pretrained import load_pretrained
from kinescribe.training.film.data.pictures import Labelled
from kinescribe.training.film.heads.augment import film_like
from kinescribe.training.film.heads.loss import as_maps, head_loss, head_targets
from kinescribe.training.loop import Style, fit

_PATCH, _SIDE, _BATCH = 14, 224, 16
_LAYERS = (6, 9, 12)
_SURE, _DOUBTFUL = 0.78, 0.4


class Teacher(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        width = 128
        self.narrow = nn.Sequential(nn.Dropout2d(0.1), nn.Conv2d(384 * len(_LAYERS), width, 1))
        self.context = nn.ModuleList(
            nn.Sequential(nn.GroupNorm(8, width), nn.GELU(), nn.Conv2d(width, width, 3, padding=gap, dilation=gap))
            for gap in (1, 2, 3, 1)
        )
        self.maps = nn.Sequential(nn.GELU(), nn.Conv2d(width, 5 * 4, 3, padding=1), nn.PixelShuffle(2))

    def forward(self, features: Tensor) -> Tensor:
        state = self.narrow(features)
        for block in self.context:
            state = state + block(state)
        return self.maps(state) + torch.tensor([-4.0, 0, 0, 0, 0])[:, None, None]


class Labeller:
    """Trains the teacher, and then labels pictures with it."""

    def __init__(self) -> None:
        self.encoder = load_pretrained(APPEARANCE, "AutoModel", None)[0]
        self.teacher = Teacher().to(memory_format=torch.channels_last)  # type: ignore[call-overload]

    def learn(
        self, hats: Sequence[Labelled], faces: Sequence[Labelled], steps: int, checkpoint: Path, console: Console
    ) -> None:
        rng = np.random.default_rng(0)
        features, targets = [], []
        for _ in track(range(max(steps // 5, 1)), "encoding crops", console=console, transient=True):
            crops = [
                film_like(hats[index], _SIDE, (20, 200), rng) for index in rng.integers(len(hats), size=_BATCH - 1)
            ]
            crops.append(film_like(faces[int(rng.integers(len(faces)))], _SIDE, (110, 300), rng))
            features += list(self._features([crop.picture for crop in crops]).bfloat16())
            targets += [torch.from_numpy(head_targets(crop, _PATCH // 2)) for crop in crops]

        def loss_of(rows: Tensor) -> Tensor:
            batch = torch.stack([features[row] for row in rows]).permute(0, 3, 1, 2)
            with fast_precision():
                raw = self.teacher(batch if HAS_BFLOAT16 else batch.float())
            return head_loss(raw, torch.stack([targets[row] for row in rows]))

        def choose(step: int) -> np.ndarray:
            return np.random.default_rng(step).integers(len(features), size=_BATCH)

        fit(self.teacher, choose, loss_of, steps, 1.5e-3, checkpoint, console, Style(may_use_gpu=False))

    def label(self, picture: Picture, pixels: int) -> Labelled:
        found = find_heads(self._maps, picture, pixels, _PATCH, _DOUBTFUL)
        sure = found[:, 4] >= _SURE
        return Labelled(picture, found[sure, :4], found[~sure, :4])

    @torch.no_grad()
    def _maps(self, picture: Picture) -> Floats:
        return as_maps(self.teacher(self._features([picture]).float().permute(0, 3, 1, 2)))[0].numpy()

    @torch.no_grad()
    def _features(self, pictures: Sequence[Picture]) -> Tensor:
        pixels = (torch.from_numpy(np.stack(pictures)).permute(0, 3, 1, 2) / 255 - 0.45) / 0.226
        states = self.encoder(pixels.to(self.encoder.dtype), output_hidden_states=True).hidden_states
        patches = torch.cat([nn.functional.layer_norm(states[layer][:, 1:], [384]) for layer in _LAYERS], 2)
        return patches.unflatten(1, (pixels.shape[2] // _PATCH, -1))
