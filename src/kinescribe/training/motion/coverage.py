"""How many real performers stand behind each action."""

from collections.abc import Iterable

from kinescribe.motion.actions import ACTIONS
from kinescribe.training.motion.label_sets import allowed, track_of
from kinescribe.training.motion.labels import frame_labels
from kinescribe.training.motion.sources import Recording
from kinescribe.training.motion.splits import performer_of

FEWEST_TO_VALIDATE = 3


def performers_per_action(recordings: Iterable[Recording]) -> dict[str, int]:
    performers: dict[str, set[tuple[str, str]]] = {action: set() for action in ACTIONS}
    for recording in recordings:
        labels = frame_labels(recording)
        for action, known in performers.items():
            if recording.subject and (labels[:, track_of(action)] == allowed(track_of(action), action)).any():
                known.add(performer_of(recording))
    return {action: len(known) for action, known in performers.items()}


def unvalidated_actions(recordings: Iterable[Recording]) -> list[str]:
    return [action for action, count in performers_per_action(recordings).items() if count < FEWEST_TO_VALIDATE]
