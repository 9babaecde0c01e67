"""Tracking one film, from its path to a Description with no cues."""

import math
from pathlib import Path

from kinescribe.description import Description
from kinescribe.film.faces.recogniser import FaceRecogniser, NoRecogniser, find_recogniser
from kinescribe.film.identity.analysis import Analysis, analyse
from kinescribe.film.identity.as_description import without_sentences
from kinescribe.film.identity.cast import Cast, read_cast
from kinescribe.film.identity.looks import LookEncoder
from kinescribe.film.identity.naming import as_the_cast_divides, name_people, notes_on_ids
from kinescribe.film.identity.photographs import Photograph, read_photographs
from kinescribe.film.media.frames import Film
from kinescribe.models.hub import model_folder
from kinescribe.models.pins import APPEARANCE
from kinescribe.progress import Progress


def track_film(
    path: Path, cast: Path | None, models: Path | None, faces: Path | None, progress: Progress
) -> Description:
    film, characters = Film(path), read_cast(cast)
    photographs = read_photographs(characters)
    model_folder(APPEARANCE, models)
    return tracked(film, characters, photographs, LookEncoder(models), find_recogniser(faces, models), progress)[1]


def tracked(
    film: Film,
    cast: Cast,
    photographs: list[Photograph],
    encoder: LookEncoder,
    face_network: FaceRecogniser | NoRecogniser,
    progress: Progress,
    looked_at: tuple[float, float] = (0, math.inf),
) -> tuple[Analysis, Description]:
    analysis = as_the_cast_divides(analyse(film, encoder, progress, face_network, looked_at), cast)
    named = name_people(analysis, cast, photographs, encoder) if cast.characters else {}
    description = without_sentences(analysis, named)
    description.source.notes += notes_on_ids(analysis, cast)
    if absent := [character.name for character in cast.characters if character not in named.values()]:
        description.source.notes.append(f"nobody matches {', '.join(absent)}")
    return analysis, description
