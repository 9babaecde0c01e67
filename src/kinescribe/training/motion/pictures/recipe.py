"""The recipe of the two bundled networks for points in a picture. Neither sees a held-out performer or any video.

1. The depth network learns to undo a simulated camera and pose estimator.
2. A motion model's encoder goes on learning from that network's estimates of other takes, errors and all.
3. Its confidence is calibrated on the validation performers, filmed the same way.
"""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

import numpy as np
import torch
from msgspec.structs import replace
from rich.console import Console

from kinescribe.motion.actions import OTHER, STAND, definition_of
from kinescribe.motion.body.depth import picture_features, posed
from kinescribe.motion.body.halves import put_on_standing_legs
from kinescribe.motion.kinematics.features import mirrored
from kinescribe.motion.kinematics.geometry import usual_head
from kinescribe.motion.kinematics.joints import FPS, Array
from kinescribe.motion.model.files import pack
from kinescribe.motion.model.networks import Model, Settings
from kinescribe.motion.recognise.one_action import as_a_clip
from kinescribe.motion.recognise.partial_capture import without_depth
from kinescribe.motion.recognise.recogniser import proposals
from kinescribe.storage.files import make_folder
from kinescribe.storage.outputs import write_output
from kinescribe.training.loop import fit
from kinescribe.training.motion.calibration import CREDULOUS, Trial, calibrated_on, trials_among
from kinescribe.training.motion.examples.batches import Draw, frame_batch
from kinescribe.training.motion.examples.corpus import Corpus
from kinescribe.training.motion.labels.frame_labels import frame_labels
from kinescribe.training.motion.labels.label_sets import BODY, allowed
from kinescribe.training.motion.labels.sources import Recording
from kinescribe.training.motion.labels.splits import split_of
from kinescribe.training.motion.networks.encoder import Encoder, export_encoder
from kinescribe.training.motion.pictures.camera import facing_camera, filmed
from kinescribe.training.motion.pictures.depth import DepthNetwork, export_depth, train_depth
from kinescribe.training.motion.pictures.takes import Filmed, as_filmed, filmed_take
from kinescribe.training.motion.prototypes import prototypes_of
from kinescribe.training.motion.recipe import TrainingData, encoder_loss
from kinescribe.training.motion.teaching.model_file import ModelFile, recover_encoder

DEPTH, MODEL = "depth-2.onnx", "picture-1.model"
_TAKES_A_STEP, _RATE = 4, 1.5e-3
_LEGS_UNSEEN = allowed(BODY, STAND, OTHER)


def train(data: TrainingData, start: ModelFile, output: Path, steps: int, console: Console) -> None:
    torch.set_num_threads(max(torch.get_num_threads() - 1, 1))  # one core makes the batches
    torch.manual_seed(0)
    make_folder(output)
    training = [take for take in data.recordings if split_of(take) == "train"]
    corpus = Corpus(training, min(steps // 30 + 2, 300)).with_games(data.games)
    corpus, count = as_filmed(corpus, min(steps // 50 + 2, 200)), _TAKES_A_STEP * steps
    depth = train_depth([filmed_take(corpus, number) for number in range(count)], steps, output / "depth.pt", console)
    write_output(output / DEPTH, export_depth(depth))

    takes = [estimated(depth, filmed_take(corpus, count + number)) for number in range(count)]
    encoder, settings = adapted(start, takes, steps, output / "encoder.pt", console)
    graph, validation = export_encoder(encoder), [take for take in data.recordings if split_of(take) == "validation"]
    trials = list(filmed_trials(Model(settings, graph, start.decoder), depth, validation))
    write_output(output / MODEL, pack(calibrated_on(trials, settings), graph, start.decoder))


@torch.no_grad()
def estimated(depth: DepthNetwork, take: Filmed) -> tuple[Array, Array]:
    """The body that the depth network makes of a take, and the labels that it can bear out."""
    inputs = torch.from_numpy(picture_features(take.points, take.square_pixels))
    limbs, labels = posed(depth(inputs[None])[0][0].numpy()), take.labels.copy()
    if take.is_upper:
        put_on_standing_legs(limbs, FPS)
        labels[:, BODY] = [label if _shows_above(label) else _LEGS_UNSEEN for label in labels[:, BODY]]
    return np.concatenate([limbs, usual_head(limbs)[:, None]], axis=1).astype(np.float32), labels


def _shows_above(label: frozenset[str]) -> bool:
    return all(definition_of(name).shown_by == "upper" for name in label)


def adapted(
    start: ModelFile, takes: Sequence[tuple[Array, Array]], steps: int, checkpoint: Path, console: Console
) -> tuple[Encoder, Settings]:
    """The encoder after learning from the takes, and its settings before calibration."""
    encoder = recover_encoder(start.encoder, start.settings)
    draw: Draw = partial(_one_of, takes)
    fit(encoder, partial(frame_batch, draw, steps), partial(encoder_loss, encoder), steps, _RATE, checkpoint, console)
    prototypes = prototypes_of(encoder, draw, min(steps, 150))
    name = MODEL.removesuffix(".model")
    changes = {"calibration": CREDULOUS, "offsets": {}, "unvalidated": [], "prototypes": prototypes}
    return encoder, replace(start.settings, name=name, for_pictures=True, **changes)


def _one_of(takes: Sequence[tuple[Array, Array]], random: np.random.Generator) -> tuple[Array, Array]:
    positions, labels = takes[int(random.integers(len(takes)))]
    return mirrored(positions) if random.random() < 0.5 else positions, labels


def filmed_trials(model: Model, depth: DepthNetwork, recordings: Sequence[Recording]) -> Iterator[Trial]:
    random = np.random.default_rng(6)
    for recording in recordings:
        positions = facing_camera(recording.body.positions, random)
        take = Filmed(positions, frame_labels(recording), filmed(positions, random, True), True, False)
        body, labels = estimated(depth, take)
        encoding = without_depth(as_a_clip(model.encode(body), model), model)
        yield from trials_among(proposals(body, encoding, model), labels)
