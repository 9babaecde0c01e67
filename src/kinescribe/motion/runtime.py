"""Running a network with ONNX Runtime."""

import math
from collections.abc import Callable

import numpy as np
import onnxruntime

from kinescribe.errors import ModelError
from kinescribe.motion.joints import Array
from kinescribe.motion.threads import in_threads


def run_in_blocks(
    network: Callable[[Array], list[Array]], inputs: Array, at_once: int, context: int, stride: int = 1
) -> list[Array]:
    """The network's outputs, a row for every `stride` inputs, for a take of any length in bounded memory.

    Each block of `at_once` rows sees `context` rows either side.
    """

    def run(first: int) -> list[Array]:
        lead = min(first, context)
        window = inputs[(first - lead) * stride : (first + at_once + context) * stride]
        return [out[lead : lead + at_once] for out in network(window)]

    rows = math.ceil(len(inputs) / stride)
    firsts, wholes = range(0, rows, at_once), list[Array]()
    for first, outputs in zip(firsts, in_threads(run, firsts), strict=True):
        wholes = wholes or [np.empty((rows, *out.shape[1:]), out.dtype) for out in outputs]
        for whole, out in zip(wholes, outputs, strict=True):
            whole[first : first + at_once] = out
    return wholes


def session(graph: bytes) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # a long take's blocks are shared among the cores instead
    # Optimising these graphs takes longer than describing a short take, and they run no faster for it.
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.log_severity_level = 4
    try:
        return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
    except Exception as error:  # ONNX Runtime's errors share no narrower base
        raise ModelError("holds a network that ONNX Runtime can't load; train or copy it again") from error
