"""Showing views of a film to the model, in one pass and once only."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from kinescribe.film.analysis import Analysis
from kinescribe.film.boxes import Picture, cut_out
from kinescribe.film.looks import LOOK_PIXELS
from kinescribe.film.words.captions import captions_of
from kinescribe.film.words.claims import Claim
from kinescribe.film.words.doings import find_doings
from kinescribe.film.words.framing import View
from kinescribe.film.words.labels import Appearance, captioned_clothes, find_appearance, without_hues
from kinescribe.film.words.scenery import find_scenery
from kinescribe.film.words.viewer import Viewer
from kinescribe.hub import WORDING
from kinescribe.progress import Progress


class Request(NamedTuple):
    views: tuple[View, ...]
    body_shown: float | None = None
    """None for a scene."""
    travels: bool = False
    appearance: bool = False


class Observation(Struct):
    claims: list[Claim]
    appearance: Appearance | None = None


def observe(analysis: Analysis, requests: Sequence[Request], viewer: Viewer, progress: Progress) -> list[Observation]:
    known = {request: analysis.cache.get(("seen", WORDING, request), Observation) for request in requests}
    waiting = [request for request, observation in known.items() if observation is None]
    held: dict[View, Picture] = {}
    for time, frame in analysis.film.frames_at(view.time for request in waiting for view in request.views):
        picture = frame.picture(LOOK_PIXELS)
        for view in (view for request in waiting for view in request.views if view.time == time):
            held[view] = cut_out(picture, np.array(view.box) * np.tile(picture.shape[1::-1], 2), 512, 512)
        for request in [request for request in waiting if set(request.views) <= held.keys()]:
            progress("Looking", len(known) - len(waiting), len(known))
            observation = _observed(request, viewer, [held[view] for view in request.views])
            known[request] = analysis.cache.put(("seen", WORDING, request), observation)
            waiting.remove(request)
        held = {view: held[view] for request in waiting for view in request.views if view in held}
    return [known[request] or Observation([]) for request in requests]


def _observed(request: Request, viewer: Viewer, pictures: list[Picture]) -> Observation:
    views = viewer.look(pictures)
    captions = captions_of(views)
    if request.body_shown is None:
        return Observation(find_scenery(views, captions))
    appearance = captioned_clothes(captions)
    if request.appearance:
        appearance = find_appearance(views, request.body_shown) + appearance
    if np.percentile(np.ptp(pictures[0][::8, ::8], axis=2), 95) < 10:
        appearance = without_hues(appearance)
    return Observation(find_doings(views, captions, request.body_shown, request.travels), appearance)
