"""Group the user's rows and corrected cues into moves to teach, each with its demonstrations."""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import combinations

from kinescribe.errors import InputError, some_of
from kinescribe.motion.actions import OTHER, Action
from kinescribe.motion.body.canonical import Body
from kinescribe.motion.body.cutting import cut, is_mostly_lost
from kinescribe.motion.describe import describe_body
from kinescribe.motion.kinematics.joints import FPS
from kinescribe.motion.measures.posture import is_still
from kinescribe.motion.model.networks import Model
from kinescribe.motion.text.captioning.phrases import first_action
from kinescribe.training.motion.datasets.own.folder import stretch_of
from kinescribe.training.motion.datasets.own.row import Row
from kinescribe.training.motion.labels.label_sets import ARMS, BODY
from kinescribe.training.motion.teaching import traits
from kinescribe.training.motion.teaching.corpus import MAX_MOVES
from kinescribe.training.motion.teaching.moves import ALONGSIDE, Demonstration, Move
from kinescribe.training.motion.teaching.naming import Key, Wording, known_keys, wording_of

FEWEST_EXAMPLES = 5
_SHORTEST_SECONDS = 0.4  # no briefer segment is ever named
_ALWAYS_LONG_ENOUGH = 1.0
_CONTEXT_SECONDS = 5

_Group = list[tuple[Row, Wording]]


def plan_moves(rows: Sequence[Row], body_of: Callable[[Row], Body], model: Model) -> tuple[list[Move], list[str]]:
    """The moves, and notes on the cues that were skipped. `body_of` gives the same object for rows of one take.

    What the words alone rule out is refused before it runs.
    """
    known, faults = known_keys(model.settings.actions), _Faults()

    def travels(row: Row) -> bool:
        return "backward" in row.sentence.lower() and traits.travels([_demonstration(row, body_of(row)).positions])

    groups: dict[Key, _Group] = {}
    for row in _for_training(rows):
        with faults.of([row]):
            if row.review:  # so that one which can't be shown isn't counted as an example
                _demonstration(row, body_of(row))
            wording = _wording(row, travels(row), known)
            groups.setdefault(wording.key, []).append((row, wording))
    _merge_variants(groups, known)
    moves = []
    for key, group in _with_enough(groups, known, faults).items():
        with faults.of([row for row, _ in group]):
            move = _move(group, key not in known, body_of, model)
            moves.append(replace(move, mistaken=_taken_out(move, _stretches(group), rows, model)))
    _check_overlaps(moves)
    if not any(move.is_needed for move in moves):
        raise InputError(
            f"has nothing to teach: {faults.causes[-1]}"
            if faults.causes
            else f"has nothing to teach: {model.settings.name} already names every example, and sides and counts "
            "are measured, not learnt; for a move of your own, give it a new name as its action"
        )
    return moves, [f"skipped: {cause}" for cause in faults.causes]


class _Faults:
    """Collects the faults of corrected cues, which are skipped. A fault in a table is raised."""

    def __init__(self) -> None:
        self.causes: list[str] = []

    @contextmanager
    def of(self, rows: Sequence[Row]) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            if error.path or not all(row.review for row in rows):
                raise
            self.causes.append(error.cause)


def _wording(row: Row, travels: bool, known: dict[Key, Action]) -> Wording:
    try:
        return wording_of(row.sentence, row.action, row.is_timed, travels, known)
    except InputError as error:
        raise InputError(f"{row.place} {error.cause}") from error


def _for_training(rows: Sequence[Row]) -> list[Row]:
    """The training rows that a person wrote or confirmed. Elsewhere the model keeps its present answers."""
    if not any(row.is_by_a_person for row in rows):
        raise InputError(
            "has no cue that was written, changed or confirmed, and deleting or naming alone teaches nothing; "
            'rewrite a wrong cue, if only as "A person moves"'
        )
    kept = [row for row in rows if row.split in (None, "train") and row.is_by_a_person]
    if not kept:
        raise InputError("has only validation and test rows; mark some as train")
    taught_from = {(row.file, row.clip) for row in kept}
    for row in rows:
        if row.split not in (None, "train") and (row.file, row.clip) in taught_from:
            raise InputError(f"{row.place} holds out part of a take that is taught from; hold out whole takes")
    return kept


def _stretches(group: _Group) -> list[Row]:
    """One row for each stretch, since several sentences on one stretch are one example."""
    return list({(row.file, row.clip, row.performer, row.start, row.end): row for row, _ in group}.values())


def _merge_variants(groups: dict[Key, _Group], known: dict[Key, Action]) -> None:
    """Count a rare longer wording with its plain one: "salutes the flag" as one more "salutes"."""
    for key in sorted(groups, key=len, reverse=True):
        plainer = [key[:size] for size in range(1, len(key)) if key[:size] in groups and key[:size] not in known]
        is_stray = len(_stretches(groups[key])) < FEWEST_EXAMPLES and not any(row.action for row, _ in groups[key])
        if plainer and is_stray and key not in known:
            groups[plainer[-1]] += [(row, groups[plainer[-1]][0][1]) for row, _ in groups.pop(key)]


def _with_enough(groups: dict[Key, _Group], known: dict[Key, Action], faults: _Faults) -> dict[Key, _Group]:
    few = {key: group for key, group in groups.items() if key not in known and len(_stretches(group)) < FEWEST_EXAMPLES}
    if few:
        counts = [f"{len(_stretches(one))} of {one[0][1].action.name!r} on {one[0][0].place}" for one in few.values()]
        with faults.of([row for group in few.values() for row, _ in group]):
            raise InputError(
                f"too few examples of a new move ({some_of(counts)}); give {FEWEST_EXAMPLES} or more, and better 10, "
                "or give those that show the same move one name as their action"
            )
    if (count := len(groups) - len(few)) > MAX_MOVES:
        raise InputError(f"names {count} actions, over the limit of {MAX_MOVES}; teach some, then the rest")
    return {key: group for key, group in groups.items() if key not in few}


def _demonstration(row: Row, body: Body) -> Demonstration:
    start, stop = [round(seconds * FPS) for seconds in stretch_of(row, body)]
    if not row.is_timed:
        start, stop = traits.moving_part(body.positions)
    if stop - start < _SHORTEST_SECONDS * FPS:
        raise InputError(f"{row.place} shows a move of under {_SHORTEST_SECONDS} s; give it a wider start and end")
    if is_mostly_lost(cut(body, start / FPS, stop / FPS)):
        raise InputError(f"{row.place} is a time when the capture was mostly lost; choose another example")
    return Demonstration(body, start, stop, row.is_timed, row.place, row.review.unsettled if row.review else ())


def _move(group: _Group, is_new: bool, body_of: Callable[[Row], Body], model: Model) -> Move:
    demos = [_demonstration(row, body_of(row)) for row in _stretches(group)]
    action = Counter(wording.action for _, wording in group).most_common(1)[0][0]
    examples = [demo.positions for demo in demos]
    called = names_given(demos, model, action.name)
    if is_new or action.name == OTHER:
        track = ARMS if action.limb_is_object and action.part != "leg" else traits.track_shown(examples)
    else:
        track = BODY if action.name in model.settings.body_classes else ARMS
    if is_new:
        if 2 * sum(map(is_still, examples)) > len(examples):
            raise InputError(
                f"{demos[0].place} and most others show no movement for {action.name!r}; "
                "let each example include getting into the pose"
            )
        shortest = min(min(map(len, examples)) / FPS / 2, _ALWAYS_LONG_ENOUGH)
        action = replace(_with_traits(action, track, demos), shortest=round(shortest, 2))
    return Move(action, track, demos, is_new, called)


def _taken_out(move: Move, own: Sequence[Row], rows: Sequence[Row], model: Model) -> frozenset[str]:
    """The other track's actions that corrections removed: "stands" in place of "waves" also ends the wave."""
    other = 1 - move.track
    rivals = {*(model.settings.body_classes, model.settings.arm_classes)[other]} - {*ALONGSIDE[other]}
    taken_out = set()
    for row, demo in zip(own, move.demos, strict=True):
        if row.review:
            kept = {one.action or first_action(one.sentence) for one in rows if _are_at_once(one, row)}
            said = _seconds_said(demo, model)
            taken_out |= {name for name in rivals - kept if 2 * FPS * said.get(name, 0) >= len(demo.positions)}
    return frozenset(taken_out)


def _are_at_once(one: Row, other: Row) -> bool:
    is_same_take = (one.file, one.clip, one.performer) == (other.file, other.clip, other.performer)
    return is_same_take and max(one.start or 0, other.start or 0) < min(one.end or math.inf, other.end or math.inf)


def _with_traits(action: Action, track: int, demos: Sequence[Demonstration]) -> Action:
    examples = [demo.positions for demo in demos]
    if action.limb_is_object and action.part == "leg":  # only a kick's and a lunge's leg is measured
        return Action(action.name, f"{action.phrase} a leg")
    if action.limb_is_object:
        return action
    names_a_hand = bool({"hand", "hands", "arm", "arms"} & set(action.phrase.split()))
    part = None if names_a_hand else traits.part_shown(examples, action.name, track)
    return replace(action, part=part, travels=track == BODY and traits.travels(examples))


def names_given(demos: Sequence[Demonstration], model: Model, wanted: str) -> list[str]:
    """What the model calls each demonstration: `wanted` if for half its time, else what it says longest."""
    names = []
    for demo in demos:
        seconds = _seconds_said(demo, model)
        is_found = 2 * FPS * seconds.get(wanted, 0) >= len(demo.positions)
        names.append(wanted if is_found else max(seconds, key=seconds.__getitem__))
    return names


def _seconds_said(demo: Demonstration, model: Model) -> dict[str, float]:
    start, end = demo.start / FPS, demo.stop / FPS
    seconds: dict[str, float] = {OTHER: 0}
    for cue in describe_body(demo.body, model, max(start - _CONTEXT_SECONDS, 0), end + _CONTEXT_SECONDS):
        name = cue.action or OTHER
        seconds[name] = seconds.get(name, 0) + max(min(cue.end, end) - max(cue.start, start), 0)
    return seconds


def _check_overlaps(moves: Sequence[Move]) -> None:
    """Refuse two moves at the same time on one track."""
    takes: dict[tuple[int, int], list[tuple[Demonstration, str]]] = {}
    for move in moves:
        for demo in move.demos:
            takes.setdefault((id(demo.body), move.track), []).append((demo, move.action.name))
    for own in takes.values():
        for (one, name), (other, other_name) in combinations(own, 2):
            shared = min(one.stop, other.stop) - max(one.start, other.start)
            if name != other_name and 2 * shared > min(len(one.positions), len(other.positions)):
                raise InputError(
                    f"{one.place} and {other.place} put {name!r} and {other_name!r} at the same time; "
                    "give each its own start and end"
                )
