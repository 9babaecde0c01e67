"""Teach a model the user's own moves from a few examples, without the data that it first learnt from."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from rich.console import Console

from kinescribe.errors import printable, reading, some_of
from kinescribe.motion.actions import OTHER, POSTURE_NAMES
from kinescribe.motion.body.canonical import Body
from kinescribe.motion.model.bundled import BUNDLED
from kinescribe.motion.model.networks import Model
from kinescribe.motion.readers import Given
from kinescribe.storage.files import check_output, path_as_text
from kinescribe.storage.outputs import write_output
from kinescribe.training.motion.datasets.own.folder import OwnData, body_of
from kinescribe.training.motion.datasets.own.row import Row
from kinescribe.training.motion.teaching import counter_examples
from kinescribe.training.motion.teaching.counter_examples import CounterExample
from kinescribe.training.motion.teaching.learning import STEPS, learn
from kinescribe.training.motion.teaching.model_file import ModelFile
from kinescribe.training.motion.teaching.moves import Move
from kinescribe.training.motion.teaching.planning import names_given, plan_moves

_TRACK_NAMES = ("the whole body", "the arms")


def teach(
    folder: Path,
    base: Path | None,
    output: Path,
    console: Console,
    given: Given,
    mapping: Mapping[str, str],
    steps: int | None = None,
    others: Path | None = None,
) -> None:
    """Write a model that knows all that `base` does (by default the bundled one), and the moves in `folder`.

    `others` is a folder of takes that show none of them.
    """
    data, given = OwnData.read(folder), replace(given, has_mapping=bool(mapping))
    other_files = counter_examples.files_in(others, data.takes()) if others else []
    check_output(output, [base or BUNDLED, data.path, *data.takes(), *other_files])
    model_file, bodies = ModelFile.read(base or BUNDLED), dict[tuple[object, ...], Body]()

    def read_once(row: Row) -> Body:
        take = row.file, row.clip, (row.performer or "").casefold()
        if take not in bodies:
            bodies[take] = body_of(row, given, mapping)
        return bodies[take]

    with reading(data.path):
        moves, skipped = plan_moves(data.rows, read_once, model_file.model())
    found, unread = counter_examples.read_counter_examples(other_files, given, mapping) if others else ([], [])
    against, held_back = counter_examples.split(found)
    for note in (*data.notes, *skipped, *unread):
        console.print(printable(note))
    for move in moves:
        console.print(_understood(move, model_file.settings.name))
        if (like := _look_alike(move)) and like not in [other.action.name for other in moves]:
            plain = "confirmed cues" if data.rows[0].review else "rows"
            console.print(f"{move.action.name}: it looks like {like}; {plain} of a plain {like} help tell them apart")
    with reading(base or BUNDLED):
        taught = learn(
            model_file, moves, path_as_text(output.stem), steps or STEPS, console, [one.body for one in against]
        )
    write_output(output, taught.packed())
    model = taught.model()
    for move in moves:
        console.print(printable(_checked(move, model)))
    _print_false_alarms(model, [move.action.name for move in moves if move.is_new], held_back, console)


def _print_false_alarms(model: Model, names: list[str], held_back: list[CounterExample], console: Console) -> None:
    if not names:
        return
    examples = held_back or list(counter_examples.generated())
    kind = "of your other takes that were held back" if held_back else "generated takes of other actions"
    advice = "" if held_back else "; to lower and count them on your own takes, give --others"
    for name, alarms in counter_examples.false_alarms(model, names, examples).items():
        console.print(printable(f"{name}: {counter_examples.report(alarms, len(examples), kind)}{advice}"))


def _understood(move: Move, base: str) -> str:
    action = move.action
    measured = ", with the side measured" * bool(action.part) + ", with the direction measured" * action.travels
    kind = f"a new move of {_TRACK_NAMES[move.track]}{measured}" if move.is_new else f"known to {base}"
    sentence = " ".join(["A person", action.phrase, *[f"the left {action.part}"] * action.limb_is_object])
    called = some_of([f"{name} ({count})" for name, count in Counter(move.called).most_common()])
    return f'{action.name}: "{sentence}." is {kind}. Examples: {len(move.demos)}, so far called {called}'


def _look_alike(move: Move) -> str | None:
    ((name, count),) = Counter(move.called).most_common(1)
    return name if move.is_new and name not in (OTHER, *POSTURE_NAMES) and 2 * count > len(move.called) else None


def _checked(move: Move, model: Model) -> str:
    name = move.action.name
    called = names_given(move.demos, model, name)
    missed = [f"{one.place} as {said}" for one, said in zip(move.demos, called, strict=True) if said != name]
    found = f"{name}: now found in {len(called) - len(missed)} of its {len(called)} examples"
    return f"{found}, but {some_of(missed)}; check those" if missed else f"{found}; try it on other takes too"
