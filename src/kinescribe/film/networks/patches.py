"""A picture as a grid of patches."""

import numpy as np

from kinescribe.film.networks.graph import Graph, Layer, Value

_FLOAT = 1
"""ONNX's number for the type."""


def embedded_patches(graph: Graph, layer: Layer, mean: float, spread: float) -> Value:
    """Rows and columns of patches, for the batch of pictures that is the graph's input.

    `mean` and `spread` are fractions of full brightness.
    """
    kernel, bias = layer
    planes = graph("Transpose", graph.input("pictures", np.uint8, 4), perm=[0, 3, 1, 2])
    pixels = graph("Sub", graph("Cast", planes, to=_FLOAT), mean * 255)
    maps = graph("Conv", pixels, kernel / (spread * 255), bias, strides=kernel.shape[2:])
    return graph("Transpose", maps, perm=[0, 2, 3, 1])
