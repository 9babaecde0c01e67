"""The true links between a script's roles and tracks, from labelled head boxes."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from kinescribe.film.grounding.linker.link import Links
from kinescribe.film.grounding.script.records import Script
from kinescribe.film.identity.footage import Clip
from kinescribe.film.media.boxes import Boxes, iou
from kinescribe.film.tracking.scan import SAMPLES_A_SECOND
from kinescribe.film.tracking.tracks import HeadTrack

OVERLAP = 0.5


class NamedHead(NamedTuple):
    time: float
    role: int | None
    box: Boxes


def covering_track(tracks: list[HeadTrack], head: NamedHead) -> int | None:
    """§6.1: the track that passes through the head's frame and overlaps its box most."""
    overlaps = {
        index: iou(np.array([np.interp(head.time, track.times, edge) for edge in track.boxes.T]), head.box)
        for index, track in enumerate(tracks)
        if track.start - 0.6 / SAMPLES_A_SECOND <= head.time <= track.end + 0.6 / SAMPLES_A_SECOND
    }
    return max(
        (index for index in overlaps if overlaps[index] >= OVERLAP),
        key=lambda index: float(overlaps[index]),
        default=None,
    )


def true_links(tracks: list[HeadTrack], script: Script, clips: list[Clip], heads: list[NamedHead]) -> Links:
    """Each sentence's true links. A track may pass from one head to another, so the label nearest in time decides."""
    labels = defaultdict(list)
    for head in heads:
        labels[covering_track(tracks, head)].append(head)
    links = []
    for sentence, clip in zip(script.sentences, clips, strict=True):
        figures = defaultdict(list)
        for index, figure in enumerate(clip.figures):
            if own := next((labels[track] for track in figure.tracks if labels[track]), None):
                figures[min(own, key=lambda head: abs(2 * head.time - clip.start - clip.end)).role].append(index)
        links.append({role: figures[role] for role in sentence.roles if figures[role]})
    return links
