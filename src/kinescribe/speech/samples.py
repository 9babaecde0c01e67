"""Sound as arrays of samples: converting it to and from FFmpeg's frames, and filtering it."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import chain
from typing import Protocol

import av
import numpy as np
from numpy.typing import NDArray

Samples = NDArray[np.float32]
"""A row for each instant, and a column for each channel."""
RATE = 48_000


class Soundtrack(Protocol):
    """What the voice is mixed over: sound at `RATE`, read in order from the second `start`."""

    layout: str
    start: float

    def read(self, count: int, at_least: int = 0) -> Samples: ...

    def silence(self, count: int) -> Samples: ...


def samples_of(frame: av.AudioFrame) -> Samples:
    """The samples of a frame in the packed format `flt`."""
    return np.asarray(frame.to_ndarray(), np.float32).reshape(frame.samples, -1)


def as_frames(blocks: Iterable[Samples], layout: str, rate: int = RATE) -> Iterator[av.AudioFrame]:
    done = 0
    for block in blocks:
        frame = av.AudioFrame.from_ndarray(block.reshape(1, -1), "flt", layout)
        frame.rate, frame.time_base, frame.pts = rate, Fraction(1, rate), done
        done += len(block)
        yield frame


def filtered(blocks: Iterable[Samples], layout: str, rate: int, *filters: tuple[str, str]) -> Iterator[Samples]:
    """Pass sound through FFmpeg's filters, each given as its name and options. The result is at `RATE`."""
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
