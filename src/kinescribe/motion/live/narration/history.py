"""The recent frames of one unbroken stretch of motion, and the actions recognised in its last seconds."""

from dataclasses import replace

import numpy as np

from kinescribe.motion.body.canonical import Body
from kinescribe.motion.kinematics.features import STEPS_PER_SECOND, STRIDE
from kinescribe.motion.kinematics.joints import FPS, HEAD, Array
from kinescribe.motion.model.networks import Encoding, Model
from kinescribe.motion.model.poses import TRIAL_TAKE
from kinescribe.motion.recognise.confidence import calibrated, evidence_for
from kinescribe.motion.recognise.partial_capture import may_be_named, without_depth
from kinescribe.motion.recognise.recogniser import recognise
from kinescribe.motion.recognise.segments import Segment

# How far the encoder and its frame head reach. A step's scores are provisional until the later steps have come.
_STEPS_BACK, _STEPS_AHEAD = 26, 20
_REVIEWED_STEPS = 6 * STEPS_PER_SECOND


class History:
    """Frames are numbered from the stretch's first, even after that one has been dropped."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self._first_step = 0
        self._positions: Array = np.empty((0, HEAD, 3))
        self._body: Array = np.empty((0, len(model.settings.body_classes)), np.float32)
        self._arms: Array = np.empty((0, len(model.settings.arm_classes)), np.float32)
        self._states: Array = model.states(TRIAL_TAKE)[:0]
        self._unreviewed = 0

    @property
    def now(self) -> int:
        """The frame after the newest."""
        return self._first_step * STRIDE + len(self._positions)

    def add(self, positions: Array) -> None:
        self._positions = np.concatenate([self._positions, positions])
        self._unreviewed += len(positions)

    def review(self, body: Body) -> list[Segment]:
        """The segments of the last few seconds, as if the take ended here."""
        unsettled = max(len(self._body) - _STEPS_AHEAD, 0)
        context = min(unsettled, _STEPS_BACK)
        fresh = self._model.encode(self._positions[(unsettled - context) * STRIDE :])
        fresh = fresh if body.depth_is_known else without_depth(fresh, self._model)
        self._body = np.concatenate([self._body[:unsettled], fresh.body[context:]])
        self._arms = np.concatenate([self._arms[:unsettled], fresh.arms[context:]])
        self._states = np.concatenate([self._states[:unsettled], fresh.states[context:]])
        first = max(len(self._body) - max(_REVIEWED_STEPS, self._unreviewed // STRIDE + 1), 0)
        self._unreviewed = 0
        scores = Encoding(self._states[first:], self._body[first:], self._arms[first:])
        found = recognise(self._positions[first * STRIDE :], scores, self._model, lambda one: may_be_named(one, body))
        return [_shifted(segment, (self._first_step + first) * STRIDE) for segment in found]

    def likeliest(self) -> set[str]:
        """The network's first choice on each track, at the newest step."""
        settings = self._model.settings
        return {settings.body_classes[self._body[-1].argmax()], settings.arm_classes[self._arms[-1].argmax()]}

    def confidence_in(self, segment: Segment) -> float:
        """The confidence in a segment that the recogniser no longer finds."""
        model, (_, inside) = self._model, self.excerpt(segment)
        scores, classes = (self._arms, model.arm_classes) if segment.arms_only else (self._body, model.body_classes)
        steps = slice(inside.start // STRIDE, -(-inside.stop // STRIDE))
        kinds = model.settings.kinds.get(segment.action, [segment.action])
        chosen = [classes.index(kind) for kind in kinds if kind in classes]
        evidence = evidence_for(np.exp(scores[steps]), self._states[steps], chosen, classes, model, is_edited=False)
        return calibrated(segment.action, evidence, model.settings)

    def excerpt(self, segment: Segment) -> tuple[Array, Segment]:
        """The frames that are still kept, and the segment numbered within them."""
        inside = _shifted(segment, -self._first_step * STRIDE)
        return self._positions, replace(inside, start=max(inside.start, 0))

    def frames_of(self, segment: Segment) -> Array:
        positions, inside = self.excerpt(segment)
        return positions[inside.frames]

    def forget_before(self, frame: int) -> None:
        """Drop older frames, except those that the next review and a measurement's margin need."""
        steps = min(frame - FPS, self.now - _REVIEWED_STEPS * STRIDE - FPS) // STRIDE - self._first_step
        if steps > 0:
            self._first_step += steps
            self._positions = self._positions[steps * STRIDE :]
            self._body, self._arms, self._states = self._body[steps:], self._arms[steps:], self._states[steps:]


def _shifted(segment: Segment, frames: int) -> Segment:
    return replace(segment, start=segment.start + frames, stop=segment.stop + frames)
