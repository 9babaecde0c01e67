"""Handling things."""

from functools import partial

from kinescribe.motion.actions.definition import Definition

_handling = partial(Definition, family="handling", arms=True)

ENTRIES = (
    # With no object in the capture, lifting and setting down look the same.
    _handling(
        "pick up",
        "picks up or puts down something",
        "hand",
        arms=False,
        search="put down, set down, lift, deposit, pick, collect, pickup",
        check="height changes",
        count="dips",
        side="lower hand",
        known_late=True,
        weight=1.6,
        joint="hip",
    ),
    _handling(
        "throw",
        "throws something",
        "hand",
        search="toss, hurl, pitch, lob, fling, chuck",
        count="full hand lifts",
        side="one hand",
        moment="throwing",
        weight=2.6,
        training=("vigorous",),
        joint="elbow",
    ),
    _handling("catch", "catches something", "hand", needs_depth=True, count="full hand lifts", weight=0.9),
    _handling("push", "pushes", "hand", search="shove", alternates=True, filmed=2, weight=1.6),
    _handling(
        "pull",
        "pulls",
        "hand",
        search="tug, drag, yank",
        frame_check=("no thrust", "push"),
        alternates=True,
        needs_depth=True,
        weight=1.6,
    ),
    _handling("knock", "knocks", "hand", check="strokes", needs_depth=True, side="one hand", weight=0.9),
    _handling("hammer", "hammers", "hand", check="downward strokes", side="one hand", weight=0.9),
    _handling("drink", "drinks", "hand", search="sip", side="one hand", filmed=2),
    _handling("wipe", "wipes a surface", "hand", search="scrub, polish, wash, clean", shortest=2, side="one hand"),
    _handling("mop", "mops the floor", search="sweep", shortest=2, shown_by="whole", training=("own legs",)),
    _handling(
        "carry", "carries something", search="carry box", shown_by="whole", training=("walking",), needs_depth=True
    ),
    _handling(
        "touch",
        "reaches out",
        "hand",
        search="interact, press, press button, open door",
        side="one hand",
        needs_depth=True,
        weight=0.8,
    ),
    _handling("type", "moves the hands as if typing", search="keyboard", shortest=1, weight=0.5, needs_depth=True),
    _handling(
        "drive", "sits as if driving", held=True, search="steer", weight=0.5, training=("own legs",), needs_depth=True
    ),
    _handling(
        "dig",
        "moves as if digging",
        search="shovel",
        shortest=1.5,
        weight=0.4,
        training=("own legs",),
        needs_depth=True,
    ),
    _handling(
        "row", "moves as if rowing", search="oar", shortest=1.5, weight=0.4, training=("own legs",), needs_depth=True
    ),
)
