"""The actions that the bundled model knows, and what can be said about each.

Actions lie on two tracks, the body's and the arms', so that a wave can happen during a walk.
"""

from dataclasses import dataclass
from typing import Literal

OTHER = "other"
NO_GESTURE = "none"


@dataclass(frozen=True)
class Action:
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


POSTURES = (
    Action("stand", "stands"),
    Action("sit", "sits"),
    Action("crouch", "crouches"),
    Action("kneel", "kneels"),
    Action("lie", "lies on the ground"),
)
BODY_ACTIONS = (
    *POSTURES,
    Action("walk", "walks", travels=True),
    Action("run", "runs", travels=True),
    Action("sneak", "sneaks", travels=True),
    Action("skip", "skips", travels=True),
    Action("crawl", "crawls", travels=True),
    Action("jump", "jumps", travels=True),
    Action("climb", "climbs"),
    Action("turn", "turns"),
    Action("kick", "kicks", "leg"),
    Action("sit down", "sits down"),
    Action("stand up", "stands up"),
    Action("lie down", "lies down"),
    Action("kneel down", "kneels down"),
    Action("squat", "squats"),
    Action("lunge", "lunges", "leg"),
    # With no object in the capture, lifting and setting down look the same.
    Action("pick up", "picks up or puts down something", "hand"),
    Action("bend", "bends forward"),
    Action("side bend", "bends to the side"),
    Action("twist", "twists at the waist"),
    Action("elbow to knee", "brings elbow to knee"),
    Action("jumping jacks", "does jumping jacks"),
    Action("dance", "dances"),
    Action("cartwheel", "does a cartwheel"),
    Action("flip", "does a flip"),
    Action("roll", "rolls over"),
    Action("bowl", "bowls", "hand"),
)
ARM_ACTIONS = (
    Action("wave", "waves", "hand"),
    Action("raise hand", "raises", "hand", limb_is_object=True),
    Action("reach", "reaches up", "hand"),
    Action("clap", "claps"),
    Action("punch", "punches", "hand"),
    Action("throw", "throws something", "hand"),
    Action("catch", "catches something", "hand"),
    Action("push", "pushes", "hand"),
    Action("pull", "pulls", "hand"),
    Action("knock", "knocks", "hand"),
    Action("hammer", "hammers", "hand"),
    Action("swipe", "swipes", "hand"),
    Action("draw", "draws in the air", "hand"),
    Action("cross arms", "crosses the arms"),
    Action("curl arms", "curls", "arm", limb_is_object=True),
    Action("circle arms", "circles", "arm", limb_is_object=True),
    Action("shoot basketball", "shoots a basketball"),
    Action("dribble", "dribbles a ball", "hand"),
    Action("swing racket", "swings a racket", "hand"),
    Action("serve", "serves as in tennis"),
    Action("swing bat", "swings a bat"),
    Action("swing club", "swings a golf club"),
    Action("drink", "drinks", "hand"),
    Action("wipe", "wipes a surface", "hand"),
    Action("mop", "mops the floor"),
    Action("carry", "carries something"),
)

ACTIONS = {action.name: action for action in (*BODY_ACTIONS, *ARM_ACTIONS)}
POSTURE_NAMES = tuple(action.name for action in POSTURES)
BODY_CLASSES = (*(action.name for action in BODY_ACTIONS), OTHER)
ARM_CLASSES = (NO_GESTURE, *(action.name for action in ARM_ACTIONS), OTHER)
