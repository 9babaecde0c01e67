"""Exercises and ball games."""

from functools import partial

from kinescribe.motion.actions.definition import Definition

_exercise = partial(Definition, family="exercise", broader="exercise", filmed=2.5)
_on_the_floor = partial(_exercise, lying=True, weight=0.7)
_ball_game = partial(Definition, family="ball game", arms=True)

ENTRIES = (
    Definition("exercise", "exercises", family="exercise", is_class=False, lying=True, search="workout, work out, gym"),
    _exercise(
        "squat",
        "squats",
        search="crouch, crouch down, duck, duck down, hunker, squat down, knee bend, bend knee",
        check="hips sink",
        shown_by="lower",
        count="dips",
        training=("free arms",),
        filmed=4,
        joint="knee",
        frame_check=("feet abreast", "lunge"),
    ),
    _exercise("lunge", "lunges", "leg", count="dips", side="front foot", filmed=4, joint="knee"),
    _exercise(
        "bend",
        "bends forward",
        broader=None,
        search="bow, stoop, bend over, bend down, bend forward, lean forward, lean over, touch toe, toe touch",
        check="height changes",
        shown_by="upper",
        count="dips",
        training=("free arms",),
        joint="hip",
    ),
    _exercise(
        "side bend",
        "bends to the side",
        search="bend sideways, bend side, lean sideways, lean side",
        wordings="bend side, bend sideways",
        shown_by="upper",
    ),
    _exercise(
        "twist",
        "twists at the waist",
        search="twist waist, twist torso, rotate torso",
        shown_by="upper",
    ),
    _exercise(
        "elbow to knee",
        "brings elbow to knee",
        search="knee elbow",
        wordings="elbow knee",
        count="leg lifts",
        joint="hip",
    ),
    _exercise(
        "jumping jacks",
        "does jumping jacks",
        search="star jump, jumpingjack",
        check="feet part",
        count="hand lifts",
        joint="shoulder",
    ),
    _exercise(
        "curl arms",
        "curls",
        "arm",
        limb_is_object=True,
        arms=True,
        search="curl, arm curl, bicep curl",
        count="hand lifts",
        joint="elbow",
    ),
    _exercise(
        "circle arms",
        "circles",
        "arm",
        limb_is_object=True,
        arms=True,
        search="arm circle, rotate arm, windmill",
        count="hand lifts",
        joint="shoulder",
    ),
    _exercise(
        "shoulder press",
        "presses both hands overhead",
        arms=True,
        search="overhead press, military press",
        check="hand high",
        count="hand lifts",
        shortest=2,
        weight=0.4,
        joint="elbow",
    ),
    _exercise("stretch", "stretches", search="warm up, yawn", shortest=1.5, filmed=1),
    _exercise("balance", "balances on one leg", held=True, check="leg lifts", shortest=1.5, weight=0.5, filmed=1),
    _exercise(
        "pull up",
        "does pull-ups",
        search="pullup, chin up",
        check="hand high",
        count="pulls",
        weight=0.5,
        joint="elbow",
    ),
    _exercise("burpee", "does burpees", check="height changes", shortest=1.5, weight=0.7, count="returns to the floor"),
    _on_the_floor(
        "push up", "does push-ups", search="pushup, press up", check="face down", count="dips", weight=1, joint="elbow"
    ),
    _on_the_floor("plank", "holds a plank", held=True, check="face down", shortest=2),
    _on_the_floor("mountain climber", "does mountain climbers", check="face down", weight=0.4),
    _on_the_floor(
        "sit up", "does sit-ups", search="situp, crunch", check="on the back", count="rises", weight=1, joint="hip"
    ),
    _on_the_floor(
        "leg raise",
        "does leg raises",
        search="leg lift",
        check="on the back",
        weight=0.4,
        count="foot lifts",
        joint="hip",
    ),
    _on_the_floor(
        "bridge", "does a hip bridge", held=True, check="on the back", weight=0.4, count="hip lifts", joint="hip"
    ),
    _ball_game("bowl", "bowls", "hand", arms=False, count="dips", side="longer swing", joint="knee"),
    _ball_game(
        "shoot basketball",
        "shoots a basketball",
        search="shoot hoop, basketball shot, basketball shoot, throw basketball, free throw, basketball",
        count="full hand lifts",
        joint="elbow",
    ),
    _ball_game(
        "dribble",
        "dribbles a ball",
        "hand",
        search="basketball, bounce ball, dribble basketball",
        check="strokes",
        shortest=2,
        shown_by="whole",
        side="bouncing hand",
        training=("own legs",),
    ),
    _ball_game(
        "swing racket",
        "swings a racket",
        "hand",
        search="swing racquet, forehand, backhand, tennis swing, swing tennis racket, tennis",
        side="one hand",
    ),
    _ball_game("serve", "serves as in tennis", search="tennis serve, serve tennis, tennis"),
    _ball_game("swing bat", "swings a bat", search="bat, baseball, baseball swing, swing baseball bat"),
    _ball_game(
        "swing club",
        "swings a golf club",
        search="golf, golf swing, swing golf club",
        shown_by="whole",
        training=("own legs",),
    ),
)
