"""The main action of takes that show one, on held-out performers and on studios never trained on."""

import re

from benchmarks.common import Described, Result, main_cue, mean_over_groups, share
from kinescribe.motion.actions import ACTIONS, OTHER, POSTURE_NAMES
from kinescribe.training.motion.classes import action_of_take

UNSEEN_STUDIOS = ("bandai_namco", "sfu")
_TUNING_STYLES = {"active", "elderly", "angry", "chimpira", "happy", "old", "sad"}
_TUNING_PERFORMERS = {"0005", "0012", "0015"}
# SFU's obstacle, yoga and kendo takes mix several actions, so they have no main one.
_UNSEEN_ACTIONS = {
    "walk": r"(backwards )?walk.*|catwalk",
    "run": r"run|dash|jogging|slow trot",
    "wave": r"wave.*|bye.*",
    "raise hand": r"raise up.*",
    "bend": r"bow",
    "dance": r".*dance.*|cha ?cha|xin ?jiang",
    "jump": r"2 feet jump|jump rope",
    "kick": r"(wushu )?kicks?",
    "punch": r"punch",
    "skip": r"skipping|side skip",
    "cartwheel": r"cartwheel",
    "crawl": r"crawling",
    OTHER: r"call|guide|respond|slash|balance|bridge|kirikaeshi|yoga|stomping",
}


def is_tuning_take(name: str, subject: str) -> bool:
    """A third of each studio: SFU by performer, and Bandai Namco, which names none, by acting style."""
    return subject in _TUNING_PERFORMERS if subject else name.split("_")[2] in _TUNING_STYLES


def unseen_action(label: str) -> str | None:
    return next((action for action, pattern in _UNSEEN_ACTIONS.items() if re.fullmatch(pattern, label.lower())), None)


def held_out(takes: list[Described], unvalidated: list[str]) -> list[Result]:
    verdicts = [
        (action, main_cue(take.cues).action == action)
        for take in takes
        if (action := action_of_take(take.recording)) in ACTIONS and action not in unvalidated
    ]
    value, listing = mean_over_groups(verdicts)
    return [Result("Main action of a single take, mean over actions", value, 0.9, listing)]


def unseen_studios(takes: list[Described]) -> list[Result]:
    pairs = [(unseen_action(take.recording.label), main_cue(take.cues).action) for take in takes]
    verdicts = [(action, said == action) for action, said in pairs if action in ACTIONS]
    value, listing = mean_over_groups(verdicts)
    unnamed = [said in (OTHER, *POSTURE_NAMES) for action, said in pairs if action == OTHER]
    return [
        Result("Unseen studios, mean over actions", value, 0.85, listing),
        Result(
            "Unseen studios, over takes",
            share(right for _, right in verdicts),
            None,
            f"{len(verdicts)} takes",
        ),
        Result(
            "Unseen studios, outside the vocabulary: left unnamed",
            share(unnamed),
            None,
            f"{len(unnamed)} takes",
        ),
    ]
