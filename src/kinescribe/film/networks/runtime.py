"""Running a network with ONNX Runtime: on one core, since several run side by side, or on a GPU."""

from functools import cache
from pathlib import Path

import onnxruntime

_CPU, _GPU = "CPUExecutionProvider", "CUDAExecutionProvider"
_ONLY_FATAL = 4
_PROBE = Path(__file__).parents[1] / "heads-1.onnx"


@cache
def has_gpu() -> bool:
    """A build for CUDA falls back to the processor when there is no card or driver, and only trying shows that."""
    if _GPU not in onnxruntime.get_available_providers():
        return False
    return _GPU in onnxruntime.InferenceSession(_PROBE, providers=[_GPU, _CPU]).get_providers()


def session_of(model: Path | bytes, optimise: bool = True) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.enable_mem_pattern = False  # it keeps a plan for each shape of input
    options.log_severity_level = _ONLY_FATAL  # an error is raised too
    if not optimise:
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    return onnxruntime.InferenceSession(model, options, providers=[_GPU, _CPU] if has_gpu() else [_CPU])
