"""The list of actions. To add one, write its entry in its family's file, and give it training examples.

The examples come from publishers' labels (`training/motion/labels/`) or the procedural performer.
Nothing here imports NumPy, so indexing an unchanged folder is quick.
"""

from kinescribe.motion.actions import combat, gestures, hands, locomotion, postures, sports
from kinescribe.motion.actions.definition import Action, Definition

__all__ = ["ACTIONS", "Action", "Definition"]

OTHER = "other"
NO_GESTURE = "none"
# Much else is defined against these: standing is the default, and a gait may turn or carry a gesture.
STAND, SIT, WALK, RUN, TURN, TRAVEL = "stand", "sit", "walk", "run", "turn", "travel"
EXERCISE = "exercise"

_FILES = (postures, locomotion, gestures, hands, combat, sports)
ACTIONS = {action.name: action for file in _FILES for action in file.ENTRIES}
_UNLISTED = Definition(OTHER, "moves", family="unlisted", lying=True)


class Taught(str):
    """The name of a taught action, which stays the user's own even if a later release lists an action of that name."""

    __slots__ = ()


def definition_of(name: str) -> Definition:
    """What is known of an action. One that isn't listed, such as a taught one, has no checks and no count."""
    return _UNLISTED if isinstance(name, Taught) else ACTIONS.get(name, _UNLISTED)


def is_rest(name: str | None) -> bool:
    """Whether it is a posture, or a stance of the arms: what a body does between actions."""
    known = definition_of(name or OTHER)
    return known.family == "posture" or known.is_stance


def family(name: str) -> tuple[str, ...]:
    return tuple(action.name for action in ACTIONS.values() if action.family == name)


def broader_than(name: str) -> tuple[str, ...]:
    """The actions that `name` is a kind of, the narrowest first."""
    broader = definition_of(name).broader
    return (broader, *broader_than(broader)) if broader else ()


def kinds_of(name: str) -> tuple[str, ...]:
    """The action itself, and each that is a kind of it."""
    return (name, *(other for other, broader in _BROADER.items() if name in broader))


_BROADER = {name: broader_than(name) for name in ACTIONS}
POSTURE_NAMES = family("posture")
