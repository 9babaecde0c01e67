"""The joint model's examples: from a user's films, or from simulated ones that are linked as real ones are."""

from collections.abc import Collection, Iterator
from pathlib import Path

from rich.console import Console

from kinescribe.errors import InputError, printable
from kinescribe.film.grounding.collection import find_titles
from kinescribe.film.grounding.joint.network import Part
from kinescribe.film.grounding.linker.link import LinkedFilm, link
from kinescribe.film.grounding.loader import TitleLoader
from kinescribe.film.grounding.script.recogniser import Recogniser
from kinescribe.film.identity.looks import LookEncoder
from kinescribe.progress import Progress
from kinescribe.training.film.data.simulation.actors import read_actors
from kinescribe.training.film.data.simulation.episodes import read_episodes
from kinescribe.training.film.data.simulation.films import simulate
from kinescribe.training.film.joint.examples import Example, examples_of

NOT_SIMULATED: tuple[Part, ...] = ("body", "scene")
CASTINGS, EPISODES_A_FILM = 4, 4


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
    loader, examples = TitleLoader(cast, models, not {"body", "scene"} <= set(without), progress), list[Example]()
    for title in titles:
        film = loader.load(title)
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


def simulated_films(
    data: Path, split: str, castings: int, progress: Progress, episodes_a_film: int = EPISODES_A_FILM
) -> Iterator[LinkedFilm]:
    episodes, actors = read_episodes(data, Recogniser(None), progress), read_actors(data, LookEncoder(None), progress)
    for casting in range(castings):
        for film in simulate(episodes, actors, split, episodes_a_film, casting):
            yield LinkedFilm(film.footage, film.script, link(film.footage, film.script), film.truth)
        progress("Simulating and linking films", casting + 1, castings)
