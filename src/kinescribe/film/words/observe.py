"""Showing views of a film to the model, in one pass and once only."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from kinescribe.film.analysis import Analysis
from kinescribe.film.boxes import Picture, cut_out
from kinescribe.film.cores import cores, spread
from kinescribe.film.frames import Film
from kinescribe.film.looks import LOOK_PIXELS
from kinescribe.film.words.captions import Phrase, captions_of
from kinescribe.film.words.claims import Claim
from kinescribe.film.words.doings import find_doings
from kinescribe.film.words.framing import View
from kinescribe.film.words.labels import Appearance, captioned_clothes, find_appearance, without_hues
from kinescribe.film.words.scenery import find_scenery
from kinescribe.film.words.viewer import Viewer, Views
from kinescribe.hub import WORDING
from kinescribe.progress import Progress

_SIDE = 384
"""Pixels. It takes half the time of the model's own 512. At 320 the model loses track of whom it is shown."""
_MOST_AT_ONCE = 4
"""Requests whose captions are written together, which shares the passes over the weights."""


class Request(NamedTuple):
    views: tuple[View, ...]
    body_shown: float | None = None
    """None for a scene."""
    travels: bool = False
    appearance: bool = False


_Shown = tuple[Request, list[Picture]]


class Observation(Struct):
    claims: list[Claim]
    appearance: Appearance | None = None


def observe(analysis: Analysis, requests: Sequence[Request], viewer: Viewer, progress: Progress) -> list[Observation]:
    known = {request: analysis.cache.get(("seen", WORDING, request), Observation) for request in requests}
    waiting = [request for request, observation in known.items() if observation is None]
    done = len(known) - len(waiting)
    for observed in spread(partial(_observed_together, viewer), _batches(analysis.film, waiting)):
        for request, observation in observed:
            known[request] = analysis.cache.put(("seen", WORDING, request), observation)
        done += len(observed)
        progress("Looking", done, len(known))
    return [known[request] or Observation([]) for request in requests]


def _batches(film: Film, requests: list[Request]) -> Iterator[list[_Shown]]:
    """As many for each core, so that the cores finish together."""
    shown, count = _shown(film, requests), cores() * math.ceil(len(requests) / cores() / _MOST_AT_ONCE)
    for number in range(count):
        if batch := list(islice(shown, (len(requests) + count - 1 - number) // count)):
            yield batch


def _shown(film: Film, requests: list[Request]) -> Iterator[_Shown]:
    """Each request, as soon as its last view has been decoded."""
    at_time = defaultdict(list)
    for request in requests:
        for view in request.views:
            at_time[view.time].append((request, view))
    held = defaultdict[Request, list[Picture]](list)
    for time, frame in film.frames_at(at_time):
        picture = frame.picture(LOOK_PIXELS)
        for request, view in at_time[time]:
            held[request].append(cut_out(picture, np.array(view.box) * np.tile(picture.shape[1::-1], 2), _SIDE, _SIDE))
            if len(held[request]) == len(request.views):
                yield request, held.pop(request)


def _observed_together(viewer: Viewer, batch: list[_Shown]) -> list[tuple[Request, Observation]]:
    views = viewer.look([picture for _, pictures in batch for picture in pictures])
    captions, observed, first = captions_of(views), [], 0
    for request, pictures in batch:
        own = slice(first, first := first + len(pictures))
        observed.append((request, _observed(request, views[own], captions[own], pictures)))
    return observed


def _observed(request: Request, views: Views, captions: list[list[Phrase]], pictures: list[Picture]) -> Observation:
    if request.body_shown is None:
        return Observation(find_scenery(views, captions))
    appearance = captioned_clothes(captions)
    if request.appearance:
        appearance = find_appearance(views, request.body_shown) + appearance
    if np.percentile(np.ptp(pictures[0][::8, ::8], axis=2), 95) < 10:
        appearance = without_hues(appearance)
    return Observation(find_doings(views, captions, request.body_shown, request.travels), appearance)
