"""Named head boxes, as the truth about who a sentence's people are."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from kinescribe.film.boxes import Boxes, iou
from kinescribe.film.grounding.footage import Clip
from kinescribe.film.grounding.linker import Links
from kinescribe.film.scan import SAMPLES_A_SECOND
from kinescribe.film.script.records import Script
from kinescribe.film.tracks import HeadTrack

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
    """A track may pass from one head to another, so in each clip it goes by its nearest label."""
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
