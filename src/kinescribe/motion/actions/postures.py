"""Postures, and changes from one to another."""

from functools import partial

from kinescribe.motion.actions.definition import Definition

_posture = partial(Definition, family="posture")
_change = partial(Definition, family="posture change", training=("no repeats",), filmed=2)

ENTRIES = (
    _posture(
        "stand",
        "stands",
        search="idle, rest, wait, stand still, stand idle, pause, stop, halt",
        check="on the feet",
        frame_check=("at ease", "other"),
        shown_by="lower",
        weight=3.0,
        training=("free arms", "stooped"),
    ),
    _posture("sit", "sits", search="seated", check="low posture", shown_by="lower", training=("free arms",)),
    _posture(
        "crouch",
        "crouches",
        search="crouch down, duck, duck down, hunker",
        check="low posture",
        training=("free arms",),
    ),
    _posture("kneel", "kneels", check="low posture", weight=0.55, training=("free arms",)),
    _posture("lie", "lies on the ground", search="lay", check="level", lying=True),
    _change(
        "sit down",
        "sits down",
        search="sit, take seat, sit back down, stand to sit",
        check="gets lower",
        shown_by="lower",
    ),
    _change(
        "stand up",
        "stands up",
        search="get up, rise, arise, get back up, stand back up, get to feet, sit to stand",
        check="gets upright",
        shown_by="lower",
        weight=1.4,
    ),
    _change(
        "get up",
        "gets up from the ground",
        broader="stand up",
        search="get back up, get to feet, revive",
        check="gets up from the ground",
        weight=1.2,
        training=("no repeats", "vigorous"),
    ),
    _change("lie down", "lies down", search="lie, lay, lay down", wordings="lay down", check="gets lower", lying=True),
    _change("kneel down", "kneels down", search="kneel, take knee, get on knee", check="gets lower", weight=0.55),
)
