"""SmolVLM's picture encoder (SigLIP), with the projection that makes tokens of its patches."""

from kinescribe.film.networks.converted import Weights
from kinescribe.film.networks.graph import Graph, Value, embedded_patches

_GRID, _WIDTH, _HEADS, _LAYERS, _POOL = 32, 768, 12, 12, 4


def sight(graph: Graph, weights: Weights) -> list[Value]:
    """From a batch of square pictures, the 64 tokens of each.

    It was trained on 512 pixels a side. A smaller picture's result is enlarged to the same grid, because the language
    model invents more when it gets fewer tokens.
    """
    own = weights / "model.vision_model"
    patches = embedded_patches(graph, own.layer("embeddings.patch_embedding"), 0.5, 0.5)
    table = own["embeddings.position_embedding.weight"].reshape(1, _GRID, _GRID, _WIDTH)
    places = graph("Resize", table, "", "", graph("Shape", patches, start=1, end=3), axes=[1, 2])
    states = graph("Reshape", graph("Add", patches, places), [0, -1, _WIDTH])
    for number in range(_LAYERS):
        layer = own / f"encoder.layers.{number}"
        normal = graph("LayerNormalization", states, *layer.layer("layer_norm1"), epsilon=1e-6)
        parts = graph.linear(normal, *(layer.layer(f"self_attn.{part}_proj") for part in "qkv"))
        attended = graph("MultiHeadAttention", *parts, num_heads=_HEADS)
        states = graph("Add", states, *graph.linear(attended, layer.layer("self_attn.out_proj")))
        normal = graph("LayerNormalization", states, *layer.layer("layer_norm2"), epsilon=1e-6)
        wide = graph("FastGelu", *graph.linear(normal, layer.layer("mlp.fc1")))
        states = graph("Add", states, *graph.linear(wide, layer.layer("mlp.fc2")))
    normal = graph("LayerNormalization", states, *own.layer("post_layernorm"), epsilon=1e-6)
    grid, side = graph("Reshape", normal, graph("Shape", patches)), _GRID // _POOL
    enlarged = graph("Resize", grid, "", "", [_GRID, _GRID], axes=[1, 2], mode="linear")
    squares = graph("Transpose", graph("Reshape", enlarged, [0, side, _POOL, side, -1]), perm=[0, 1, 3, 2, 4])
    pooled = graph("Reshape", squares, [0, side**2, -1])
    return graph.linear(pooled, weights.layer("model.connector.modality_projection.proj", biased=False))
