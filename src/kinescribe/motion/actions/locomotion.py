"""Ways of getting about, and other movements of the whole body."""

from functools import partial

from kinescribe.motion.actions.definition import Definition

_gait = partial(Definition, family="gait", travels=True, broader="travel")
_kind_of_walk = partial(_gait, broader="walk", check="legs move", steps=True, joint="knee")
_move = partial(Definition, family="whole-body move")
_aloft = partial(_move, aloft=True)
_acrobatics = partial(
    Definition, family="acrobatics", broader="tumble", check="upside down", count="inversions", training=("vigorous",)
)

ENTRIES = (
    Definition("travel", "moves on foot", travels=True, family="gait", is_class=False, search="locomotion"),
    _gait(
        "walk",
        "walks",
        search="stroll, stride, march, amble, saunter, wander, pace, step, take step, gait, walk cycle, strut, trudge",
        check="legs move",
        shown_by="lower",
        usual_pace=(0.85, 1.85),
        weight=6.0,
        training=("any stretch", "no repeats", "free arms", "stooped", "many styles", "with gestures"),
        filmed=1.4,
        steps=True,
        joint="knee",
    ),
    _gait(
        "run",
        "runs",
        search="jog, sprint, dash, trot, run cycle",
        check="legs move",
        shown_by="lower",
        sideways="strafes",
        usual_pace=(2.2, 4.8),
        weight=4.5,
        training=("any stretch", "fixed tempo", "no repeats", "free arms", "stooped", "many styles", "with gestures"),
        steps=True,
        joint="knee",
    ),
    _kind_of_walk(
        "sneak",
        "sneaks",
        search="creep, tiptoe, prowl, stealth, walk stealthily",
        training=("any stretch", "no repeats", "with gestures"),
        needs_depth=True,
    ),
    _kind_of_walk(
        "crouch walk",
        "walks in a crouch",
        search="crouched walk, duck walk, sneak",
        weight=1.5,
        training=("any stretch", "no repeats", "free arms", "with gestures"),
    ),
    _kind_of_walk(
        "limp", "limps", search="hobble, injured walk", training=("no repeats", "free arms"), needs_depth=True
    ),
    _gait("skip", "skips", check="legs move", frame_check=("flight", "walk"), weight=0.55, needs_depth=True),
    _gait("crawl", "crawls", broader=None, search="all four", lying=True, weight=0.8),
    _aloft("swim", "swims", search="breaststroke, front crawl", lying=True, weight=1.2),
    _aloft(
        "tread water",
        "treads water",
        broader="swim",
        search="float, swim idle",
        lying=True,
        weight=0.7,
        needs_depth=True,
    ),
    _aloft(
        "fly",
        "holds a flying pose",
        held=True,
        check="stirs",
        search="hover, levitate, glide",
        lying=True,
        weight=0.4,
        needs_depth=True,
    ),
    _move(
        "slide",
        "slides",
        search="skid, baseball slide",
        lying=True,
        weight=0.4,
        training=("no repeats", "vigorous"),
        needs_depth=True,
    ),
    _move(
        "jump",
        "jumps",
        travels=True,
        search="hop, leap, bounce, jump up, jump up down",
        check="leaves the ground",
        shown_by="lower",
        count="flights",
        airborne=True,
        known_late=True,
        moment="touchdown",
        weight=2.4,
        training=("fixed tempo", "free arms", "vigorous"),
    ),
    _move(
        "land",
        "lands",
        broader="jump",
        search="landing, touch down",
        moment="touchdown",
        training=("fixed tempo", "no repeats", "vigorous"),
        needs_depth=True,
    ),
    _aloft(
        "free fall",
        "falls through the air",
        held=True,
        search="fall, midair, airborne, skydive",
        lying=True,
        needs_depth=True,
    ),
    _move(
        "climb",
        "climbs",
        search="clamber, climb up, go upstairs, walk upstairs, walk up stair, climb stair",
        check="legs move",
        shown_by="lower",
        weight=0.55,
    ),
    _move(
        "climb ladder",
        "climbs as if on a ladder",
        broader="climb",
        search="ladder",
        check="hand high",
        weight=0.8,
        needs_depth=True,
    ),
    _aloft("hang", "hangs by the hands", held=True, search="dangle, ledge, shimmy", check="hand high", weight=0.8),
    _move(
        "turn",
        "turns",
        search="spin, pivot, rotate, swivel, twirl, veer",
        check="heading changes",
        needs_depth=True,
        training=("free arms", "with gestures"),
    ),
    _move(
        "dance",
        "dances",
        search="salsa, ballet, waltz, tango",
        check="keeps going",
        frame_check=("footwork", "other"),
        shortest=4,
        weight=2.7,
        training=("sustained", "swapped arms", "many styles"),
        filmed=0.5,
    ),
    Definition("tumble", "tumbles", family="acrobatics", is_class=False, lying=True, search="acrobatics"),
    _acrobatics("handstand", "does a handstand", held=True, count=None, weight=0.4),
    _acrobatics("cartwheel", "does a cartwheel", weight=0.55),
    _acrobatics("flip", "does a flip", search="backflip, frontflip, handspring, somersault", lying=True),
    _acrobatics("roll", "rolls over", search="somersault, dodge roll, dive roll", lying=True),
)
