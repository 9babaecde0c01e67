"""The interface of a perceiver, and the excerpt of a film that it is given."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Protocol

from kinescribe.film.identity.analysis import Analysis
from kinescribe.film.identity.looks import LookEncoder
from kinescribe.film.media.subtitles import Line
from kinescribe.film.perceive.events import Event
from kinescribe.film.perceive.subjects import Stretch, find_stretches
from kinescribe.film.tracking.tracks import HeadTrack
from kinescribe.progress import Progress
from kinescribe.speech.spans import Span

LEAST_RATE = 8  # frames a second


@dataclass
class Excerpt:
    """The part of a tracked film that is to be described. Nothing here depends on the cast."""

    analysis: Analysis
    start: float
    end: float
    dialogue: list[Line]
    encoder: LookEncoder
    notes: list[str]
    """A perceiver may add to these, to say why it found nothing."""
    speech: list[Span] = field(default_factory=list)
    """When anybody speaks."""
    movements: list[Event] = field(default_factory=list)
    hunches: list[Event] = field(default_factory=list)
    """What the pose perceiver is sure of, and what it isn't, for the perceivers that follow it."""
    unanswered: list[Span] = field(default_factory=list)
    """The stretches that a perceiver failed on."""

    @property
    def shows_movement(self) -> bool:
        """Whether frames come often enough to follow a limb, or to tell a quick move from a cut."""
        return self.analysis.film.fps >= LEAST_RATE

    @cached_property
    def in_shot(self) -> dict[int, dict[int, HeadTrack]]:
        """Each shot's tracks, by their numbers."""
        tracks: dict[int, dict[int, HeadTrack]] = defaultdict(dict)
        for index, track in enumerate(self.analysis.tracks):
            tracks[track.shot][index] = track
        return tracks

    @cached_property
    def stretches(self) -> list[Stretch]:
        return find_stretches(self.analysis, self.in_shot, self.start, self.end)


class Perceiver(Protocol):
    def prepare(self) -> None:
        """Download any models. It is called before the long work of tracking, so that a failure comes early."""

    def perceive(self, excerpt: Excerpt, progress: Progress) -> Iterable[Event]:
        """The events may come in any order, and may reach beyond the excerpt."""
