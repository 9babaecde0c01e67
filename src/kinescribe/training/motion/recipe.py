"""The recipe of the bundled model.

It trains without the held-out performers, calibrates on the validation ones and writes that model
for the benchmarks. Then it goes on training with every performer, and writes the model that ships.
"""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

import torch
from msgspec.structs import replace
from rich.console import Console
from torch import Tensor

from kinescribe.files import make_folder, write_atomically
from kinescribe.motion.actions import ACTIONS, ARM_CLASSES, BODY_CLASSES
from kinescribe.motion.model import Model, Settings
from kinescribe.motion.model_archive import pack
from kinescribe.precision import fast_precision
from kinescribe.training.loop import fit
from kinescribe.training.motion.batches import frame_batch
from kinescribe.training.motion.calibration import calibrate
from kinescribe.training.motion.captions import all_tokens, caption_batch, caption_loss, draw_captions
from kinescribe.training.motion.corpus import Corpus
from kinescribe.training.motion.coverage import unvalidated_actions
from kinescribe.training.motion.decoder import Decoder
from kinescribe.training.motion.encoder import Encoder, frame_loss
from kinescribe.training.motion.label_sets import ARMS, BODY
from kinescribe.training.motion.memory import memory_of, with_memory
from kinescribe.training.motion.onnx_export import export_decoder, export_encoder
from kinescribe.training.motion.sources import TRAINING_SETS, Recording, read_set
from kinescribe.training.motion.splits import NEVER_TRAINED, split_of

STEPS = 20_000
HELD_OUT_MODEL = "held-out.model"
MEMORY_BATCHES = 120


def read_training_sets(data: Path, console: Console) -> list[Recording]:
    recordings = []
    for source in TRAINING_SETS:
        takes = list(read_set(data, source, lambda name, _: name not in NEVER_TRAINED))
        console.print(f"{source}: {len(takes)} takes")
        recordings += takes
    return recordings


def train(recordings: Sequence[Recording], output: Path, checkpoints: Path, steps: int, console: Console) -> None:
    torch.set_num_threads(max(torch.get_num_threads() - 1, 1))  # one core makes the batches
    torch.manual_seed(0)
    make_folder(checkpoints)
    settings = Settings(
        name=f"{output.stem}-held-out",
        actions=list(ACTIONS.values()),
        body_classes=list(BODY_CLASSES),
        arm_classes=list(ARM_CLASSES),
        tokens=all_tokens(),
        calibration=[],
        unvalidated=unvalidated_actions(recordings),
    )
    encoder, decoder = Encoder(), Decoder(len(ACTIONS) + 1, len(settings.tokens))
    synthetic_rounds = min(steps // 10 + 2, 800)

    def stage(name: str, corpus: Corpus, encoder_steps: int, learning_rate: float) -> tuple[bytes, bytes]:
        batches = partial(frame_batch, corpus, encoder_steps)
        loss = partial(_encoder_loss, encoder)
        fit(encoder, batches, loss, encoder_steps, learning_rate, checkpoints / f"encoder-{name}.pt", console)
        decoder_steps = steps // 30 + 1
        captions = draw_captions(corpus, encoder, 16 * decoder_steps)
        sentences = partial(caption_batch, captions, list(ACTIONS), settings.tokens)
        loss = partial(caption_loss, decoder)
        fit(decoder, sentences, loss, decoder_steps, 4e-3, checkpoints / f"decoder-{name}.pt", console)
        return export_encoder(encoder), export_decoder(decoder)

    def write(path: Path, packed: bytes, corpus: Corpus) -> None:
        write_atomically(path, with_memory(packed, memory_of(encoder, corpus, min(steps, MEMORY_BATCHES))))

    corpus = Corpus([take for take in recordings if split_of(take) == "train"], synthetic_rounds)
    sample = torch.cat([frame_batch(corpus, 0, number)[0] for number in range(8)])
    encoder.mean, encoder.spread = sample.mean(dim=0), sample.std(dim=0) + 0.05
    graphs = stage("held-out", corpus, steps, 3e-3)
    console.print("calibrating on the validation performers")
    validation = [take for take in recordings if split_of(take) == "validation"]
    settings = replace(settings, calibration=calibrate(Model(settings, *graphs), validation))
    write(checkpoints / HELD_OUT_MODEL, pack(settings, *graphs), corpus)

    corpus = Corpus(recordings, synthetic_rounds)
    graphs = stage("all", corpus, steps // 3 + 1, 1.2e-3)
    write(output, pack(replace(settings, name=output.stem), *graphs), corpus)


def _encoder_loss(encoder: Encoder, batch: Sequence[Tensor]) -> Tensor:
    inputs, labels, takes = batch
    with fast_precision():
        _, body, arms = encoder(inputs, takes)
    return frame_loss(body, labels[:, BODY]) + frame_loss(arms, labels[:, ARMS])
