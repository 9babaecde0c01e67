"""Fit confidence to how often segments are right for new performers, new authors and moves that have no name."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace
from scipy.optimize import minimize
from scipy.special import expit

from kinescribe.motion.actions import ACTIONS, broader_than, is_rest, kinds_of
from kinescribe.motion.kinematics.joints import Array
from kinescribe.motion.model.networks import Model, Settings
from kinescribe.motion.recognise.confidence import Evidence
from kinescribe.motion.recognise.one_action import as_a_clip
from kinescribe.motion.recognise.recogniser import proposals, recognise
from kinescribe.motion.recognise.segments import Segment
from kinescribe.training.motion.examples.augment import on_another_rig, through_another_sensor
from kinescribe.training.motion.examples.clips import Clip
from kinescribe.training.motion.labels.frame_labels import frame_labels
from kinescribe.training.motion.labels.games import GameClip, acting_frames
from kinescribe.training.motion.labels.label_sets import ANYTHING, ARMS, BODY, TRACKS
from kinescribe.training.motion.labels.sources import Recording
from kinescribe.training.motion.labels.splits import performer_of

_AUGMENTED_COPIES = 2
FEWEST_TO_VALIDATE = 3
_OFFSET_PENALTY = 3.0  # an action needs several verdicts before its offset moves far from zero
CREDULOUS = [30.0, 0, 0, 0, 0, 0, 0]
"""A calibration under which every segment keeps its own name, so that all can be judged."""


class Trial(NamedTuple):
    action: str
    evidence: Evidence
    is_right: bool
    weight: float = 1


def is_right(action: str, labels: Array) -> bool | None:
    """Whether most of a cue's labelled frames allow its action, or a kind of it. None if most have no label."""
    kinds, verdicts = set(kinds_of(action)), []
    for track in (BODY, ARMS):
        known = labels[labels[:, track] != ANYTHING[track], track]
        if kinds.intersection(TRACKS[track]) and 2 * len(known) > len(labels):
            verdicts.append(np.mean([not kinds.isdisjoint(label) for label in known]) >= 0.5)
    return any(verdicts) if verdicts else None


def capture_trials(model: Model, recordings: Iterable[Recording]) -> Iterator[Trial]:
    """Each take also counts on other rigs, as users' takes will be."""
    random = np.random.default_rng(3)
    for recording in recordings:
        labels = frame_labels(recording)
        clip = Clip.of(recording.body.positions, labels)
        augmented = [
            through_another_sensor(on_another_rig(clip, random).positions(), random) for _ in range(_AUGMENTED_COPIES)
        ]
        for positions in (recording.body.positions, *augmented):
            segments = proposals(positions, as_a_clip(model.encode(positions), model), model)
            yield from trials_among(segments, labels, 1 / (1 + _AUGMENTED_COPIES))


def trials_among(segments: Iterable[Segment], labels: Array, weight: float = 1) -> Iterator[Trial]:
    """Each name that each segment may get, where the frames' labels can judge it."""
    for segment in segments:
        for name, evidence in segment.evidence:
            if (verdict := is_right(name, labels[segment.frames])) is not None:
                yield Trial(name, evidence, verdict, weight)


def true_of(clip: GameClip) -> set[str]:
    return {name for shown in (*clip.actions, *clip.also) for name in (shown, *broader_than(shown))}


def game_trials(model: Model, clips: Iterable[GameClip]) -> Iterator[Trial]:
    """The model must be CREDULOUS. A rest before or after a clip's action isn't judged."""
    for clip in clips:
        positions, (start, stop) = clip.body.positions, acting_frames(clip)
        encoding = as_a_clip(model.encode(positions), model)
        segments = recognise(positions, encoding, model, lambda _: True, clip.body.loops)
        for segment in segments:
            is_aside = 2 * (min(segment.stop, stop) - max(segment.start, start)) < segment.stop - segment.start
            if not (is_rest(segment.action) and (is_aside or len(segments) > 1)):
                yield from (Trial(name, evidence, name in true_of(clip)) for name, evidence in segment.evidence)


def calibrated_on(trials: Sequence[Trial], settings: Settings) -> Settings:
    """The settings with logistic weights on a segment's evidence, and an offset for each action."""
    names = sorted({trial.action for trial in trials})
    inputs = np.array([[*trial.evidence, *(trial.action == name for name in names)] for trial in trials], float)
    signed = inputs * np.array([1 if trial.is_right else -1 for trial in trials])[:, None]
    counts, shared = np.array([trial.weight for trial in trials]), len(trials[0].evidence)
    penalties = np.array([0.3] * shared + [_OFFSET_PENALTY] * len(names))

    def loss(weights: Array) -> tuple[float, Array]:
        margins = signed @ weights
        value = counts @ np.logaddexp(0, -margins) + penalties @ weights**2
        return value, 2 * penalties * weights - (counts * expit(-margins)) @ signed

    fitted = minimize(loss, np.zeros(len(penalties)), jac=True, method="L-BFGS-B").x.round(4).tolist()
    return replace(settings, calibration=fitted[:shared], offsets=dict(zip(names, fitted[shared:], strict=True)))


def unvalidated_actions(recordings: Iterable[Recording], games: Iterable[GameClip]) -> list[str]:
    """The actions that too few real performers and authors do for some to be held out."""
    makers: dict[str, set[tuple[str, str]]] = {name: set() for name, action in ACTIONS.items() if action.is_class}
    for recording in recordings:
        for label in set(frame_labels(recording).ravel()) if recording.subject else ():
            if len(label) == 1 and (name := next(iter(label))) in makers:
                makers[name].add(performer_of(recording.source, recording.subject))
    for game in games:
        makers.get(game.actions[0], set()).add((game.source, ""))
    return [action for action, known in makers.items() if len(known) < FEWEST_TO_VALIDATE]
