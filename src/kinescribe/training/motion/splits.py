"""Which performers train, tune and test. Nothing is fitted before this split."""

from typing import Literal, get_args

from kinescribe.training.motion.sources import Recording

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


def performer_of(recording: Recording) -> tuple[str, str]:
    return _performer(recording.source, recording.subject)


def split_of(recording: Recording) -> Split:
    return split_of_performer(recording.source, recording.subject)


def split_of_performer(source: str, subject: str) -> Split:
    studio, subject = _performer(source, subject)
    return next((split for split, sets in _HELD_OUT.items() if subject in sets.get(studio, ())), "train")


def _performer(source: str, subject: str) -> tuple[str, str]:
    return source.removesuffix("_extra"), subject.lstrip("0")
