"""SmolVLM's language model (a Llama), with a key-value cache so that it can carry on from what it has read."""

from collections.abc import Iterable, Sequence
from functools import cache, cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from kinescribe.film.media.boxes import Floats
from kinescribe.film.networks.converted import Network, Weights, weights_of
from kinescribe.film.networks.graph import Graph, Value
from kinescribe.models.hub import model_folder
from kinescribe.models.pins import WORDING

Memory = list[Floats]
"""Each layer's keys and values, for a batch of sequences."""

_LAYERS, _HEADS, _SHARED_HEADS, _HEAD_WIDTH = 32, 15, 5, 64
_ROTARY_BASE, _LONGEST = 100_000, 512


class Language:
    def __init__(self, models: Path | None) -> None:
        self._reader, self._words = (Network(recipe, WORDING, models) for recipe in (_language, _vocabulary))
        self._models, self._row = models, cache(self._read_row)

    def embedded(self, tokens: Iterable[int]) -> Floats:
        return np.array([self._row("model.text_model.embed_tokens.weight", token) for token in tokens])

    def unembedded(self, tokens: Iterable[int]) -> Floats:
        """The tokens' output embeddings. A state's product with one is that token's log odds of coming next."""
        return np.array([self._row("lm_head.weight", token) for token in tokens])

    def read(
        self,
        tokens: Floats,
        memory: Memory | None = None,
        wanted: Sequence[int] = (-1,),
        visible: NDArray[np.bool_] | None = None,
    ) -> tuple[Floats, Memory]:
        """The states at the `wanted` places of a batch of embedded tokens, and the memory with those tokens added.

        Each token sees the whole memory, and the tokens that its row of `visible` marks, by default those up to it.
        """
        count, length = tokens.shape[:2]
        memory = memory or [np.zeros((count, _SHARED_HEADS, 0, _HEAD_WIDTH), np.float32)] * 2 * _LAYERS
        visible = np.tri(length, dtype=bool) if visible is None else visible
        visible = np.hstack([np.ones((length, memory[0].shape[2]), bool), visible])
        inputs = {
            "tokens": tokens,
            "places": np.tile(visible.sum(1, dtype=np.int64) - 1, (count, 1)),
            "mask": np.where(visible, 0, -1e30).astype(np.float32),
            "wanted": np.array(wanted, np.int64),
        }
        states, *memory = self._reader(**inputs, **{f"memory {n}": part for n, part in enumerate(memory)})
        return states, memory

    def likeliest(self, states: Floats) -> NDArray[np.intp]:
        """The token that follows each sequence's last state."""
        return self._words(states=states)[0][:, -1].argmax(1)

    def _read_row(self, table: str, token: int) -> Floats:
        with weights_of(WORDING, self._folder) as weights:
            return weights.row(table, token)

    @cached_property
    def _folder(self) -> Path:
        return model_folder(WORDING, self._models)


def _vocabulary(graph: Graph, weights: Weights) -> list[Value]:
    return graph.linear(graph.input("states"), weights.layer("lm_head", False))


def _language(graph: Graph, weights: Weights) -> list[Value]:
    weights /= "model.text_model"
    states, mask, places = graph.input("tokens"), graph.input("mask"), graph.input("places", np.int64)
    angles = np.outer(np.arange(_LONGEST), _ROTARY_BASE ** -(np.arange(0, _HEAD_WIDTH, 2) / _HEAD_WIDTH))
    turns = [graph.constant(part(angles).astype(np.float32)) for part in (np.cos, np.sin)]
    memory = []
    for number in range(_LAYERS):
        layer = weights / f"layers.{number}"
        normal = graph("RMSNormalization", states, layer["input_layernorm.weight"], epsilon=1e-5)
        queries, keys, values = graph.linear(normal, *(layer.layer(f"self_attn.{part}_proj", False) for part in "qkv"))
        attended, *remembered = graph.several(
            3,
            "Attention",
            graph("RotaryEmbedding", queries, *turns, places, num_heads=_HEADS),
            graph("RotaryEmbedding", keys, *turns, places, num_heads=_SHARED_HEADS),
            values,
            mask,
            *(graph.input(f"memory {2 * number + part}") for part in (0, 1)),
            q_num_heads=_HEADS,
            kv_num_heads=_SHARED_HEADS,
        )
        memory += remembered
        if number == _LAYERS - 1:  # nothing attends to the other places any more
            wanted = graph.input("wanted", np.int64)
            states, attended = (graph("Gather", part, wanted, axis=1) for part in (states, attended))
        states = graph("Add", states, *graph.linear(attended, layer.layer("self_attn.o_proj", False)))
        normal = graph("RMSNormalization", states, layer["post_attention_layernorm.weight"], epsilon=1e-5)
        gate, wide = graph.linear(normal, *(layer.layer(f"mlp.{part}_proj", False) for part in ("gate", "up")))
        gated = graph("Mul", graph("QuickGelu", gate, alpha=1.0), wide)
        states = graph("Add", states, *graph.linear(gated, layer.layer("mlp.down_proj", False)))
    return [graph("RMSNormalization", states, weights["norm.weight"], epsilon=1e-5), *memory]
