"""A take's bodies as the page plays them."""

import numpy as np
from msgspec import Struct

from kinescribe.motion.body import Body
from kinescribe.motion.clips import Clip
from kinescribe.motion.joints import FPS
from kinescribe.view.floor import floor_of, has_floor


class Figure(Struct):
    person: str
    positions: bytes
    """(frames, JOINTS, 3) as little-endian float32, in metres above the floor."""
    leg: float
    seen: str
    gaps: list[tuple[float, float]]


class Stage(Struct, tag_field="kind", tag="bodies"):
    fps: int
    figures: list[Figure]
    has_floor: bool
    first_frame: int | None
    """The user's number for the first frame. None where frames are missing, so that a time gives no number."""


def stage_of(clip: Clip) -> Stage:
    figures = [
        Figure(person.id, _in_metres(body, place), body.leg_metres, body.seen, body.gaps)
        for place, (person, body) in enumerate(zip(clip.description.people, clip.bodies, strict=True))
    ]
    return Stage(FPS, figures, all(map(has_floor, clip.bodies)), _first_frame(clip))


def _in_metres(body: Body, place: int) -> bytes:
    # Bodies whose places aren't known stand side by side.
    shift = np.array([0 if body.path_is_known else 1.5 * place, -floor_of(body), 0])
    return ((body.positions + shift) * body.leg_metres).astype("<f4").tobytes()


def _first_frame(clip: Clip) -> int | None:
    take = clip.take
    counted = np.arange(len(take.times))
    numbers = counted if take.frame_numbers is None else take.frame_numbers
    is_even = np.abs(take.times * take.fps - counted).max() < 0.5
    return int(numbers[0]) if is_even and np.array_equal(numbers - numbers[0], counted) else None
