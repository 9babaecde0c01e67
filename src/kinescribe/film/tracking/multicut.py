"""Splitting a graph into groups, where positive edges attract and negative edges repel."""

import numpy as np
from bioimage_cpp.graph import UndirectedGraph, connected_components
from bioimage_cpp.graph.multicut import KernighanLinMulticut, MulticutObjective
from numpy.typing import NDArray

NEVER = -1e6
"""The weight between two things that can't be one, such as two heads in one frame."""


def multicut(count: int, pairs: NDArray[np.integer], weights: NDArray[np.floating]) -> list[NDArray[np.intp]]:
    """The members of each group, with groups in the order of their first members. No pair may be listed twice."""
    if not len(pairs):
        return list(np.arange(count)[:, None])
    objective = MulticutObjective(_graph(count, pairs), weights.astype(float))
    return _groups(KernighanLinMulticut().optimize(objective))


def connected(count: int, pairs: NDArray[np.integer]) -> list[NDArray[np.intp]]:
    return _groups(connected_components(_graph(count, pairs)))


def _graph(count: int, pairs: NDArray[np.integer]) -> UndirectedGraph:
    return UndirectedGraph.from_edges(count, np.ascontiguousarray(pairs, np.uint64))


def _groups(labels: NDArray[np.integer]) -> list[NDArray[np.intp]]:
    order = np.argsort(labels, kind="stable")
    return sorted(np.split(order, np.flatnonzero(np.diff(labels[order])) + 1), key=lambda group: group[0])
