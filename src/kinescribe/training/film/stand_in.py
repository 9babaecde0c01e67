"""How the bundled joint model is made: from simulated films, linked as real ones are."""

from collections.abc import Iterator
from pathlib import Path

from kinescribe.film.grounding.linker import link
from kinescribe.film.grounding.scripted import ScriptedFilm
from kinescribe.film.joint.network import Part
from kinescribe.film.looks import LookEncoder
from kinescribe.film.script.recogniser import Recogniser
from kinescribe.progress import Progress
from kinescribe.training.film.simulation.actors import read_actors
from kinescribe.training.film.simulation.episodes import read_episodes
from kinescribe.training.film.simulation.films import simulate

NOT_SIMULATED: tuple[Part, ...] = ("body", "scene")
CASTINGS, EPISODES_A_FILM = 4, 4


def simulated_films(
    data: Path, split: str, castings: int, progress: Progress, episodes_a_film: int = EPISODES_A_FILM
) -> Iterator[ScriptedFilm]:
    episodes, actors = read_episodes(data, Recogniser(None), progress), read_actors(data, LookEncoder(None), progress)
    for casting in range(castings):
        for film in simulate(episodes, actors, split, episodes_a_film, casting):
            yield ScriptedFilm(film.footage, film.script, link(film.footage, film.script), film.truth)
        progress("Simulating and linking films", casting + 1, castings)
