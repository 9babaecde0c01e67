"""From the rows of the user's table to lessons: one for each action, with its examples."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import combinations

from kinescribe.errors import InputError
from kinescribe.motion.actions import OTHER, Action
from kinescribe.motion.body import Body
from kinescribe.motion.describe import describe_body
from kinescribe.motion.joints import FPS
from kinescribe.motion.measures.posture import is_still
from kinescribe.motion.model import Model
from kinescribe.training.motion.clips import ARMS, BODY
from kinescribe.training.motion.datasets.cutting import cut, is_mostly_lost
from kinescribe.training.motion.datasets.own import Row, stretch_of
from kinescribe.training.motion.datasets.skips import some_of
from kinescribe.training.motion.teaching import traits
from kinescribe.training.motion.teaching.lesson import Lesson, Showing
from kinescribe.training.motion.teaching.naming import Key, Wording, known_keys, wording_of
from kinescribe.training.motion.teaching.practice import MAX_LESSONS

FEWEST_EXAMPLES = 5
_SHORTEST_SECONDS = 0.4  # no briefer segment is ever named
_ALWAYS_LONG_ENOUGH = 1.0
_CONTEXT_SECONDS = 5

_Group = list[tuple[Row, Wording]]


def plan_lessons(rows: Sequence[Row], body_of: Callable[[Row], Body], model: Model) -> list[Lesson]:
    """`body_of` gives the same object for rows of one take. What the words alone rule out is refused before it runs."""
    known = known_keys(model.settings.actions)

    def travels(row: Row) -> bool:
        return "backward" in row.sentence.lower() and traits.travels([_showing(row, body_of(row)).positions])

    groups: dict[Key, _Group] = {}
    for row in _for_training(rows):
        try:
            wording = wording_of(row.sentence, row.action, row.is_timed, travels(row), known)
        except InputError as error:
            if error.path or error.cause.startswith("line"):
                raise
            raise InputError(f"line {row.line} {error.cause}") from error
        groups.setdefault(wording.key, []).append((row, wording))
    _merge_variants(groups, known)
    _check_counts(groups, known)
    lessons = [_lesson(group, key not in known, body_of, model) for key, group in groups.items()]
    _check_overlaps(lessons)
    if not any(lesson.is_needed for lesson in lessons):
        raise InputError(
            f"has nothing to teach: {model.settings.name} already names every example; "
            "for a move of your own, give it a new name in the action column"
        )
    return lessons


def _for_training(rows: Sequence[Row]) -> list[Row]:
    kept = [row for row in rows if row.split in (None, "train")]
    if not kept:
        raise InputError("has only validation and test rows; mark some as train")
    taught_from = {(row.file, row.clip) for row in kept}
    for row in rows:
        if row.split not in (None, "train") and (row.file, row.clip) in taught_from:
            raise InputError(f"line {row.line} holds out part of a take that is taught from; hold out whole takes")
    return kept


def _stretches(group: _Group) -> list[Row]:
    """Several sentences on one stretch are one example."""
    return list({(row.file, row.clip, row.performer, row.start, row.end): row for row, _ in group}.values())


def _merge_variants(groups: dict[Key, _Group], known: dict[Key, Action]) -> None:
    """A stray "salutes the flag" among many a "salutes" is one more salute."""
    for key in sorted(groups, key=len, reverse=True):
        plainer = [key[:size] for size in range(1, len(key)) if key[:size] in groups and key[:size] not in known]
        is_stray = len(_stretches(groups[key])) < FEWEST_EXAMPLES and not any(row.action for row, _ in groups[key])
        if plainer and is_stray and key not in known:
            groups[plainer[-1]] += [(row, groups[plainer[-1]][0][1]) for row, _ in groups.pop(key)]


def _check_counts(groups: dict[Key, _Group], known: dict[Key, Action]) -> None:
    few = [
        f"{count} of {group[0][1].action.name!r} on line {group[0][0].line}"
        for key, group in groups.items()
        if key not in known and (count := len(_stretches(group))) < FEWEST_EXAMPLES
    ]
    if few:
        raise InputError(
            f"has too few examples of a new move ({some_of(few)}); give {FEWEST_EXAMPLES} or more, and better 10, "
            "or give rows that show the same move one name in the action column"
        )
    if len(groups) > MAX_LESSONS:
        raise InputError(f"names {len(groups)} actions, over the limit of {MAX_LESSONS}; teach some, then the rest")


def _showing(row: Row, body: Body) -> Showing:
    start, stop = [round(seconds * FPS) for seconds in stretch_of(row, body)]
    if not row.is_timed:
        start, stop = traits.moving_part(body.positions)
    if stop - start < _SHORTEST_SECONDS * FPS:
        raise InputError(f"line {row.line} shows a move of under {_SHORTEST_SECONDS} s; give it a wider start and end")
    if is_mostly_lost(cut(body, start / FPS, stop / FPS)):
        raise InputError(f"line {row.line} is a time when the capture was mostly lost; choose another example")
    return Showing(body, start, stop, row.is_timed, row.line)


def _lesson(group: _Group, is_new: bool, body_of: Callable[[Row], Body], model: Model) -> Lesson:
    showings = [_showing(row, body_of(row)) for row in _stretches(group)]
    action = Counter(wording.action for _, wording in group).most_common(1)[0][0]
    examples = [showing.positions for showing in showings]
    called = names_given(showings, model, action.name)
    if is_new or action.name == OTHER:
        track = ARMS if action.limb_is_object and action.part != "leg" else traits.track_shown(examples)
    else:
        track = BODY if action.name in model.settings.body_classes else ARMS
    if is_new:
        if 2 * sum(map(is_still, examples)) > len(examples):
            raise InputError(
                f"line {showings[0].line} and most others show no movement for {action.name!r}; "
                "let each example include getting into the pose"
            )
        shortest = min(min(map(len, examples)) / FPS / 2, _ALWAYS_LONG_ENOUGH)
        action = replace(_with_traits(action, track, showings), shortest=round(shortest, 2))
    return Lesson(action, track, showings, is_new, called)


def _with_traits(action: Action, track: int, showings: Sequence[Showing]) -> Action:
    examples = [showing.positions for showing in showings]
    if action.limb_is_object and action.part == "leg":  # only a kick's and a lunge's leg is measured
        return Action(action.name, f"{action.phrase} a leg")
    if action.limb_is_object:
        return action
    names_a_hand = bool({"hand", "hands", "arm", "arms"} & set(action.phrase.split()))
    part = None if names_a_hand else traits.part_shown(examples, action.name, track)
    return replace(action, part=part, travels=track == BODY and traits.travels(examples))


def names_given(showings: Sequence[Showing], model: Model, wanted: str) -> list[str]:
    """For each showing, `wanted` if the model says so for half of its time; otherwise what it says for longest."""
    names = []
    for showing in showings:
        start, end = showing.start / FPS, showing.stop / FPS
        seconds: dict[str, float] = {OTHER: 0}
        for cue in describe_body(showing.body, model, max(start - _CONTEXT_SECONDS, 0), end + _CONTEXT_SECONDS):
            name = cue.action or OTHER
            seconds[name] = seconds.get(name, 0) + max(min(cue.end, end) - max(cue.start, start), 0)
        names.append(
            wanted if 2 * seconds.get(wanted, 0) >= end - start else max(seconds, key=lambda name: seconds[name])
        )
    return names


def _check_overlaps(lessons: Sequence[Lesson]) -> None:
    """A track has one action at a time."""
    takes: dict[tuple[int, int], list[tuple[Showing, str]]] = {}
    for lesson in lessons:
        for showing in lesson.showings:
            takes.setdefault((id(showing.body), lesson.track), []).append((showing, lesson.action.name))
    for own in takes.values():
        for (one, name), (other, other_name) in combinations(own, 2):
            shared = min(one.stop, other.stop) - max(one.start, other.start)
            if name != other_name and 2 * shared > min(len(one.positions), len(other.positions)):
                raise InputError(
                    f"lines {one.line} and {other.line} put {name!r} and {other_name!r} at the same time; "
                    "give each its own start and end"
                )
