"""Find movement like that of an example take."""

import os
import sqlite3
import zlib
from collections.abc import Callable, Mapping
from operator import itemgetter
from pathlib import Path

import msgspec
import numpy as np

from kinescribe.description import Description
from kinescribe.errors import InputError, reading
from kinescribe.film.media.suffixes import is_film
from kinescribe.library.records import Found, Match
from kinescribe.motion.actions import STAND
from kinescribe.motion.clips import Request, describe_file
from kinescribe.motion.kinematics.joints import FPS, Array
from kinescribe.motion.recognise import likeness
from kinescribe.motion.recognise.likeness import ROWS_PER_SECOND

LEAST_LIKENESS = 0.6
_CANDIDATES = 300
_PROBES = 4
_TRACES_AT_ONCE = 1000


def like(db: sqlite3.Connection, example: Path, requests: Mapping[str, Callable[[], Request]], limit: int) -> Found:
    """The takes most like the example. Each is compared by the model that indexed it: `requests` are by fingerprint."""
    indexed_by = _models_in(db)
    models = [model for model in requests if model in indexed_by] or list(requests)[:1]
    traces = {model: _trace_of(example, requests[model]()) for model in models}
    try:
        scored = [found for model, wanted in traces.items() for found in _scored(db, wanted, model, limit)]
        best = [found for found in sorted(scored, key=lambda found: -found[0])[:limit] if found[0] >= LEAST_LIKENESS]
        matches = [_match(db, *found) for found in best]
    except (zlib.error, ValueError, IndexError, msgspec.DecodeError) as error:
        raise sqlite3.DatabaseError("a stored take can't be read") from error
    note = "takes that another model indexed were left out; index them again, or give that --model"
    return Found(matches, [note] if indexed_by - requests.keys() else [])


def _models_in(db: sqlite3.Connection) -> set[str]:
    """The fingerprints in the index, found by hopping along an index of the table and not by reading it."""
    models = [""]
    while following := db.execute("SELECT min(model) FROM traces WHERE model > ?", models[-1:]).fetchone()[0]:
        models.append(following)
    return set(models[1:])


def _scored(db: sqlite3.Connection, wanted: Array, model: str, limit: int) -> list[tuple[float, int, int, int]]:
    scored = []
    for number in _candidates(db, likeness.signatures(wanted), model, max(_CANDIDATES, 3 * limit)):
        (rows,) = db.execute("SELECT rows FROM traces WHERE id = ?", (number,)).fetchone()
        scored.append(
            (*likeness.best_stretch(wanted, np.frombuffer(rows, np.int8).reshape(-1, wanted.shape[1])), number)
        )
    return scored


def _trace_of(example: Path, request: Request) -> Array:
    """The trace of the example's first performer, without the standing about at either end."""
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
    return rows[min(first // step, len(rows) - 1) : -(-stop // step)]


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


def _match(db: sqlite3.Connection, score: float, first: int, stop: int, trace: int) -> Match:
    path, stored, frames = db.execute(
        "SELECT path, description, frames FROM traces JOIN clips ON clips.id = clip JOIN files ON files.id = file "
        "WHERE traces.id = ?",
        (trace,),
    ).fetchone()
    description, frames = msgspec.json.decode(zlib.decompress(stored), type=Description), msgspec.msgpack.decode(frames)
    start, end = first / ROWS_PER_SECOND, min(stop / ROWS_PER_SECOND, description.source.duration)
    shown = [
        cue
        for cue in description.cues
        if min(cue.end, end) - max(cue.start, start) > min(cue.end - cue.start, end - start) / 2
    ]
    text = " ".join(dict.fromkeys(cue.text for cue in shown))
    span = frames[first][0], frames[stop - 1][1]
    return Match(os.fsdecode(path), description.source.clip, start, end, span, text, round(score, 3))
