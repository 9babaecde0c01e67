"""Arithmetic on stretches of time, such as the lines of a film's dialogue."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from itertools import chain
from operator import itemgetter

Span = tuple[float, float]


def merged(spans: Iterable[Span], end: float) -> list[Span]:
    """The spans in order, cut to between 0 and `end`, and joined where no word would fit between them."""
    joined: list[Span] = []
    for first, last in sorted((round(max(first, 0), 3), round(min(last, end), 3)) for first, last in spans):
        if last <= first:
            continue
        if joined and first - joined[-1][1] < 0.3:
            first, last = joined[-1][0], max(joined.pop()[1], last)
        joined.append((first, last))
    return joined


def uncovered(spans: Iterable[Span], cover: list[Span]) -> list[Span]:
    """The parts of `spans` that lie outside `cover`, which is merged."""
    parts = []
    for first, last in spans:
        edges = [first, *chain(*overlapping((first, last), cover)), last]
        parts += [(start, end) for start, end in zip(edges[::2], edges[1::2], strict=True) if start < end]
    return parts


def overlapping(span: Span, others: list[Span]) -> list[Span]:
    """Those of `others`, which is merged, that share time with `span`."""
    return others[bisect_right(others, span[0], key=itemgetter(1)) : bisect_left(others, span[1], key=itemgetter(0))]


def length_of(spans: Iterable[Span]) -> float:
    return sum(last - first for first, last in spans)
