"""Push frames one at a time, as a tracker would, and act on the words: python examples/push_frames.py"""

import numpy as np

from kinescribe.motion.joints import JOINTS
from kinescribe.motion.live import Event, Live, Said
from kinescribe.performer import Controls, gaits, gestures, pose


def tracker():
    """Stands in for a camera: the time, and each joint's position in metres."""
    style, rest = np.random.default_rng(2026), Controls.still(1.2)
    take = pose(Controls.joined([rest, gestures.wave(style, "left", count=3), rest, gaits.walk(style, seconds=4)]))
    for number, joints in enumerate(take.positions * 0.85):
        yield number / 30, dict(zip(JOINTS, joints, strict=True))


def react(event: Event) -> None:
    if isinstance(event, Said):
        print(f"{event.time:4.1f} s  {event.word}")
    else:
        print(f"{event.time:4.1f} s  = {event.cue.action} from {event.cue.start} to {event.cue.end}, {event.cue.facts}")


live = Live()
for time, joints in tracker():
    for event in live.push(joints, time):
        react(event)
for event in live.finish():
    react(event)
