"""Fighting, as games animate it. A capture holds no weapon, so the words say "as if" of one."""

from functools import partial

from kinescribe.motion.actions.definition import Definition

_attack = partial(Definition, family="attack", broader="attack", moment="hand out", training=("vigorous",))
_melee = partial(
    _attack,
    part="hand",
    arms=True,
    side="weapon hand",
    known_late=True,
    weight=2.0,
    training=("upper body", "vigorous"),
)
_ranged = partial(
    Definition, family="ranged", broader="use weapon", arms=True, needs_depth=True, training=("upper body",)
)
_defence = partial(Definition, family="defence", broader="defend")
_reaction = partial(Definition, family="reaction")
_FIGHTING = "fight, karate, kickbox, martial art"
_SWORD = "sword, melee, blade, sword attack, melee attack, swing sword"

ENTRIES = (
    Definition("attack", "attacks", family="attack", is_class=False, lying=True, search="fight, combat, melee"),
    _attack(
        "punch",
        "punches",
        "hand",
        arms=True,
        search=f"box, boxer, jab, uppercut, hook, hit, strike, throw punch, shadowbox, shadow box, spar, {_FIGHTING}",
        check="hand travels",
        count="strikes",
        side="striking hand",
        known_late=True,
        weight=2.4,
        filmed=1.5,
        joint="elbow",
    ),
    _attack(
        "kick",
        "kicks",
        "leg",
        search=f"punt, roundhouse, throw kick, {_FIGHTING}",
        check="leg lifts",
        lying=True,
        shown_by="lower",
        count="leg lifts",
        side="higher leg",
        moment="leg out",
        weight=2.0,
        training=("free arms", "vigorous"),
        filmed=1.5,
        joint="hip",
    ),
    _attack(
        "knee strike",
        "strikes with a knee",
        search=_FIGHTING,
        check="leg lifts",
        moment="leg out",
        weight=0.5,
        needs_depth=True,
    ),
    _melee("slash", "slashes", search=f"slice, cut, {_SWORD}", moment="fastest hand", weight=3.0, needs_depth=True),
    _melee("stab", "stabs", search=f"thrust, spear, {_SWORD}", needs_depth=True, weight=1),
    _melee(
        "chop",
        "strikes down from overhead",
        search=f"overhead attack, overhead strike, axe, smash, {_SWORD}",
        wordings="strike down",
        check="hand high",
        moment="fastest hand",
        needs_depth=True,
    ),
    _attack(
        "spin attack",
        "attacks with a spin",
        search="whirlwind, spin slash",
        check="heading changes",
        moment=None,
        needs_depth=True,
        weight=0.5,
    ),
    Definition(
        "cast",
        "gestures as if casting a spell",
        family="magic",
        arms=True,
        search="spell, magic, cast spell, spellcast, summon, fireball",
        moment="release",
        weight=1.2,
        training=("upper body", "vigorous"),
        needs_depth=True,
    ),
    Definition("use weapon", "moves as if using a weapon", family="ranged", is_class=False, arms=True, search="weapon"),
    _ranged("aim", "aims as if with a gun", meanwhile="aiming", held=True, search="gun, rifle, pistol", weight=1.8),
    _ranged(
        "shoot",
        "shoots as if with a gun",
        broader="aim",
        meanwhile="shooting",
        search="fire, gun, rifle, pistol, recoil",
        moment="recoil",
        weight=1.2,
    ),
    _ranged("reload", "moves as if reloading", meanwhile="as if reloading", search="gun, rifle, pistol"),
    _ranged(
        "draw bow",
        "aims as if with a bow",
        meanwhile="aiming as if with a bow",
        held=True,
        search="archery, archer, arrow, shoot arrow, shoot bow, aim",
        moment="loosing",
        weight=1.2,
    ),
    _ranged(
        "hold weapon",
        "keeps both hands ready, as if on a weapon",
        meanwhile="as if holding a weapon",
        held=True,
        is_stance=True,
        search="rifle, gun, rifle idle",
        weight=1.4,
    ),
    Definition("defend", "defends", family="defence", is_class=False, search="defence, defense"),
    _defence(
        "block",
        "blocks",
        arms=True,
        held=True,
        search="parry, shield",
        training=("upper body", "vigorous"),
        needs_depth=True,
    ),
    _defence(
        "dodge", "dodges", search="evade, duck, weave, dash", weight=1.4, training=("vigorous",), needs_depth=True
    ),
    Definition(
        "guard",
        "holds a fighting stance",
        family="defence",
        arms=True,
        meanwhile="with the guard up",
        held=True,
        is_stance=True,
        search="fight stance, fight idle, combat idle, stance",
        weight=1.4,
        training=("upper body",),
    ),
    Definition("reel", "reels", family="reaction", is_class=False, search="react, reaction"),
    _reaction(
        "get hit",
        "flinches as if hit",
        broader="reel",
        search="hit, hit reaction, flinch, hurt, pain, damage, take damage, take hit",
        wordings="flinch",
        moment="jolt",
        weight=2.6,
        training=("no repeats", "vigorous"),
    ),
    _reaction(
        "stagger", "staggers", broader="reel", search="stumble, dizzy, drunk, totter", shortest=1, check="legs move"
    ),
    _reaction(
        "fall",
        "falls to the ground",
        search="fall over, fall down, trip, knock down, knockdown, collapse",
        check="goes down",
        lying=True,
        moment="landing",
        training=("no repeats", "vigorous"),
        filmed=5,
    ),
    _reaction(
        "die",
        "falls to the ground as if dying",
        broader="fall",
        search="death, dead, dying, kill, collapse",
        check="goes down",
        lying=True,
        moment="landing",
        weight=2.0,
        training=("no repeats", "vigorous"),
        needs_depth=True,
        filmed=5,
    ),
)
