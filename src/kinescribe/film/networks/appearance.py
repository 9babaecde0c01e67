"""DINOv2, for pictures of 8 by 8 patches."""

import cv2
import numpy as np

from kinescribe.film.networks.converted import Weights
from kinescribe.film.networks.graph import Graph, Value, embedded_patches

GRID, PATCH, WIDTH = 8, 14, 384
TAPPED = (6, 9, 12)
"""The layers whose patches are given."""
_TRAINED_GRID, _HEADS = 37, 6


def appearance(graph: Graph, weights: Weights) -> list[Value]:
    """From a batch of pictures: the model's summary of each, and then each tapped layer's normalised patches."""
    states, tapped = _embedded(graph, weights / "embeddings"), []
    for number in range(max(TAPPED)):
        layer = weights / f"encoder.layer.{number}"
        normal = graph("LayerNormalization", states, *layer.layer("norm1"), epsilon=1e-6)
        parts = graph.linear(normal, *(layer.layer(f"attention.attention.{one}") for one in ("query", "key", "value")))
        attended = graph("MultiHeadAttention", *parts, num_heads=_HEADS)
        (change,) = graph.linear(attended, layer.layer("attention.output.dense"))
        states = graph("Add", states, graph("Mul", change, layer["layer_scale1.lambda1"]))
        normal = graph("LayerNormalization", states, *layer.layer("norm2"), epsilon=1e-6)
        (change,) = graph.linear(graph("Gelu", *graph.linear(normal, layer.layer("mlp.fc1"))), layer.layer("mlp.fc2"))
        states = graph("Add", states, graph("Mul", change, layer["layer_scale2.lambda1"]))
        if number + 1 in TAPPED:
            patches = graph("Gather", states, np.arange(1, 1 + GRID**2).reshape(GRID, GRID), axis=1)
            tapped.append(graph("LayerNormalization", patches, np.ones(WIDTH, np.float32)))
    first = graph("Gather", states, 0, axis=1)
    return [graph("LayerNormalization", first, *weights.layer("layernorm"), epsilon=1e-6), *tapped]


def _embedded(graph: Graph, weights: Weights) -> Value:
    grid = embedded_patches(graph, weights.layer("patch_embeddings.projection"), 0.45, 0.226)
    patches = graph("Reshape", grid, [0, -1, WIDTH])
    first, table = np.split(weights["position_embeddings"][0], [1])
    shrink = cv2.resize(np.eye(_TRAINED_GRID, dtype=np.float32), (_TRAINED_GRID, GRID), interpolation=cv2.INTER_CUBIC)
    places = np.kron(shrink, shrink) @ table
    return graph("Add", graph("Pad", patches, [0, 1, 0, 0, 0, 0]), np.vstack([first + weights["cls_token"][0], places]))
