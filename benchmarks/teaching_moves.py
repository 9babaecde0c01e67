"""The moves that the teaching benchmark teaches: ten examples of each, and other takes to find it in.

Bandai Namco's `guide` is the only real move that is outside the vocabulary and has enough takes. That set names no
performers, so its teaching and test takes probably share them. The encoder has already learnt the side kick and the
cross from other performers, as `kick` and `draw`. Procedural moves vary less than people do.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from benchmarks import novelties
from kinescribe.motion.body.canonical import Body
from kinescribe.motion.kinematics.joints import ADULT_LEG_METRES
from kinescribe.performer import Controls, pose
from kinescribe.training.motion.examples.augment import on_another_rig, through_another_sensor
from kinescribe.training.motion.examples.clips import Clip
from kinescribe.training.motion.labels.sources import Recording
from kinescribe.training.motion.labels.splits import split_of

EXAMPLES = 10
_MOST_TESTS = 20


@dataclass(frozen=True)
class Move:
    sentence: str
    kind: str
    rounds: list[tuple[list[Body], list[Body]]]
    """Examples, and takes to test on. A move with few takes is taught several times, so that each is tested once."""
    may_show_it: Callable[[Recording], bool] = lambda _: False
    """Such takes are neither false alarms nor old actions."""
    plain_walks: list[Body] = field(default_factory=list)
    """More rows, to show what the move is not."""


def moves_of(split: str, recordings: Sequence[Recording]) -> list[Move]:
    if split == "validation":
        return [
            _gait("A person hobbles.", ("elderly", "old"), recordings),
            _by_performer("A person draws a triangle.", "draw triangle", recordings),
            _procedural("A person flaps the elbows.", lambda style, _: novelties.flap(style)),
            _procedural("A person stomps.", novelties.stomp),
        ]
    trudge = _gait("A person trudges.", ("exhausted", "tired"), recordings)
    walks = sorted((take for take in recordings if "2_walk_normal_" in take.name), key=lambda take: take.name)
    plain_walks = _spread([take.body for take in walks], EXAMPLES)
    return [
        _by_style("A person shows the way.", "guide", recordings, "real, new"),
        trudge,
        replace(trudge, kind="the same, with ten plain walks", plain_walks=plain_walks),
        _by_performer("A person does a side kick.", "side kick", recordings),
        _by_performer("A person draws a cross.", "draw x", recordings),
        _procedural("A person twirls a lasso.", novelties.lasso),
        _procedural("A person dabs.", novelties.dab),
        _procedural("Someone is curtsying.", novelties.curtsy),
        _procedural("A person waddles.", novelties.waddle),
    ]


def _by_style(sentence: str, label: str, recordings: Sequence[Recording], kind: str) -> Move:
    """Bandai Namco has one take in each of 15 acting styles."""
    bodies = [take.body for take in sorted(recordings, key=lambda take: take.name) if take.label == label]
    rounds = [([body for at, body in enumerate(bodies) if at % 3 != left], bodies[left::3]) for left in range(3)]
    return Move(sentence, kind, rounds, lambda take: take.label == label)


def _gait(sentence: str, styles: Sequence[str], recordings: Sequence[Recording]) -> Move:
    """One of Bandai Namco's styles of walk, taught from straight walks and tested on walks that turn."""
    own = sorted((take for take in recordings if f"_{styles[0]}_" in take.name), key=lambda take: take.name)
    straight = [take.body for take in own if take.label == "walk"]
    turning = [take.body for take in own if take.label.startswith("walk turn")]
    rounds = [(_spread(straight, EXAMPLES), _spread(turning, _MOST_TESTS))]
    return Move(
        sentence,
        "real, a kind of a known action",
        rounds,
        lambda take: any(f"_{style}_" in take.name for style in styles) and take.label.startswith(("walk", "run")),
    )


def _by_performer(sentence: str, label: str, recordings: Sequence[Recording]) -> Move:
    own = sorted((take for take in recordings if take.label.endswith(label)), key=lambda take: take.name)
    examples = _spread([take.body for take in own if split_of(take) == "train"], EXAMPLES)
    tests = [take.body for take in own if split_of(take) != "train"]
    return Move(
        sentence, "real, a kind of a known action", [(examples, tests)], lambda take: take.label.endswith(label)
    )


def _procedural(sentence: str, move: Callable[[np.random.Generator, str], Controls]) -> Move:
    """Taught right-sided on one rig, and tested on either side, on other rigs and sensors."""
    style = np.random.default_rng(11)

    def performed(side: str, disguised: bool) -> Body:
        rests = [Controls.still(seconds) for seconds in style.uniform(0.3, 1.5, 2)]
        positions = pose(Controls.joined([rests[0], move(style, side), rests[1]])).positions.astype(np.float32)
        if disguised:
            clip = Clip.of(positions, np.zeros((len(positions), 2), int))
            positions = through_another_sensor(on_another_rig(clip, style).positions(), style)
        return Body(positions, ADULT_LEG_METRES, [], [])

    examples = [performed("right", False) for _ in range(EXAMPLES)]
    tests = [performed(side, True) for side in ("left", "right") * (_MOST_TESTS // 2)]
    return Move(sentence, "procedural, new", [(examples, tests)])


def _spread(bodies: list[Body], count: int) -> list[Body]:
    return [bodies[at] for at in np.unique(np.linspace(0, len(bodies) - 1, count).round().astype(int))]
