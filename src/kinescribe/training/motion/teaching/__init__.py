"""Teach a model a studio's own moves from a few examples, without the data that it first learnt from."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from rich.console import Console

from kinescribe.errors import printable, reading, some_of
from kinescribe.files import check_output, path_as_text, write_atomically
from kinescribe.motion.actions import OTHER, POSTURE_NAMES
from kinescribe.motion.body import Body
from kinescribe.motion.model import Model
from kinescribe.motion.model_file import BUNDLED
from kinescribe.motion.readers import Given
from kinescribe.training.motion.datasets.row import Row
from kinescribe.training.motion.datasets.studio import Studio, body_of
from kinescribe.training.motion.teaching.learning import STEPS, learn
from kinescribe.training.motion.teaching.lesson import Lesson
from kinescribe.training.motion.teaching.planning import names_given, plan_lessons
from kinescribe.training.motion.teaching.pupil import Pupil

_TRACK_NAMES = ("the whole body", "the arms")


def teach(
    folder: Path,
    base: Path | None,
    output: Path,
    console: Console,
    given: Given,
    mapping: Mapping[str, str],
    steps: int | None = None,
) -> None:
    """Write a model that knows all that `base` does (by default the bundled one), and the moves in `folder`."""
    studio = Studio.read(folder)
    check_output(output, [base or BUNDLED, studio.path, *studio.takes()])
    pupil, bodies = Pupil.read(base or BUNDLED), dict[tuple[object, ...], Body]()

    def read_once(row: Row) -> Body:
        take = row.file, row.clip, (row.performer or "").casefold()
        if take not in bodies:
            bodies[take] = body_of(row, replace(given, has_mapping=bool(mapping)), mapping)
        return bodies[take]

    with reading(studio.path):
        lessons, skipped = plan_lessons(studio.rows, read_once, pupil.model())
    for note in (*studio.notes, *skipped):
        console.print(printable(note))
    for lesson in lessons:
        console.print(_understood(lesson, pupil.settings.name))
        if (like := _look_alike(lesson)) and like not in [other.action.name for other in lessons]:
            plain = "confirmed cues" if studio.rows[0].review else "rows"
            console.print(f"{lesson.action.name}: it looks like {like}; {plain} of a plain {like} help tell them apart")
    with reading(base or BUNDLED):
        taught = learn(pupil, lessons, path_as_text(output.stem), steps or STEPS, console)
    write_atomically(output, taught.packed())
    model = taught.model()
    for lesson in lessons:
        console.print(printable(_checked(lesson, model)))


def _understood(lesson: Lesson, base: str) -> str:
    action = lesson.action
    measured = ", with the side measured" * bool(action.part) + ", with the direction measured" * action.travels
    kind = f"a new move of {_TRACK_NAMES[lesson.track]}{measured}" if lesson.is_new else f"known to {base}"
    sentence = " ".join(["A person", action.phrase, *[f"the left {action.part}"] * action.limb_is_object])
    called = some_of([f"{name} ({count})" for name, count in Counter(lesson.called).most_common()])
    return f'{action.name}: "{sentence}." is {kind}. Examples: {len(lesson.showings)}, so far called {called}'


def _look_alike(lesson: Lesson) -> str | None:
    ((name, count),) = Counter(lesson.called).most_common(1)
    return name if lesson.is_new and name not in (OTHER, *POSTURE_NAMES) and 2 * count > len(lesson.called) else None


def _checked(lesson: Lesson, model: Model) -> str:
    name = lesson.action.name
    called = names_given(lesson.showings, model, name)
    missed = [f"{one.place} as {said}" for one, said in zip(lesson.showings, called, strict=True) if said != name]
    found = f"{name}: now found in {len(called) - len(missed)} of its {len(called)} examples"
    return f"{found}, but {some_of(missed)}; check those" if missed else f"{found}; try it on other takes too"
