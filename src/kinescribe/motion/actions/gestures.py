"""Gestures of the hands and the head."""

from functools import partial

from kinescribe.motion.actions.definition import Definition

_gesture = partial(Definition, family="gesture", broader="gesture", arms=True)
_rare = partial(_gesture, weight=0.6)
_head = partial(Definition, family="head", arms=True, needs_face=True, needs_depth=True, training=("head",))
_RAISING = "raise, raise up, lift hand, lift arm, hand up, arm up, put up hand, put hand up"

ENTRIES = (
    Definition("gesture", "gestures", family="gesture", arms=True, search="emote", weight=1.6, needs_depth=True),
    _gesture(
        "wave",
        "waves",
        "hand",
        search="greet, wave hello, wave goodbye, say hello, say goodbye, wave bye",
        check="to and fro",
        count="hand swings",
        weight=3.0,
        training=("any stretch", "stooped"),
        joint="elbow",
    ),
    _gesture(
        "raise hand",
        "raises",
        "hand",
        limb_is_object=True,
        search=_RAISING,
        wordings="raise arm",
        check="hand high",
        is_literal=True,
        count="hand lifts",
        weight=3.0,
        joint="shoulder",
    ),
    _gesture(
        "reach",
        "reaches up",
        "hand",
        search=f"{_RAISING}, reach up, grab, stretch up",
        check="hand high",
        count="full hand lifts",
        joint="shoulder",
    ),
    _gesture("clap", "claps", search="applaud, applause", check="hands meet", count="hand meetings", weight=1.6),
    _gesture("swipe", "swipes", "hand", count="full hand lifts", side="one hand", joint="elbow"),
    _gesture("draw", "draws in the air", "hand", search="write, sketch", side="one hand", weight=1.4),
    _gesture("cross arms", "crosses the arms", search="fold arm, arm cross, arm fold"),
    _gesture("point", "points", "hand", search="indicate", side="one hand", filmed=2),
    _gesture("salute", "salutes", "hand", check="hand high", side="one hand", weight=0.8, needs_depth=True),
    _gesture("cheer", "cheers", search="celebrate, victory, fist pump, win, excited", weight=1.2),
    _gesture("shrug", "shrugs", weight=0.8, needs_depth=True),
    _gesture(
        "talk",
        "gestures as if talking",
        meanwhile="gesturing",
        search="speak, chat, converse, explain, argue",
        shortest=1.2,
        weight=1.2,
        training=("any stretch",),
        needs_depth=True,
    ),
    _rare("beckon", "beckons", "hand", search="come here, call over", side="one hand", needs_depth=True),
    _rare(
        "pray",
        "holds the hands together as if praying",
        held=True,
        check="hands meet",
        search="beg, plead",
        needs_depth=True,
    ),
    _rare(
        "cover face",
        "covers the face",
        check="hand high",
        search="cry, weep, sob, facepalm, face palm",
        needs_depth=True,
    ),
    _rare("scratch head", "scratches the head", check="hand high", search="scratch, confused", needs_depth=True),
    _rare(
        "phone",
        "holds a hand to the ear",
        held=True,
        check="hand high",
        search="phone call, telephone, listen",
        needs_depth=True,
    ),
    _rare("blow kiss", "blows a kiss", check="hand high", search="kiss", weight=0.4, needs_depth=True),
    _rare("flex", "flexes the arms", check="hand high", search="muscle, bodybuilder", weight=0.4, needs_depth=True),
    _rare("shake hands", "reaches out as if shaking hands", search="handshake", weight=0.4, filmed=5),
    _rare("hug", "moves as if hugging somebody", search="embrace", weight=0.4, filmed=5),
    _head("nod", "nods", search="yes, agree, nod head", check="head dips"),
    _head("shake head", "shakes the head", search="disagree, refuse", check="head turns"),
    _head("look around", "looks around", search="look, glance, scan", check="head turns", shortest=1),
    Definition(
        "bow",
        "bows",
        family="gesture",
        broader="bend",
        search="take bow",
        check="height changes",
        shown_by="upper",
        count="dips",
        joint="hip",
    ),
)
