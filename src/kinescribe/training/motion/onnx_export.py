"""Export the networks to ONNX, and refuse a graph that doesn't agree with PyTorch."""

import io
import warnings
from collections.abc import Sequence

import numpy as np
import onnxruntime
import torch
from torch import Tensor, nn

from kinescribe.errors import ModelError
from kinescribe.motion.features import FEATURE_COUNT
from kinescribe.motion.grammar import SLOTS
from kinescribe.motion.wording import DECODER_INPUTS, POSITIONS
from kinescribe.training.motion.decoder import HIDDEN, Decoder
from kinescribe.training.motion.encoder import WIDTH, Encoder

_TOLERANCE = 1e-3


def export_encoder(encoder: Encoder) -> bytes:
    samples = [(encoder.mean + encoder.spread * torch.randn(steps, FEATURE_COUNT),) for steps in (40, 1, 97)]
    return _export(encoder, samples, ["features"], ["states", "body", "arms"])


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
    return _export(decoder, samples, DECODER_INPUTS, ["scores", "next_hidden", "next_position"])


def _export(
    network: nn.Module, samples: Sequence[tuple[Tensor, ...]], inputs: Sequence[str], outputs: Sequence[str]
) -> bytes:
    """The first sample is traced, and all of them are checked."""
    graph = io.BytesIO()
    with warnings.catch_warnings(action="ignore"):  # the tracer's caveats are what the check below is for
        torch.onnx.export(
            network.eval(),
            samples[0],
            graph,  # type: ignore[arg-type]
            input_names=list(inputs),
            output_names=list(outputs),
            dynamic_axes={name: {0: "rows"} for name in (*inputs, *outputs)},
            opset_version=17,
            dynamo=False,
        )
    session = onnxruntime.InferenceSession(graph.getvalue(), providers=["CPUExecutionProvider"])
    for sample in samples:
        exported = session.run(None, {name: value.numpy() for name, value in zip(inputs, sample, strict=True)})
        with torch.no_grad():
            gap = np.max(
                [abs(ours.numpy() - theirs).max() for ours, theirs in zip(network(*sample), exported, strict=True)]
            )
        if not gap < _TOLERANCE:
            raise ModelError(f"the exported network differs from PyTorch's by {gap:.2g}; try another torch release")
    return graph.getvalue()
