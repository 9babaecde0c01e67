"""Learning from named moves which others are of their kind, by their gists and with no training step."""

import sqlite3
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from kinescribe.library.search.names import Names
from kinescribe.motion.kinematics.geometry import unit
from kinescribe.motion.kinematics.joints import Array
from kinescribe.motion.model.bundled import GIST

_WIDTH = 64
_SHARPNESS, _STRANGER = 14.0, 0.45
"""How fast an example's vote falls with its cosine, and the cosine at which it only ties with "none of these"."""
_MOST_PROBES, _MOST_WEIGHED, _ROWS_AT_ONCE = 12, 1500, 4000


class Examples(NamedTuple):
    gists: Array
    answers: Array
    """How well each one's name answers the query."""
    votes: Array
    clips: Array
    """Each one's clip in the index, or 0."""

    def __or__(self, other: "Examples") -> "Examples":
        return Examples(*map(np.concatenate, zip(self, other, strict=True)))


class Learnt(NamedTuple):
    score: float
    window: int
    teacher: int
    """The clip that it learnt most from, or 0 for a bundled example."""


@dataclass
class Gists:
    """Every gist of an index."""

    rows: Array
    clips: Array
    """Each row's clip, in rising order."""

    @staticmethod
    def in_index(db: sqlite3.Connection) -> "Gists":
        content, clips, counts = bytearray(), [], []
        for clip, own in db.execute("SELECT clip, CAST(gists AS BLOB) FROM gists ORDER BY clip"):
            content += own
            clips.append(clip)
            counts.append(len(own) // _WIDTH)
        if sum(counts) * _WIDTH != len(content):
            raise sqlite3.DatabaseError("a stored take can't be read")
        return Gists(np.frombuffer(content, np.int8).reshape(-1, _WIDTH), np.repeat(np.array(clips, int), counts))

    def of(self, clip: int) -> Array:
        return as_units(self.rows[slice(*np.searchsorted(self.clips, [clip, clip + 1]))])

    def examples(self, clips: Array, answers: Array, votes: float, most_windows: int = 1) -> Examples:
        """Those clips as examples. By default only short ones, since a long take's name isn't of all that is in it."""
        first, stop = (np.searchsorted(self.clips, clips, side) for side in ("left", "right"))
        rows = np.array([row for own in map(range, first, stop) if len(own) <= most_windows for row in own], int)
        return Examples(
            as_units(self.rows[rows]), answers[self.clips[rows]], np.full(len(rows), votes), self.clips[rows]
        )

    def nearness(self, probes: Array) -> Array:
        """For each row, about its cosine with the nearest probe."""
        parts = np.array_split(self.rows, len(self.rows) // _ROWS_AT_ONCE + 1)
        return np.concatenate([(probes @ part.T.astype(np.float32)).max(0) for part in parts]) / 254

    def learn(self, examples: Examples, allowed: Array) -> dict[int, Learnt]:
        """For the clips most like the examples that answer best: the mean answer of the examples near each."""
        if not len(self.rows) or not examples.answers.any():
            return {}
        rows = np.flatnonzero(allowed[self.clips])
        if len(rows) > _MOST_WEIGHED:
            nearness = self.nearness(_spread(examples.gists[examples.answers >= 0.8 * examples.answers.max()]))[rows]
            rows = rows[np.argpartition(-nearness, _MOST_WEIGHED)[:_MOST_WEIGHED]]
        votes = np.exp(np.float32(_SHARPNESS) * (as_units(self.rows[rows]) @ examples.gists.T - np.float32(_STRANGER)))
        votes *= examples.votes.astype(np.float32) * (self.clips[rows, None] != examples.clips)
        answers = examples.answers.astype(np.float32)
        scores, teachers = votes @ answers / (votes.sum(1) + 1), examples.clips[(votes * answers).argmax(1)]
        windows = rows - np.searchsorted(self.clips, self.clips[rows])
        return {
            int(self.clips[rows[at]]): Learnt(float(scores[at]), int(windows[at]), int(teachers[at]))
            for at in np.argsort(scores)
        }


def _spread(gists: Array) -> Array:
    """A few that are as unlike as can be, since one word may cover several moves."""
    chosen = [gists[(gists @ gists.mean(0)).argmax()]]
    while len(chosen) < min(len(gists), _MOST_PROBES):
        chosen.append(gists[(gists @ np.array(chosen).T).max(1).argmin()])
    return np.array(chosen)


def as_units(rows: Array) -> Array:
    return unit(rows.astype(np.float32))


@cache
def bundled_examples() -> tuple[Array, Names]:
    with np.load(GIST) as stored:
        gists, lines = as_units(stored["examples"]), stored["names"].tobytes().decode().split("\n")
    return gists, Names.of(len(gists), enumerate(dict.fromkeys(line.split("\t"), 1.0) for line in lines))
