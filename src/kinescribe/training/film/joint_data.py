"""The joint model's examples: from a user's films, or from simulated ones."""

from collections.abc import Collection
from pathlib import Path

from rich.console import Console

from kinescribe.errors import InputError, printable
from kinescribe.film.collection import find_titles
from kinescribe.film.grounding.studying import Student
from kinescribe.film.joint.network import Part
from kinescribe.progress import Progress
from kinescribe.training.film.joint_examples import Example, examples_of
from kinescribe.training.film.stand_in import CASTINGS, simulated_films


def examples_in(
    folder: Path,
    cast: Path | None,
    models: Path | None,
    without: Collection[Part],
    console: Console,
    progress: Progress,
) -> list[Example]:
    titles, notes = find_titles(folder)
    for note in notes:
        console.print(printable(note))
    student, examples = Student(cast, models, not {"body", "scene"} <= set(without), progress), list[Example]()
    for title in titles:
        film = student.study(title)
        examples += examples_of(film, "previous-grounding" in without)
        linked, named = sum(map(len, film.linking.links)), sum(len(one.roles) for one in film.script.sentences)
        count = f"{len(film.clips)} sentences" + (f", {sum(film.checked)} corrected" if film.checked else "")
        console.print(printable(f"{title.name}: {count}; {linked} of {named} people in them linked"))
    if not examples:
        raise InputError("has no sentence to learn from; give sentences that call people by name", folder)
    if not any(example.targets for example in examples):
        console.print("no name could be linked, so nothing supervises the attention")
    return examples


def simulated_examples(data: Path, without: Collection[Part], progress: Progress) -> list[Example]:
    films = simulated_films(data, "train", CASTINGS, progress)
    return [example for film in films for example in examples_of(film, "previous-grounding" in without)]
