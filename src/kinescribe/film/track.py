"""Tracking one film, from its path to a Description with no cues."""

from pathlib import Path

from kinescribe.description import Description
from kinescribe.film.analysis import Analysis, analyse
from kinescribe.film.cast import Cast, read_cast
from kinescribe.film.frames import Film
from kinescribe.film.looks import LookEncoder
from kinescribe.film.naming import name_people
from kinescribe.film.photographs import Photograph, read_photographs
from kinescribe.film.result import without_sentences
from kinescribe.hub import APPEARANCE, model_folder
from kinescribe.progress import Progress


def track_film(path: Path, cast: Path | None, models: Path | None, progress: Progress) -> Description:
    film, characters = Film(path), read_characters(cast)
    model_folder(APPEARANCE, models)
    return tracked(film, characters, LookEncoder(models), progress)[1]


def read_characters(path: Path | None) -> tuple[Cast, list[Photograph]]:
    cast = read_cast(path) if path else Cast(Path())
    return cast, read_photographs(cast)


def tracked(
    film: Film, characters: tuple[Cast, list[Photograph]], encoder: LookEncoder, progress: Progress
) -> tuple[Analysis, Description]:
    cast, photographs = characters
    analysis = analyse(film, encoder, progress)
    named = name_people(analysis, cast, photographs, encoder) if cast.characters else {}
    description = without_sentences(analysis, named)
    if absent := [character.name for character in cast.characters if character not in named.values()]:
        description.source.notes.append(f"nobody matches {', '.join(absent)}")
    return analysis, description
