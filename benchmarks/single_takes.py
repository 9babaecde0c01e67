"""The main action of takes that show one, on held-out performers and on studios never trained on.

The held-out performers are listed in `kinescribe.training.motion.labels.splits`. The unseen studios are scored with
the bundled model. Nearly all their takes are Bandai Namco's raised hands, waves, walks and runs, and seven actions
have fewer than ten takes.

Two things flatter the test. CMU 61 is the dance partner of a training performer, and Bandai Namco names no performers,
so its tuning and test takes probably share them.
"""

import re

from benchmarks.common import Described, Result, main_cue, mean_over_groups, share
from kinescribe.motion.actions import ACTIONS, OTHER, is_rest
from kinescribe.training.motion.labels.classes import action_of_take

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
# Those last are too few, or too mixed, to score as actions. Each should get no name, or one of these.
_TRUE_OF_ODD_MOVES = {
    "call": ("gesture", "beckon"),
    "guide": ("gesture",),
    "respond": ("gesture",),
    "slash": ("attack", "slash", "chop"),
    "kirikaeshi": ("attack", "slash", "chop"),
    "balance": ("exercise", "balance"),
    "bridge": ("exercise", "bridge"),
    "yoga": ("exercise", "stretch", "balance"),
}


def is_tuning_take(name: str, subject: str) -> bool:
    """A third of each studio: SFU by performer, and Bandai Namco, which names none, by acting style."""
    return subject in _TUNING_PERFORMERS if subject else name.split("_")[2] in _TUNING_STYLES


def unseen_action(label: str) -> str | None:
    return next((action for action, pattern in _UNSEEN_ACTIONS.items() if re.fullmatch(pattern, label.lower())), None)


def is_unseen_action(said: str, action: str) -> bool:
    """The unseen studios' only bends are bows."""
    return said == action or (said, action) == ("bow", "bend")


def _is_harmless(said: str, label: str) -> bool:
    return said == OTHER or is_rest(said) or said in _TRUE_OF_ODD_MOVES.get(label.lower(), ())


def held_out(takes: list[Described], unvalidated: list[str]) -> list[Result]:
    verdicts = [
        (action, main_cue(take.cues).action == action)
        for take in takes
        if (action := action_of_take(take.recording)) in ACTIONS
    ]
    size = f"{len(verdicts)} takes of {len(dict(verdicts))} actions"
    value, listing = mean_over_groups(verdict for verdict in verdicts if verdict[0] not in unvalidated)
    return [
        Result("Main action of a single take, over all takes", share(right for _, right in verdicts), None, size),
        Result("Main action of a single take, mean over actions with three performers or more", value, 0.9, listing),
    ]


def unseen_studios(takes: list[Described]) -> list[Result]:
    named = [(take.recording.label, unseen_action(take.recording.label), main_cue(take.cues).action) for take in takes]
    verdicts = [(action, is_unseen_action(said, action)) for _, action, said in named if action and action != OTHER]
    value, listing = mean_over_groups(verdicts)
    odd = [_is_harmless(said, label) for label, action, said in named if action == OTHER]
    return [
        Result("Unseen studios, mean over actions", value, 0.85, listing),
        Result(
            "Unseen studios, over takes",
            share(right for _, right in verdicts),
            None,
            f"{len(verdicts)} takes",
        ),
        Result("Unseen studios, odd moves: no wrong name", share(odd), None, f"{len(odd)} takes"),
    ]
