"""The fields of an entry in the list of actions."""

from dataclasses import dataclass, fields
from typing import Literal

Variation = Literal[
    "any stretch",  # any second of it shows it
    "fixed tempo",  # gravity sets its speed
    "no repeats",  # it is never joined to itself
    "free arms",  # the arms may hold any pose meanwhile
    "swapped arms",  # the arms may come from another example
    "with gestures",  # a taught gesture may go on meanwhile
    "own legs",  # it is never put on another take's legs
    "walking",  # it is put only on legs that walk
    "stooped",  # people also do it leaning forward
    "many styles",  # its poses are varied more than others'
    "upper body",  # on another take's legs, it keeps its own shoulders and head
    "vigorous",  # the rest of the body is thrown about meanwhile
    "sustained",  # a second or two of it, by itself, has no name
    "head",  # only the head makes it
]


@dataclass(frozen=True)
class Action:
    """How an action is worded. Model files and indexes store this, for listed and taught actions alike."""

    name: str
    phrase: str
    """The verb and its object, in the third person."""
    part: Literal["hand", "arm", "leg"] | None = None
    """The limb whose side is worth saying."""
    travels: bool = False
    """Direction, speed and turn are worth saying."""
    limb_is_object: bool = False
    """The limb follows the verb directly: "raises the left hand"."""
    shortest: float = 0
    """Seconds. Anything briefer is a moment of something else."""


@dataclass(frozen=True, kw_only=True)
class Definition(Action):
    """The rest of what is known of a listed action. It isn't stored, so a better check serves older models too."""

    family: str
    broader: str | None = None
    """What to say when this can't be told from its like: a slash is an attack."""
    is_class: bool = True
    """False for a word that only ever stands for narrower actions, and has no examples of its own."""
    arms: bool = False
    """It lies on the arms' track and not the body's, so that it can happen during a walk."""
    search: str = ""
    """Other words that find it, between commas. They are compared by stem, without articles and sides."""
    wordings: str = ""
    """Other ways in which a written sentence names it, between commas."""

    meanwhile: str = ""
    """Its words when it goes on throughout a gait, whose sentence then ends with them: "runs backward, aiming"."""
    sideways: str = ""
    """Its verb when it goes to the left or the right."""
    is_stance: bool = False
    """It is how the arms rest between other actions, and is left out beside them, as standing is."""

    is_literal: bool = False
    """Its words only say what its check measures, so they are never given up for a broader name."""
    held: bool = False
    """It can be a pose with no movement."""
    needs_face: bool = False
    """It can't be told without the head's rotation."""
    check: str | None = None
    """The key in `checks.CHECKS` of a condition that the action can't happen without."""
    frame_check: tuple[str, str] | None = None
    """A key in `checks.FRAME_CHECKS`, and the class of a frame that fails that check."""
    lying: bool = False
    """The body may be stretched out level throughout."""
    alternates: bool = False
    """It often leads straight into another such action, as a push does into a pull."""
    shown_by: Literal["upper", "lower", "whole"] | None = None
    """What a capture must show of the body. By default, the upper half for the arms' track, and otherwise all."""
    needs_depth: bool = False
    """It can't be told from points in a picture, or only a game's weapon or magic would make it this action."""

    count: str | None = None
    """The key in `repetitions.COUNTERS` of the way to count it."""
    steps: bool = False
    """It is made of steps, and has a cadence."""
    joint: Literal["knee", "hip", "elbow", "shoulder"] | None = None
    """The joint whose range is measured in each repetition or step."""
    side: str = "busier hand"
    """The key in `sides.SIDE_RULES` of the way to tell its side."""
    moment: str | None = None
    """The key in `moments.MOMENTS` of the way to find its impact or release."""
    usual_pace: tuple[float, float] | None = None
    """Leg lengths a second. Outside these it is done "slowly" or "quickly"."""
    airborne: bool = False
    """It has no steady speed, and can be counted only where the capture has the body's path."""
    aloft: bool = False
    """The feet are off the ground throughout."""
    known_late: bool = False
    """Its side or direction is certain only once it is over, so `live` waits."""

    weight: float = 1
    """How often training draws it: more if users record it most, less if it is rare and resembles a common one."""
    filmed: float = 1
    """How many times as often training draws it for points in a picture."""
    training: tuple[Variation, ...] = ()

    @property
    def is_vague(self) -> bool:
        """Whether it is a whole family's word, which says little until measured clauses follow it."""
        return (not self.is_class or self.name == self.family) and not self.travels

    def stored(self) -> Action:
        return Action(*(getattr(self, field.name) for field in fields(Action)))
