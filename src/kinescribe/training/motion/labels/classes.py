"""The publishers' labels, in the model's vocabulary."""

import re

from kinescribe.training.motion.labels.sources import Recording

# The first pattern that matches wins.
_CLASS_PATTERNS = {
    "pick up and throw": r"pick up and throw",
    "shoot basketball": r"basketball shoot|throw a basketball",
    "pick up": r"pick up|deposit",
    "draw": r"draw",
    "wave": r"wave",
    "clap": r"clap",
    "punch": r"punch|box",
    "throw": r"throw",
    "catch": r"catch",
    "push": r"push",
    "pull": r"pull",
    "knock": r"knock",
    "hammer": r"hammer",
    "swipe": r"swipe",
    "reach": r"grab high",
    "cross arms": r"cross arms",
    "curl arms": r"arm curl",
    "circle arms": r"rotate both arms|arm circle",
    "serve": r"tennis serve",
    "swing racket": r"tennis",
    "swing bat": r"baseball",
    "swing club": r"golf",
    "carry": r"carry",
    "bowl": r"bowling",
    "kick": r"kick",
    "jumping jacks": r"jumping jacks",
    "jump": r"hop|jump",
    "run": r"jog",
    "walk": r"walk",
    "sneak": r"sneak",
    "sit down": r"stand to sit|sit down",
    "stand up": r"sit to stand|stand up",
    "lie down": r"lie down",
    "squat": r"squat",
    "lunge": r"lunge",
    "elbow to knee": r"elbow to knee|knee raise",
    "side bend": r"side bend",
    "bend": r"bend|toe touch|up down",
    "twist": r"twist",
}
_TITLE_PATTERNS = {
    "sneak": r"walk stealthily",
    "carry": r"(walk|run) with box",
    "walk": r"(?!.*\b(run|hop|leap|skip|crouch|box|happy)\b).*walk.*",
    "run": r"(?!.*\b(walk|hop|jump|roll|duck|over|crouch|box)\b).*\brun\b.*",
    "jump": r"(high |forward )?jump( turn)?|playground - forward jumps.*",
    "dance": r"(salsa |indian )?dance.*",
    "punch": r"boxing",
    "kick": r"soccer.*|mawashigeri|yokogeri|front kick",
    "dribble": r"basketball - (?!.*shoot).*",
    "wipe": r"wash windows",
    "mop": r"mop floor",
    "drink": r".*drink soda.*",
    "climb": r"climb .*",
    "stand": r"stand|sway|look around|swing arms",
}
CUT_SETS = ("hdm05", "msr_action3d", "utd_mhad")
"""Sets of short clips, each with a class."""


def action_of_class(label: str) -> str | None:
    return next((action for action, pattern in _CLASS_PATTERNS.items() if re.search(pattern, label)), None)


def action_of_take(recording: Recording) -> str | None:
    """The one action that the whole take shows, if its label names one."""
    if recording.source in CUT_SETS:
        return action_of_class(recording.label)
    title = "" if recording.segments else recording.label.lower()
    return next((action for action, pattern in _TITLE_PATTERNS.items() if re.fullmatch(pattern, title)), None)
