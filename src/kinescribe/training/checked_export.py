"""Export a network to ONNX, and refuse a graph that doesn't agree with PyTorch."""

import io
import warnings
from collections.abc import Mapping, Sequence

import numpy as np
import torch
from torch import Tensor, nn

from kinescribe.errors import ModelError
from kinescribe.models.runtime import open_graph

_TOLERANCE = 1e-3


def export_checked(
    network: nn.Module,
    samples: Sequence[tuple[Tensor, ...]],
    inputs: Sequence[str],
    outputs: Sequence[str],
    free_axes: Mapping[str, Mapping[int, str]] | None = None,
) -> bytes:
    """The ONNX graph, traced on the first sample and checked on all. By default only first axes may vary."""
    graph = io.BytesIO()
    with warnings.catch_warnings(action="ignore"):  # the tracer's caveats are what the check below is for
        torch.onnx.export(
            network.eval(),
            samples[0],
            graph,  # type: ignore[arg-type]
            input_names=list(inputs),
            output_names=list(outputs),
            dynamic_axes=free_axes or {name: {0: "rows"} for name in (*inputs, *outputs)},
            opset_version=17,
            dynamo=False,
        )
    session = open_graph(graph.getvalue())
    for sample in samples:
        exported = session.run(None, {name: value.numpy() for name, value in zip(inputs, sample, strict=True)})
        with torch.no_grad():
            gap = np.max(
                [abs(ours.numpy() - theirs).max() for ours, theirs in zip(network(*sample), exported, strict=True)]
            )
        if not gap < _TOLERANCE:
            raise ModelError(f"the exported network differs from PyTorch's by {gap:.2g}; try another torch release")
    return graph.getvalue()
