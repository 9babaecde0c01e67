"""A take's bodies as the page plays them."""

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from kinescribe.motion.body.canonical import Body
from kinescribe.motion.body.cutting import seconds_of
from kinescribe.motion.clips import Clip
from kinescribe.motion.kinematics.joints import FPS, JOINTS, Array
from kinescribe.motion.measures.floor import floor_of, has_floor
from kinescribe.review.playback.trimming import ROUNDING, within


class Figure(Struct):
    person: str
    positions: bytes
    """(frames, JOINTS, 3) as little-endian float32, in metres above the floor."""
    leg: float
    seen: str
    gaps: list[tuple[float, float]]
    stretches: list[tuple[int, int]]
    """The first row of each unbroken run of `positions`, and its frame in the clip."""

    def between(self, start: float, end: float) -> "Figure":
        positions = np.frombuffer(self.positions, "<f4").reshape(-1, len(JOINTS), 3)
        frames = np.arange(len(positions))
        for row, frame in self.stretches:
            frames[row:] += frame - frames[row]
        held = (start - ROUNDING <= frames / FPS) & (frames / FPS < end - ROUNDING)
        gaps = within(self.gaps, (start, end))
        return replace(self, positions=positions[held].tobytes(), gaps=gaps, stretches=_stretches(frames[held]))


class PlayedBodies(Struct, tag_field="kind", tag="bodies"):
    fps: int
    figures: list[Figure]
    has_floor: bool
    first_frame: int | None
    """The user's number for the first frame. None where frames are missing, so that a time gives no number."""

    def between(self, start: float, end: float) -> "PlayedBodies":
        """Only the frames of those seconds, and only the performers who are present in them."""
        cut = (figure.between(start, end) for figure in self.figures)
        return replace(self, figures=[one for one in cut if one.positions and (start, end) not in one.gaps])


def played_bodies(clip: Clip) -> PlayedBodies:
    figures = [
        Figure(
            person.id, _in_metres(body, place), body.leg_metres, body.seen, _gaps(body, clip), _stretches(body.frames)
        )
        for place, (person, body) in enumerate(zip(clip.description.people, clip.bodies, strict=True))
    ]
    return PlayedBodies(FPS, figures, all(map(has_floor, clip.bodies)), _first_frame(clip))


def _gaps(body: Body, clip: Clip) -> list[tuple[float, float]]:
    leaves, ends = seconds_of(body), clip.description.source.duration
    return body.gaps + [(leaves, ends + 1)] * (leaves < ends - 2 / FPS)


def _stretches(frames: Array) -> list[tuple[int, int]]:
    return [(row, int(frames[row])) for row in np.flatnonzero(np.diff(frames, prepend=-2) > 1).tolist()]


def _in_metres(body: Body, place: int) -> bytes:
    # Bodies whose places aren't known stand side by side.
    shift = np.array([0 if body.path_is_known else 1.5 * place, -floor_of(body), 0])
    return ((body.positions[:, : len(JOINTS)] + shift) * body.leg_metres).astype("<f4").tobytes()


def _first_frame(clip: Clip) -> int | None:
    take = clip.take
    counted = np.arange(len(take.times))
    numbers = counted if take.frame_numbers is None else take.frame_numbers
    is_even = np.abs(take.times * take.fps - counted).max() < 0.5
    return int(numbers[0]) if is_even and np.array_equal(numbers - numbers[0], counted) else None
