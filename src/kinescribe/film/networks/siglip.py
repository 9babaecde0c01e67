"""SigLIP's encoders: SmolVLM's, which makes tokens of a picture, and SigLIP 2's pair for pictures and phrases."""

import numpy as np

from kinescribe.film.networks.converted import Weights
from kinescribe.film.networks.graph import Graph, Value, embedded_patches

WIDTH = 768
_HEADS, _LAYERS = 12, 12
_GRID, _POOL = 32, 4


def sight(graph: Graph, weights: Weights) -> list[Value]:
    """From a batch of square pictures, SmolVLM's 64 tokens for each.

    It was trained on 512 pixels a side. A smaller picture's result is enlarged to the same grid, because the language
    model invents more when it gets fewer tokens.
    """
    own = weights / "model.vision_model"
    patches = embedded_patches(graph, own.layer("embeddings.patch_embedding"), 0.5, 0.5)
    table = own["embeddings.position_embedding.weight"].reshape(1, _GRID, _GRID, WIDTH)
    places = graph("Resize", table, "", "", graph("Shape", patches, start=1, end=3), axes=[1, 2])
    states = _encoded(graph, own, graph("Reshape", graph("Add", patches, places), [0, -1, WIDTH]))
    normal = _normal(graph, own, "post_layernorm", states)
    grid, side = graph("Reshape", normal, graph("Shape", patches)), _GRID // _POOL
    enlarged = graph("Resize", grid, "", "", [_GRID, _GRID], axes=[1, 2], mode="linear")
    squares = graph("Transpose", graph("Reshape", enlarged, [0, side, _POOL, side, -1]), perm=[0, 1, 3, 2, 4])
    pooled = graph("Reshape", squares, [0, side**2, -1])
    return graph.linear(pooled, weights.layer("model.connector.modality_projection.proj", biased=False))


def picture_embedding(graph: Graph, weights: Weights) -> list[Value]:
    """From one picture of 224 pixels a side, its embedding."""
    own, head = weights / "vision_model", weights / "vision_model.head"
    patches = graph(
        "Reshape", embedded_patches(graph, own.layer("embeddings.patch_embedding"), 0.5, 0.5), [0, -1, WIDTH]
    )
    states = _encoded(graph, own, graph("Add", patches, own["embeddings.position_embedding.weight"]))
    query, *others = zip(*(np.split(head[f"attention.in_proj_{part}"], 3) for part in ("weight", "bias")), strict=True)
    keys, values = graph.linear(_normal(graph, own, "post_layernorm", states), *others)
    attended = graph("MultiHeadAttention", head["probe"] @ query[0].T + query[1], keys, values, num_heads=_HEADS)
    (pooled,) = graph.linear(attended, head.layer("attention.out_proj"))
    return [_with_mlp(graph, head, "layernorm", pooled)]


def phrase_embedding(graph: Graph, weights: Weights) -> list[Value]:
    """From a batch of 64 embedded tokens each, the phrases' embeddings."""
    own = weights / "text_model"
    states = _encoded(graph, own, graph("Add", graph.input("tokens"), own["embeddings.position_embedding.weight"]))
    return graph.linear(
        _normal(graph, own, "final_layer_norm", graph("Gather", states, [-1], axis=1)), own.layer("head")
    )


def _encoded(graph: Graph, weights: Weights, states: Value) -> Value:
    for number in range(_LAYERS):
        layer = weights / f"encoder.layers.{number}"
        normal = _normal(graph, layer, "layer_norm1", states)
        parts = graph.linear(normal, *(layer.layer(f"self_attn.{part}_proj") for part in "qkv"))
        attended = graph("MultiHeadAttention", *parts, num_heads=_HEADS)
        states = graph("Add", states, *graph.linear(attended, layer.layer("self_attn.out_proj")))
        states = _with_mlp(graph, layer, "layer_norm2", states)
    return states


def _with_mlp(graph: Graph, layer: Weights, norm: str, states: Value) -> Value:
    wide = graph("FastGelu", *graph.linear(_normal(graph, layer, norm, states), layer.layer("mlp.fc1")))
    return graph("Add", states, *graph.linear(wide, layer.layer("mlp.fc2")))


def _normal(graph: Graph, weights: Weights, name: str, states: Value) -> Value:
    return graph("LayerNormalization", states, *weights.layer(name), epsilon=1e-6)
