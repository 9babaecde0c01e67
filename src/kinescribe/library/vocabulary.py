"""The words that people search with, and what each asks of a cue."""

from kinescribe.motion.actions import ACTIONS, OTHER

# Beside each action's own name. Words are compared by their stems, with articles and sides left out.
_SYNONYMS = {
    "stand": "idle, rest, wait, stand still, stand idle, pause, stop, halt",
    "sit": "seated",
    "sit, sit down": "sit",
    "sit down": "take seat, sit back down, stand to sit",
    "stand up": "get up, rise, arise, get back up, stand back up, get to feet, sit to stand",
    "crouch, squat": "crouch, crouch down, duck, duck down, hunker",
    "squat": "squat down, knee bend, bend knee",
    "kneel, kneel down": "kneel",
    "kneel down": "take knee, get on knee",
    "lie, lie down": "lie, lay",
    "lie down": "lay down",
    "walk": "stroll, stride, march, amble, saunter, wander, pace, step, take step, gait, walk cycle, strut, trudge",
    "run": "jog, sprint, dash, trot, run cycle",
    "sneak": "creep, tiptoe, prowl, stealth, walk stealthily",
    "crawl": "all four",
    "jump": "hop, leap, bounce, jump up, jump up down",
    "climb": "clamber, climb up, go upstairs, walk upstairs, walk up stair, climb stair",
    "turn": "spin, pivot, rotate, swivel, twirl, veer",
    "kick": "punt, roundhouse, throw kick",
    "pick up": "put down, set down, lift, deposit, pick, collect, pickup",
    "bend": "bow, stoop, bend over, bend down, bend forward, lean forward, lean over, touch toe, toe touch",
    "side bend": "bend sideways, bend side, lean sideways, lean side",
    "twist": "twist waist, twist torso, rotate torso",
    "elbow to knee": "knee elbow",
    "jumping jacks": "star jump, jumpingjack",
    "dance": "salsa, ballet, waltz, tango",
    "flip": "backflip, frontflip, handspring",
    "flip, roll": "somersault, tumble",
    "wave": "greet, wave hello, wave goodbye, say hello, say goodbye, wave bye",
    "raise hand, reach": "raise, raise up, lift hand, lift arm, hand up, arm up, put up hand, put hand up",
    "reach": "reach up, grab, stretch up",
    "clap": "applaud, applause",
    "punch": "box, boxer, jab, uppercut, hook, hit, strike, throw punch, shadowbox, shadow box, spar",
    "punch, kick": "fight, attack, karate, kickbox, martial art",
    "throw": "toss, hurl, pitch, lob, fling, chuck",
    "push": "shove",
    "pull": "tug, drag, yank",
    "draw": "write, sketch",
    "cross arms": "fold arm, arm cross, arm fold",
    "curl arms": "curl, arm curl, bicep curl",
    "circle arms": "arm circle, rotate arm, windmill",
    "shoot basketball": "shoot hoop, basketball shot, basketball shoot, throw basketball, free throw",
    "shoot basketball, dribble": "basketball",
    "dribble": "bounce ball, dribble basketball",
    "swing racket": "swing racquet, forehand, backhand, tennis swing, swing tennis racket",
    "serve": "tennis serve, serve tennis",
    "swing racket, serve": "tennis",
    "swing bat": "bat, baseball, baseball swing, swing baseball bat",
    "swing club": "golf, golf swing, swing golf club",
    "drink": "sip",
    "wipe": "scrub, polish, wash, clean",
    "mop": "sweep",
    "carry": "carry box",
    OTHER: "move, gesture",
}
ACTION_PHRASES: dict[str, tuple[str, ...]] = {name: (name,) for name in ACTIONS} | {
    phrase: tuple(actions.split(", ")) for actions, phrases in _SYNONYMS.items() for phrase in phrases.split(", ")
}
SIDEWAYS_WALKS = ("sidestep", "strafe")
PARTICLES = ("up", "down")
"""These may stand apart from their verb: "picks something up"."""

_COUNTING = "one two three four five six seven eight nine ten eleven twelve"
NUMBERS = {word: number for number, word in enumerate(_COUNTING.split(), 1)}
NUMBERS |= {"once": 1, "single": 1, "twice": 2, "double": 2, "thrice": 3, "triple": 3}
REPEATED = {"repeatedly", "several", "multiple", "many", "few"}
DIRECTIONS = {
    **dict.fromkeys(("forward", "forwards", "ahead"), ("forward",)),
    **dict.fromkeys(("backward", "backwards", "back", "reverse"), ("backward",)),
    **dict.fromkeys(("sideways", "sidewards", "side", "laterally"), ("left", "right")),
    **dict.fromkeys(("place", "spot", "treadmill"), ("in place",)),
}
PACES = {
    **dict.fromkeys(("slow", "slowly", "leisurely"), "slowly"),
    **dict.fromkeys(("quick", "quickly", "fast", "briskly", "brisk", "rapidly"), "quickly"),
}
TURNING_WAYS = {"clockwise": "right", "anticlockwise": "left", "counterclockwise": "left"}
SIDES = ("left", "right", "both")
ARMS = {"hand", "hands", "handed", "arm", "arms", "fist", "fists"}
LEGS = {"leg", "legs", "legged", "foot", "feet", "footed", "knee", "knees"}
UNITS = {
    "m",
    "meter",
    "meters",
    "metre",
    "metres",
    "cm",
    "s",
    "second",
    "seconds",
    "step",
    "steps",
    "people",
    "degrees",
}
COUNTED = {
    *("bend", "bowl", "cartwheel", "catch", "circle arms", "clap", "curl arms"),
    *("elbow to knee", "flip", "jump", "jumping jacks", "kick", "lunge", "pick up"),
    *("punch", "raise hand", "reach", "roll", "shoot basketball", "squat", "swipe"),
    *("throw", "wave"),
}
"""The actions that cues give a count for."""
THINGS = {"step", "pace", "box", "bat", "hammer", "basketbal", "basebal"}
"""Stems that are nouns, once there is a verb."""
PASSIVE = {"is", "was", "being", "gets", "got", "getting"}
SUFFERED = {
    "pushed",
    "shoved",
    "pulled",
    "dragged",
    "kicked",
    "punched",
    "hit",
    "struck",
    "thrown",
    "carried",
    "lifted",
}

LINKS = {
    **dict.fromkeys(("then", "next", "followed", "afterwards", "finally", "into", ";", ">"), "then"),
    **dict.fromkeys(("while", "whilst", "during", "when"), "while"),
    **dict.fromkeys(("not", "no", "without", "never", "except", "doesn't", "don't", "isn't"), "not"),
    **{",": ",", "and": "and", "but": "and", "&": "and", "or": "or", "before": "before", "after": "after"},
}
_FILLER = (
    "a an the person people someone somebody something anyone man woman guy character performer actor figure human "
    "he she they it his her their its him them who that which where is are was be does do doing did "
    "performs perform performing makes make making plays play playing goes go going went starts start begins "
    "with using on in at of to by from for as first time times x air ground floor ball object chair again "
    "find me show all any some take takes clip clips animation animations motion"
)
FILLER = set(_FILLER.split())
