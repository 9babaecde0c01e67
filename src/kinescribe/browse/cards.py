"""A result as the grid shows it."""

import math
import os

import msgspec

from kinescribe.library import store
from kinescribe.library.index.traits import FIGURE_RATE
from kinescribe.library.records import Match
from kinescribe.library.search.scope import Scope
from kinescribe.motion.kinematics.joints import JOINTS
from kinescribe.storage.files import path_as_text

LONGEST_LOOP = 12.0  # seconds
_FRAME = 3 * (len(JOINTS) + 1)  # bytes


class Card(msgspec.Struct):
    id: int
    name: str
    place: str
    """Its path from the library's folder."""
    file: int
    clip: str | None
    start: float
    end: float
    text: str
    why: str
    facts: list[str]
    tags: list[str]
    figure: bytes | None
    """None for a film."""


def card_of(scope: Scope, match: Match, folder: str) -> Card:
    clip = store.clip_called(scope.db, match.path, match.clip) or 0
    first, frames = int(match.start * FIGURE_RATE), math.ceil(min(match.end - match.start, LONGEST_LOOP) * FIGURE_RATE)
    file, loops, root_motion, figure = scope.db.execute(
        "SELECT file, loops, root_motion, substr(figure, ?, ?) FROM clips LEFT JOIN traits ON traits.clip = id "
        "LEFT JOIN figures ON figures.clip = id WHERE id = ?",
        (first * _FRAME + 1, frames * _FRAME, clip),
    ).fetchone()
    facts = ["loops"] * bool(loops) + {None: [], 0: ["in place"], 1: ["root motion"]}[root_motion]
    place = path_as_text(match.path.removeprefix(os.path.join(folder, "")))
    tags = scope.tags[clip].tags if clip in scope.tags else []
    return Card(
        clip,
        scope.called(clip),
        place,
        file,
        match.clip,
        match.start,
        match.end,
        match.text,
        match.why,
        facts,
        tags,
        figure,
    )
