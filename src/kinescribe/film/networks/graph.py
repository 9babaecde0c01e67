"""Writing an ONNX graph one operation at a time, with its matrix products in 8 bits."""

from collections.abc import Sequence
from functools import reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kinescribe.film.media.boxes import Floats

Value = str
"""The name of an input, or of an operation's result."""
Layer = tuple[Floats, Floats | None]
"""A weight, as outputs by inputs, and a bias."""

_ROTATION = reduce(np.kron, [np.array([[1, 1], [1, -1]], np.float32) / 2**0.5] * 5)
"""A transformer keeps huge values in a few channels, beside which the rest would round to nothing. A Hadamard matrix,
applied to both sides of a product, spreads them out and leaves the product as it was."""
_RUNTIMES_OWN = {"MatMulIntegerToFloat", "MultiHeadAttention", "QuickGelu", "FastGelu"}


_FLOAT = 1
"""ONNX's number for the type."""


class Graph:
    def __init__(self, exact: bool) -> None:
        """`exact` keeps every product in single precision."""
        import onnx

        self._onnx, self._exact = onnx, exact
        domains = [onnx.helper.make_opsetid("", 23), onnx.helper.make_opsetid("com.microsoft", 1)]
        self._model = onnx.helper.make_model(onnx.GraphProto(name="network"), opset_imports=domains, ir_version=11)
        self._graph = self._model.graph

    def input(self, name: str, kind: type = np.float32, shape: Sequence[int | None] | None = None) -> Value:
        helper = self._onnx.helper
        element = helper.np_dtype_to_tensor_dtype(np.dtype(kind))
        self._graph.input.append(helper.make_tensor_value_info(name, element, shape))
        return name

    def constant(self, value: Any) -> Value:
        """Add a constant. Python's floats become single precision."""
        name = f"constant {len(self._graph.initializer)}"
        array = np.asarray(value, np.float32 if isinstance(value, float) else None)
        self._graph.initializer.append(self._onnx.numpy_helper.from_array(array, name))
        return name

    def __call__(self, operation: str, *inputs: Any, **settings: Any) -> Value:
        return self.several(1, operation, *inputs, **settings)[0]

    def several(self, count: int, operation: str, *inputs: Any, **settings: Any) -> list[Value]:
        """Add an operation that has `count` results. Each input is the name of a value, or a constant."""
        names = [one if isinstance(one, str) else self.constant(one) for one in inputs]
        results = [f"{operation} {len(self._graph.node)}.{place}" for place in range(count)]
        domain = "com.microsoft" if operation in _RUNTIMES_OWN else ""
        self._graph.node.append(self._onnx.helper.make_node(operation, names, results, domain=domain, **settings))
        return results

    def linear(self, rows: Value, *layers: Layer) -> list[Value]:
        """Each layer's result on the same batch of sequences."""
        if self._exact:
            products = [self("MatMul", rows, weight.T) for weight, _ in layers]
        else:
            products = self._in_8_bits(rows, [weight for weight, _ in layers])
        return [
            one if bias is None else self("Add", one, bias) for one, (_, bias) in zip(products, layers, strict=True)
        ]

    def to_bytes(self, outputs: Sequence[Value]) -> bytes:
        self._graph.output.extend(map(self._onnx.helper.make_empty_tensor_value_info, outputs))
        return self._model.SerializeToString()

    def _in_8_bits(self, rows: Value, weights: list[Floats]) -> list[Value]:
        """The products in 8 bits. Each row has its own scale, so a result doesn't depend on the rest of the batch."""
        blocks = self("MatMul", self("Reshape", rows, [-1, len(_ROTATION)]), _ROTATION)
        turned = self("Reshape", blocks, self("Shape", rows))
        peak = self("Add", self("ReduceMax", self("Abs", turned), [-1]), 1e-9)
        step, zero = self.constant(1 / 127), self.constant(np.uint8(128))
        rounded = self("QuantizeLinear", self("Div", turned, peak), step, zero)
        return [
            self("Mul", self("MatMulIntegerToFloat", rounded, whole, step, scales, zero), peak)
            for whole, scales in map(in_bytes, weights)
        ]


def in_bytes(weight: Floats) -> tuple[NDArray[np.int8], Floats]:
    """A weight rotated and rounded to 8 bits, as inputs by outputs, with a scale for each output.

    Without VNNI, AVX2 adds the products of two neighbouring inputs in 16 bits, and clips the sum. No two neighbours'
    weights add up to more than 128 here, so nothing clips, and every processor gets the same sums.
    """
    turned = (_ROTATION @ weight.T.reshape(-1, len(_ROTATION), len(weight))).reshape(-1, len(weight))
    peaks = [np.maximum(part.max(0), -part.min(0)) for part in (turned, turned[::2] + turned[1::2])]
    scales = np.maximum(*peaks) / 127 + 1e-12
    turned /= scales
    return np.rint(turned, out=turned).astype(np.int8), scales


def embedded_patches(graph: Graph, layer: Layer, mean: float, spread: float) -> Value:
    """Rows and columns of patches, for the batch of pictures that is the graph's input.

    `mean` and `spread` are fractions of full brightness.
    """
    kernel, bias = layer
    planes = graph("Transpose", graph.input("pictures", np.uint8, [None] * 4), perm=[0, 3, 1, 2])
    pixels = graph("Sub", graph("Cast", planes, to=_FLOAT), mean * 255)
    maps = graph("Conv", pixels, kernel / (spread * 255), bias, strides=kernel.shape[2:])
    return graph("Transpose", maps, perm=[0, 2, 3, 1])
