"""All the performers in a stream, each with a `Stream` of their own."""

import hashlib
from collections.abc import Iterable
from copy import copy
from itertools import count
from typing import Protocol

from kinescribe.description import Cue, Description, Source
from kinescribe.errors import InputError, ModelError
from kinescribe.motion.clips import Request, one_of_several
from kinescribe.motion.describe import ALONE
from kinescribe.motion.kinematics.joints import Array
from kinescribe.motion.live.following.readers import Reader
from kinescribe.motion.live.following.stream import Stream
from kinescribe.motion.live.narration.events import Event
from kinescribe.motion.model.networks import AnyModel, Model


class Feed(Protocol):
    """A source of rows, such as BVH or JSON lines."""

    @property
    def notes(self) -> list[str]: ...

    def readers(self, first_row: Array) -> list[Reader]:
        """A reader for each performer."""


def with_frame_head(model: AnyModel) -> Model:
    if not isinstance(model, Model):
        raise ModelError(
            "is a sentence model, whose attention needs the take's length, so it can't run live; "
            "use it with describe, or choose a model with a frame head"
        )
    return model


class Scene:
    def __init__(self, feed: Feed, request: Request) -> None:
        self._feed, self._model, self._request = feed, with_frame_head(request.model), request
        self._streams: list[Stream] = []
        self._digest, self._time = hashlib.sha256(), 0.0

    @property
    def notes(self) -> list[str]:
        """How each body was fitted, and what has been mended so far."""
        return [
            *(
                note if stream.who is ALONE else f"{stream.who.label}: {note}"
                for stream in self._streams
                for note in stream.notes
            ),
            *self._feed.notes,
        ]

    def push(self, time: float, row: Array) -> list[Event]:
        if not self._streams:
            readers, names = self._feed.readers(row), (f"c{number}" for number in count(1))
            people = [ALONE] if len(readers) == 1 else map(one_of_several, range(len(readers)))
            self._streams = [
                Stream(reader, self._model, self._request, who, names)
                for reader, who in zip(readers, people, strict=True)
            ]
        self._digest.update(row.tobytes())
        self._time = time
        return [event for stream in self._streams for event in stream.push(time, row)]

    def finish(self) -> list[Event]:
        if not self._streams:
            raise InputError("holds no frames, so there is no motion to describe; send the whole animation")
        return [event for stream in self._streams for event in stream.finish()]

    def description(self, cues: Iterable[Cue]) -> Description:
        """Cues keep the ids that their words carried. The checksum is that of the frames' numbers."""
        fps = max((stream.fps for stream in self._streams), default=0)
        duration = round(self._time + 1 / fps, 3) if fps else 0
        return Description(
            source=Source(None, None, self._digest.hexdigest(), "motion", duration, round(float(fps), 6), self.notes),
            model=self._model.settings.name,
            cues=sorted(cues, key=lambda cue: cue.start),
            people=[copy(stream.who) for stream in self._streams],
        )
