"""Opening and running ONNX graphs with ONNX Runtime."""

import math
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from kinescribe.errors import ModelError
from kinescribe.models.threads import map_blocks

Session: TypeAlias = onnxruntime.InferenceSession

_CPU, _GPU = "CPUExecutionProvider", "CUDAExecutionProvider"
_ONLY_FATAL = 4


def open_graph(graph: Path | bytes, optimise: bool = False, gpu: bool = False, threads: int = 1) -> Session:
    """Open a graph, by default on one core, since callers run several side by side. `gpu` uses one if there is one.

    Optimising takes longer than describing a short take, so it is only for graphs that run faster for it.
    """
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    options.enable_mem_pattern = False  # it keeps a plan for each shape of input
    options.log_severity_level = _ONLY_FATAL  # an error is raised too
    if not optimise:
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    try:
        return Session(graph, options, providers=[_GPU, _CPU] if gpu and has_gpu() else [_CPU])
    except Exception as error:  # ONNX Runtime's errors share no narrower base
        raise ModelError("holds a network that ONNX Runtime can't load; train or copy it again") from error


@cache
def has_gpu() -> bool:
    """Whether CUDA works. A build for it falls back to the processor with no card or driver, so this tries a graph."""
    if _GPU not in onnxruntime.get_available_providers():
        return False
    from onnxruntime.datasets import get_example

    return _GPU in Session(get_example("sigmoid.onnx"), providers=[_GPU, _CPU]).get_providers()


def run_in_blocks(
    network: Callable[[NDArray[Any]], list[NDArray[Any]]],
    inputs: NDArray[Any],
    at_once: int,
    context: int,
    stride: int = 1,
) -> list[NDArray[Any]]:
    """The network's outputs, a row for every `stride` inputs, for a sequence of any length in bounded memory.

    Each block of `at_once` rows sees `context` rows either side.
    """

    def run(first: int) -> list[NDArray[Any]]:
        lead = min(first, context)
        window = inputs[(first - lead) * stride : (first + at_once + context) * stride]
        return [out[lead : lead + at_once] for out in network(window)]

    rows = math.ceil(len(inputs) / stride)
    firsts, wholes = range(0, rows, at_once), list[NDArray[Any]]()
    for first, outputs in zip(firsts, map_blocks(run, firsts), strict=True):
        wholes = wholes or [np.empty((rows, *out.shape[1:]), out.dtype) for out in outputs]
        for whole, out in zip(wholes, outputs, strict=True):
            whole[first : first + at_once] = out
    return wholes
