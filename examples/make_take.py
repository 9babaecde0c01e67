"""Write a synthetic take to try kinescribe on: python examples/make_take.py take.bvh"""

import sys
from pathlib import Path

import numpy as np

from kinescribe.performer import Controls, gaits, gestures, moves, pose, to_bvh

style = np.random.default_rng(2026)  # training draws its styles from another seed
rest = Controls.still(1.2)
take = [
    rest,
    gestures.wave(style, "left", count=3),
    rest,
    gaits.walk(style, seconds=5, turn=-90, speed=1.4),
    moves.jump(style, count=2),
    rest,
    moves.kick(style, "right"),
    moves.jumping_jacks(style, count=4),
    rest,
    moves.sit(style, seated=2.5),
]
path = Path(sys.argv[1])
path.parent.mkdir(parents=True, exist_ok=True)
with path.open("w") as file:
    file.write(to_bvh(pose(Controls.joined(take))))
