"""Showing views of a film to the vision-language model, in one pass over the film and with cached results."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice
from typing import NamedTuple

import numpy as np

from kinescribe.film.identity.analysis import Analysis
from kinescribe.film.identity.looks import LOOK_PIXELS
from kinescribe.film.media.boxes import Picture, cut_out
from kinescribe.film.media.cache import source_digest
from kinescribe.film.media.frames import Film
from kinescribe.film.perceive.events import Event
from kinescribe.film.perceive.picture.actions import find_actions
from kinescribe.film.perceive.picture.appearance import captioned_clothes, doubting_hues, find_appearance
from kinescribe.film.perceive.picture.captions import Phrase, captions_of
from kinescribe.film.perceive.picture.framing import View
from kinescribe.film.perceive.picture.scenery import find_scenery
from kinescribe.film.perceive.picture.vlm import Views, VisionLanguageModel
from kinescribe.models.pins import WORDING
from kinescribe.models.runtime import has_gpu
from kinescribe.models.threads import cores, in_threads
from kinescribe.progress import Progress

_SIDE = 384
"""A view's side in pixels. It takes half the time of the model's own 512. At 320 the model confuses people."""
_MOST_AT_ONCE = 4
"""How many requests are captioned in one batch."""


class Request(NamedTuple):
    views: tuple[View, ...]
    body_shown: float | None = None
    """None for a scene."""
    travels: bool = False
    appearance: bool = False


_Shown = tuple[Request, list[Picture]]


def observe(
    analysis: Analysis, requests: Sequence[Request], model: VisionLanguageModel, progress: Progress
) -> list[list[Event]]:
    """The events of each request, without their times or track."""
    asked = ("seen", WORDING, has_gpu(), source_digest(__name__))
    known = {request: analysis.cache.get((*asked, request), list[Event]) for request in requests}
    waiting = [request for request, observation in known.items() if observation is None]
    done = len(known) - len(waiting)
    for observed in in_threads(partial(_observed_together, model), _batches(analysis.film, waiting)):
        for request, observation in observed:
            known[request] = analysis.cache.put((*asked, request), observation)
        done += len(observed)
        progress("Looking", done, len(known))
    return [known[request] or [] for request in requests]


def _batches(film: Film, requests: list[Request]) -> Iterator[list[_Shown]]:
    """The requests in batches, equally many for each core, so that the cores finish together."""
    shown, count = _shown(film, requests), cores() * math.ceil(len(requests) / cores() / _MOST_AT_ONCE)
    for number in range(count):
        if batch := list(islice(shown, (len(requests) + count - 1 - number) // count)):
            yield batch


def _shown(film: Film, requests: list[Request]) -> Iterator[_Shown]:
    """Yield each request with its pictures, as soon as the last has been decoded."""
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


def _observed_together(model: VisionLanguageModel, batch: list[_Shown]) -> list[tuple[Request, list[Event]]]:
    views = model.look([picture for _, pictures in batch for picture in pictures])
    captions, observed, first = captions_of(views), [], 0
    for request, pictures in batch:
        own = slice(first, first := first + len(pictures))
        observed.append((request, _observed(request, views[own], captions[own], pictures)))
    return observed


def _observed(request: Request, views: Views, captions: list[list[Phrase]], pictures: list[Picture]) -> list[Event]:
    if request.body_shown is None:
        return find_scenery(views, captions)
    appearance = captioned_clothes(captions)
    if request.appearance:
        appearance = find_appearance(views, request.body_shown) + appearance
    if np.percentile(np.ptp(pictures[0][::8, ::8], axis=2), 95) < 10:
        appearance = doubting_hues(appearance)
    return find_actions(views, captions, request.body_shown, request.travels) + appearance
