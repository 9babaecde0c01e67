"""How the bundled head detector is made: a teacher labels video frames, and the small network learns from them."""

import io
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from rich.console import Console
from rich.progress import track
from torch import Tensor

from kinescribe.storage.files import write_atomically
from kinescribe.training.film.data.pictures import Labelled, read_clip_frames, read_faces, read_hard_hats
from kinescribe.training.film.heads.augment import clutter, film_like
from kinescribe.training.film.heads.export import export_heads
from kinescribe.training.film.heads.loss import head_loss, head_targets
from kinescribe.training.film.heads.network import STRIDE, HeadNetwork
from kinescribe.training.film.heads.teacher import Labeller
from kinescribe.training.loop import Style, fit

_SIDE = 192
_CLUTTER_FROM = 8 / 15
"""The share of training that passes before crops with no head join each batch."""
FULL_STEPS, _TEACHER_STEPS = 7500, 1500
_FRAME_PIXELS, _FACE_PIXELS = 95_000, 126**2


def train_detector(data: Path, every: int, steps: int, checkpoints: Path, console: Console) -> bytes:
    """Train the detector, and return its ONNX graph. The teacher labels one picture in `every`."""
    hats, faces, frames = read_hard_hats(data), read_faces(data), read_clip_frames(data)
    unlabelled = [(frame, _FRAME_PIXELS) for frame in frames[::every]]
    first_face = len(unlabelled)
    unlabelled += [(face.picture, _FACE_PIXELS) for face in faces[:: 4 * every]]
    labels = checkpoints / f"labels-{every}.npz"
    if not labels.exists():
        torch.manual_seed(0)
        labeller = Labeller()
        labeller.learn(hats, faces, max(_TEACHER_STEPS // every, 1), checkpoints / "teacher.pt", console)
        progress = track(unlabelled, "labelling frames", console=console, transient=True)
        _save_labels([labeller.label(picture, pixels) for picture, pixels in progress], labels)
    with np.load(labels) as stored:
        taught = [
            Labelled(picture, stored[f"heads{index}"], stored[f"doubtful{index}"])
            for index, (picture, _) in enumerate(unlabelled)
        ]
    mixture = ((hats, 6, (14, 130)), (taught[:first_face], 9, (18, 190)), (taught[first_face:], 1, (50, 220)))

    def make_batch(step: int) -> tuple[np.ndarray, np.ndarray]:
        rng = np.random.default_rng(step)
        crops = [
            film_like(pictures[index], _SIDE, head_sizes, rng)
            for pictures, count, head_sizes in mixture
            for index in rng.integers(len(pictures), size=count)
        ]
        if step >= steps * _CLUTTER_FROM:
            pool = hats + taught[:first_face]
            crops += [
                clutter([pool[index] for index in row], _SIDE, rng) for row in rng.integers(len(pool), size=(5, 3))
            ]
        return np.stack([crop.picture for crop in crops]), np.stack([head_targets(crop, STRIDE) for crop in crops])

    def loss_of(batch: Sequence[Tensor]) -> Tensor:
        return head_loss(network(batch[0]), batch[1])

    torch.manual_seed(0)
    network = HeadNetwork()
    fit(network, make_batch, loss_of, steps, 8e-4, checkpoints / "heads.pt", console, Style(may_use_gpu=False))
    return export_heads(network)


def _save_labels(taught: Sequence[Labelled], path: Path) -> None:
    content = io.BytesIO()
    heads = {f"heads{index}": labelled.heads for index, labelled in enumerate(taught)}
    doubtful = {f"doubtful{index}": labelled.doubtful for index, labelled in enumerate(taught)}
    np.savez(content, allow_pickle=False, **heads, **doubtful)
    write_atomically(path, content.getvalue())
