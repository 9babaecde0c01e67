"""Samples through FFmpeg's filters."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import chain

import av

from kinescribe.film.sound import RATE, Samples, as_frames, samples_of


def filtered(blocks: Iterable[Samples], layout: str, rate: int, *filters: tuple[str, str]) -> Iterator[Samples]:
    """Through each filter, given as its name and options, and out at `RATE`."""
    graph = av.filter.Graph()
    graph.threads = 1
    graph.link_nodes(
        graph.add_abuffer(format="flt", sample_rate=rate, layout=layout, time_base=Fraction(1, rate)),
        *(graph.add(name, options) for name, options in filters),
        graph.add("aformat", f"sample_fmts=flt:sample_rates={RATE}"),
        graph.add("abuffersink"),
    ).configure()
    for frame in chain(as_frames(blocks, layout, rate), [None]):
        graph.push(frame)
        with suppress(av.BlockingIOError, av.EOFError):
            while isinstance(pulled := graph.pull(), av.AudioFrame):
                yield samples_of(pulled)
