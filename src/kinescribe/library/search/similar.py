"""Find movement like that of an example take."""

import math
import sqlite3
from collections.abc import Callable, Iterator, Mapping
from operator import itemgetter
from pathlib import Path

import msgspec
import numpy as np

from kinescribe.errors import InputError, reading
from kinescribe.film.media.suffixes import is_film
from kinescribe.library.records import Found, Match, Window
from kinescribe.library.search.gists import as_units
from kinescribe.library.search.scope import Scope
from kinescribe.motion.actions import STAND
from kinescribe.motion.clips import Request, describe_file
from kinescribe.motion.kinematics.joints import FPS, Array
from kinescribe.motion.recognise import likeness
from kinescribe.motion.recognise.gist import ONE_MOVE, gists_of, steps_of
from kinescribe.motion.recognise.likeness import ROWS_PER_SECOND

LEAST_LIKENESS = 0.4
_BY_GIST = 0.4
"""The gists' share of a score. They know kinds of move, and the traces know the very pose and timing."""
_CANDIDATES = 300
_PROBES = 4
_TRACES_AT_ONCE = 1000


def like(scope: Scope, example: Path, requests: Mapping[str, Callable[[], Request]], limit: int) -> Found:
    """The takes most like the example. Each is compared by the model that indexed it: `requests` are by fingerprint."""
    indexed_by = _models_in(scope.db)
    models = [model for model in requests if model in indexed_by] or list(requests)[:1]
    examples = {model: _read_example(example, requests[model]()) for model in models}
    note = "takes that another model indexed were left out; index them again, or give that --model"
    return Found(_matches(scope, examples, limit), [note] if indexed_by - requests.keys() else [])


def like_clip(scope: Scope, clip: int, start: float, end: float, limit: int) -> Found:
    """The other takes most like those seconds of one that is in the index."""
    stored = scope.db.execute("SELECT model, rows, frames FROM traces WHERE clip = ?", (clip,)).fetchone()
    if not stored:
        raise InputError("A film has no movement to compare; choose a motion clip")
    rows = np.frombuffer(stored[1], np.int8).reshape(len(msgspec.msgpack.decode(stored[2])), -1)
    first = min(int(start * ROWS_PER_SECOND), len(rows) - 1)
    shared = [min(one.end, end) - max(one.start, start) for one in scope.windows_of(clip)]
    gist = scope.gists.of(clip)[np.argmax(shared)] if shared else None
    example = rows[first : max(math.ceil(end * ROWS_PER_SECOND), first + 1)], gist
    return Found(_matches(scope, {stored[0]: example}, limit, clip), [])


def _matches(
    scope: Scope, examples: Mapping[str, tuple[Array, Array | None]], limit: int, but_for: int = 0
) -> list[Match]:
    try:
        scored = [
            one for model, own in examples.items() for one in _scored(scope, *own, model, limit) if one[1] != but_for
        ]
    except (ValueError, IndexError, msgspec.DecodeError) as error:
        raise sqlite3.DatabaseError("a stored take can't be read") from error
    scored.sort(key=lambda one: -one[0])
    best = [one for one in scored[:limit] if one[0] >= LEAST_LIKENESS] or scored[: min(limit, 3)]
    return [
        scope.match(clip, window, score, "moves like the example", score >= LEAST_LIKENESS)
        for score, clip, window in best
    ]


def _models_in(db: sqlite3.Connection) -> set[str]:
    """The fingerprints in the index, found by hopping along an index of the table and not by reading it."""
    models = [""]
    while following := db.execute("SELECT min(model) FROM traces WHERE model > ?", models[-1:]).fetchone()[0]:
        models.append(following)
    return set(models[1:])


def _scored(
    scope: Scope, wanted: Array, gist: Array | None, model: str, limit: int
) -> Iterator[tuple[float, int, Window]]:
    db, most = scope.db, max(_CANDIDATES, 3 * limit)
    traces = set(_candidates(db, likeness.signatures(wanted), model, most))
    if gist is not None and len(scope.gists.rows):
        nearness = scope.gists.nearness(gist[None]) + scope.allowed[scope.gists.clips]
        for clip in set(scope.gists.clips[np.argpartition(-nearness, min(most, len(nearness)) - 1)[:most]].tolist()):
            traces |= {
                one
                for (one,) in db.execute(
                    "SELECT id FROM traces INDEXED BY traces_of_clip WHERE clip = ? AND model = ?", (clip, model)
                )
            }
    for number in sorted(traces):
        clip, rows, stored = db.execute("SELECT clip, rows, frames FROM traces WHERE id = ?", (number,)).fetchone()
        if scope.allowed[clip]:
            score, first, stop = likeness.best_stretch(
                wanted, np.frombuffer(rows, np.int8).reshape(-1, wanted.shape[1])
            )
            frames, start, end = msgspec.msgpack.decode(stored), first / ROWS_PER_SECOND, stop / ROWS_PER_SECOND
            during = [one.start < end and start < one.end for one in scope.windows_of(clip)]
            if gist is not None and any(during):
                score += _BY_GIST * (float((scope.gists.of(clip)[during] @ gist).max()) - score)
            yield score, clip, Window(start, end, (frames[first][0], frames[stop - 1][1]))


def _read_example(example: Path, request: Request) -> tuple[Array, Array]:
    """The trace and the gist of the example's first performer, without the standing about at either end."""
    with reading(example):
        if is_film(example):
            raise InputError("is a film; give a motion file as the example")
        (clip,) = describe_file(example, request)
        person = clip.description.people[0].id
        cues = [cue for cue in clip.description.cues if cue.mentions and cue.mentions[0].person == person]
        if not cues:
            raise InputError("holds only noise; give another example")
    cues = [cue for cue in cues if cue.action != STAND] or cues
    first, stop = (round(time * FPS) for time in (cues[0].start, max(cue.end for cue in cues)))
    rows = likeness.trace(clip.bodies[0].positions, request.model)
    step = FPS // ROWS_PER_SECOND
    source, body = clip.description.source, clip.bodies[0]
    span = source.described if np.diff(source.described) <= ONE_MOVE else (first / FPS, stop / FPS)
    (gist,) = as_units(gists_of(steps_of(body.positions, body.loops), [span]))
    return rows[min(first // step, len(rows) - 1) : -(-stop // step)], gist


def _candidates(db: sqlite3.Connection, probes: Array, model: str, count: int) -> list[int]:
    """The traces that have, for each of a few moments of the example, a moment with nearly the same bits."""
    probes = probes[sorted({*np.linspace(0, len(probes) - 1, _PROBES).round().astype(int)})]
    numbers, distances = list[int](), []
    stored = db.execute("SELECT id, signatures FROM traces WHERE model = ?", (model,))
    while block := stored.fetchmany(_TRACES_AT_ONCE):
        numbers += map(itemgetter(0), block)
        distances.append(_distances(list(map(itemgetter(1), block)), probes))
    if len(numbers) <= count:
        return numbers
    return [numbers[place] for place in np.argpartition(np.concatenate(distances), count)[:count]]


def _distances(signatures: list[bytes], probes: Array) -> Array:
    words = np.frombuffer(b"".join(signatures), np.uint64).reshape(-1, probes.shape[1]).T.copy()
    starts = np.cumsum([0, *map(len, signatures[:-1])]) // probes[0].nbytes
    bits = np.array([np.bitwise_count(words ^ probe[:, None]).sum(axis=0, dtype=np.int16) for probe in probes])
    return np.minimum.reduceat(bits, starts, axis=1).sum(axis=0)
