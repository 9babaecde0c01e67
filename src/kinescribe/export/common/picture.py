"""A film's size and frames, from its description or else from the film."""

from importlib.util import find_spec
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from kinescribe.description import Description
from kinescribe.errors import InputError, reading
from kinescribe.export.common.options import Options
from kinescribe.export.common.times import rate_of, span_of
from kinescribe.extras import require
from kinescribe.storage.source_file import find_source

MAX_FRAMES = 10_000_000
_MAX_PIXELS = 100_000


def film_at_hand(description: Description, options: Options) -> Path | None:
    """The described film, or None if it can't be found. A missing one is an error only if the user named it."""
    try:
        return find_source(description, options.saved, options.source)
    except InputError:
        if options.source:
            raise
        return None


def picture_size(description: Description, options: Options) -> tuple[int, int]:
    width, height = description.source.width, description.source.height
    if isinstance(width, int) and isinstance(height, int):
        if not (0 < width <= _MAX_PIXELS and 0 < height <= _MAX_PIXELS):
            raise InputError(f"the source is {width} by {height} pixels; correct its width and height")
        return width, height
    if not (path := film_at_hand(description, options)):
        cause = (
            "holds no picture size, and its film is missing or has changed; put the film beside it, or give --source"
        )
        raise InputError(cause, options.saved)
    require("Reading a film's size", "film")
    from kinescribe.film.media.frames import Film

    with reading(path):
        return Film(path).size


def frame_times(description: Description, options: Options) -> NDArray[np.float64]:
    """Each frame's time. They are read from the film where it can be found, since a phone's frames come unevenly."""
    if not (find_spec("av") and (path := film_at_hand(description, options))):
        return _even_times(description)
    from kinescribe.film.media.container import main_video, open_container, packets

    with reading(path), open_container(path) as container:
        stream = main_video(container)
        shown = (packet for packet in packets(container, stream, 1 / rate_of(description)) if not packet.is_discard)
        stamps = np.sort([packet.pts or 0 for packet in shown]) * float(stream.time_base or 1)
    return stamps - stamps[0] if len(stamps) else _even_times(description)


def _even_times(description: Description) -> NDArray[np.float64]:
    fps = rate_of(description)
    frames = max(round(span_of(0, description.source.duration, "the source")[1] / 1000 * fps), 1)
    if frames > MAX_FRAMES:
        raise InputError(f"the source has more than the limit of {MAX_FRAMES:,} frames; check its duration and fps")
    return np.arange(frames) / fps
