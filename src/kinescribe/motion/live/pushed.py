"""`Live`, the Python interface to a stream: frames are pushed in, and words come out."""

from collections.abc import Iterable, Mapping, Sequence
from os import PathLike

import numpy as np
from numpy.typing import ArrayLike

from kinescribe.description import Cue, Description
from kinescribe.errors import InputError, reading
from kinescribe.motion.body.rig.mapping import SkeletonMapping
from kinescribe.motion.clips import Request
from kinescribe.motion.live.following.stream import Frame
from kinescribe.motion.live.inputs.points import Points
from kinescribe.motion.live.narration.events import Event
from kinescribe.motion.live.scene import Scene, with_frame_head
from kinescribe.motion.model.networks import Model


class Live:
    """Describe one person's motion while it arrives.

    `fps` times frames that are pushed without a time. `names` names the joints of a frame, in order; without it,
    they are in a `layout`, which is usually worked out. `skeleton`, `up` and `model` are as for `describe`.

    Raises KinescribeError on bad input.
    """

    def __init__(
        self,
        *,
        fps: float | None = None,
        layout: str | None = None,
        names: Sequence[str] | None = None,
        skeleton: SkeletonMapping | None = None,
        up: str | None = None,
        model: str | PathLike[str] | Model | None = None,
    ) -> None:
        request = Request.of(fps, layout, skeleton, model, up)
        if isinstance(model, str | PathLike):
            with reading(model):
                with_frame_head(request.model)
        self._points = Points(request.given, names)
        self._scene = Scene(self._points, request)
        self._is_finished = False

    @property
    def notes(self) -> list[str]:
        """How the body was fitted, and what has been mended so far."""
        return self._scene.notes

    def push(self, frames: ArrayLike | Mapping[str, ArrayLike] | None, time: ArrayLike | None = None) -> list[Event]:
        """Returns what can now be said, which is often nothing.

        Push one frame, as (joints, 3) or as a mapping from names to positions; or several, as (frames, joints, 3); or
        None for a frame that was lost. `time` is in seconds on any clock, with one for each frame.
        """
        if self._is_finished:
            raise InputError("the stream is finished; make a new Live for more frames")
        several = _several(frames)
        try:
            times = [None] * len(several) if time is None else np.ravel(np.asarray(time, float)).tolist()
        except (TypeError, ValueError) as error:
            raise InputError("got a time that isn't a number; give each frame's time in seconds") from error
        if len(times) != len(several):
            raise InputError(f"got {len(times)} times for {len(several)} frames; give one for each")
        return self._pushed(row for one in zip(several, times, strict=True) for row in self._points.add(*one))

    def finish(self) -> list[Event]:
        """Say what is left, and end every sentence."""
        if self._is_finished:
            return []
        self._is_finished = True
        return self._pushed(self._points.flush()) + self._scene.finish()

    def description(self, cues: Iterable[Cue]) -> Description:
        """A description of the given cues, for saving. `Live` keeps none itself, so that memory stays constant."""
        return self._scene.description(cues)

    def _pushed(self, rows: Iterable[Frame]) -> list[Event]:
        return [event for row in list(rows) for event in self._scene.push(*row)]


def _several(frames: object) -> Sequence[object]:
    if isinstance(frames, Mapping) or frames is None:
        return [frames]
    try:
        values = np.asarray(frames, float)
    except (TypeError, ValueError):
        return [frames]  # it may hold None for a lost joint
    return list(values) if values.ndim == 3 else [values]
