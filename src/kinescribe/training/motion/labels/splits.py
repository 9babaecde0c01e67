"""Which performers and authors train, tune and test. Nothing is fitted before this split."""

from dataclasses import dataclass
from typing import Literal, get_args

from kinescribe.training.motion.labels.games import GameClip
from kinescribe.training.motion.labels.sources import Recording

Split = Literal["train", "validation", "test"]
SPLITS: tuple[Split, ...] = get_args(Split)

# CMU subjects 10, 11, 13-15 and 26-32 may be among cmu_extra's unnamed performers, so none is held out.
_HELD_OUT: dict[Split, dict[str, set[str]]] = {
    "validation": {
        "cmu": {"17", "37", "39", "94"},
        "hdm05": {"mm"},
        "msr_action3d": {"s04", "s08"},
        "utd_mhad": {"s4"},
        "utkinect": {"s03", "s08"},
    },
    "test": {
        "cmu": {"8", "35", "61", "86", "91"},
        "hdm05": {"dg"},
        "msr_action3d": {"s02", "s06", "s10"},
        "utd_mhad": {"s2", "s6"},
        "utkinect": {"s02", "s06", "s10"},
    },
}
NEVER_TRAINED = {"05_13", "05_20", "07_01", "135_04"}
"""CMU takes that the format samples reuse."""


def split_of(recording: Recording) -> Split:
    return split_of_performer(recording.source, recording.subject)


def split_of_performer(source: str, subject: str) -> Split:
    studio, subject = performer_of(source, subject)
    return next((split for split, sets in _HELD_OUT.items() if subject in sets.get(studio, ())), "train")


def performer_of(source: str, subject: str) -> tuple[str, str]:
    return source.removesuffix("_extra"), subject.lstrip("0")


@dataclass(frozen=True)
class TrialRun:
    """What one run never sees, and is then scored on: some authors' game animation, or some actions."""

    sources: tuple[str, ...] = ()
    actions: tuple[str, ...] = ()

    def tests_on(self, clip: GameClip) -> bool:
        return clip.source in self.sources or clip.actions[0] in self.actions


LEFT_OUT_ACTIONS = (
    "stab",
    "block",
    "dodge",
    "reload",
    "cast",
    "cheer",
    "bow",
    "nod",
    "land",
    "push up",
    "touch",
    "fly",
)
TRIAL_RUNS = {
    # Mesh2Motion's clips extend Quaternius's library, on its rig.
    "authors-1": TrialRun(("quaternius_ual", "quaternius_characters", "mesh2motion", "kenney")),
    "authors-2": TrialRun(("kaykit", "torque3d", "decentraland", "gdquest", "vircadia")),
    "authors-3": TrialRun(("second_life", "red_eclipse", "zero_ad")),
    "actions": TrialRun(actions=LEFT_OUT_ACTIONS),
}
