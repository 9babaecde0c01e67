"""The encoder and the decoder as ONNX graphs."""

import torch

from kinescribe.motion.features import FEATURE_COUNT
from kinescribe.motion.grammar import SLOTS
from kinescribe.motion.wording import DECODER_INPUTS, POSITIONS
from kinescribe.training.checked_export import export_checked
from kinescribe.training.motion.decoder import HIDDEN, Decoder
from kinescribe.training.motion.encoder import WIDTH, Encoder


def export_encoder(encoder: Encoder) -> bytes:
    samples = [(encoder.mean + encoder.spread * torch.randn(steps, FEATURE_COUNT),) for steps in (40, 1, 97)]
    return export_checked(encoder, samples, ["features"], ["states", "body", "arms"])


def export_decoder(decoder: Decoder) -> bytes:
    samples = [
        (
            torch.randn(rows, POSITIONS, WIDTH),
            torch.rand(rows, 2, POSITIONS),
            torch.arange(rows),
            torch.rand(rows, len(SLOTS)).round(),
            torch.arange(rows),
            torch.rand(rows, HIDDEN),
            torch.rand(rows) * (POSITIONS - 1),
        )
        for rows in (3, 1, 7)
    ]
    return export_checked(decoder, samples, DECODER_INPUTS, ["scores", "next_hidden", "next_position", "attention"])
