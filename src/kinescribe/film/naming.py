"""Giving a film's people the names of a cast. Somebody who matches nobody stays unnamed."""

from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from kinescribe.errors import InputError, reading
from kinescribe.film.analysis import Analysis
from kinescribe.film.boxes import Boxes, Picture, areas
from kinescribe.film.cast import Cast, Character
from kinescribe.film.heads import HeadDetector
from kinescribe.film.judge import load_judge
from kinescribe.film.looks import LookEncoder
from kinescribe.film.people import seen_together

Photographed = list[tuple[Character, Picture, Boxes]]

_MATCH = 1.5
_MARGIN = 1.0
"""Log odds: to match at all, and to beat a rival."""


def find_photographed(cast: Cast) -> Photographed:
    """The one head in each photograph. This is quick, so a bad photograph is refused before the film is read."""
    detector, found = HeadDetector(), []
    for character in cast.characters:
        for path in character.photographs:
            with reading(path):
                picture = _read_photograph(path)
                found.append((character, picture, _only_head(detector(picture))))
    return found


def name_people(
    analysis: Analysis, cast: Cast, photographed: Photographed, encoder: LookEncoder
) -> dict[int, Character]:
    """The character of each person who has one."""
    named: dict[int, Character] = {}
    for character in cast.characters:
        for label in character.people:
            person = int(label[1:]) - 1
            if not 0 <= person < len(analysis.people):
                raise InputError(
                    f"points at {label}, who isn't in this film; `kinescribe track` lists its people", cast.path
                )
            if named.setdefault(person, character) is not character:
                raise InputError(f"calls {label} both {named[person].name} and {character.name}; keep one", cast.path)
    if not photographed or not analysis.people:
        return named
    looks = encoder([(picture, box) for _, picture, box in photographed])
    by_track = load_judge().odds_same_head(looks, analysis.looks)
    by_person = np.stack([by_track[:, tracks].max(1) for tracks in analysis.people], 1)
    owners = np.array([cast.characters.index(character) for character, _, _ in photographed])
    odds = np.stack([by_person[owners == index].max(0, initial=-np.inf) for index in range(len(cast.characters))])
    together = seen_together(analysis.tracks)
    for index, person in zip(*np.unravel_index(np.argsort(-odds, axis=None), odds.shape), strict=True):
        if odds[index, person] < _MATCH:
            break
        beside = np.array([together[np.ix_(analysis.people[person], tracks)].any() for tracks in analysis.people])
        rival = max(np.delete(odds[:, person], index).max(initial=-np.inf), odds[index, beside].max(initial=-np.inf))
        taken = any(beside[other] and character is cast.characters[index] for other, character in named.items())
        if odds[index, person] - rival >= _MARGIN and not taken:
            named.setdefault(int(person), cast.characters[index])
    return named


def _read_photograph(path: Path) -> Picture:
    with path.open("rb") as file:
        try:
            image = ImageOps.exif_transpose(Image.open(file, formats=["JPEG", "PNG", "WEBP", "BMP", "TIFF", "AVIF"]))
            image.thumbnail((800, 800))
            return np.asarray(image.convert("RGB"))
        except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
            raise InputError("can't be read as a photograph; save it as JPEG or PNG") from error


def _only_head(heads: Boxes) -> Boxes:
    heads = heads[heads[:, 4] >= 0.5]
    heads = heads[np.argsort(-areas(heads))]
    if not len(heads):
        raise InputError("shows no head that can be found; use a clearer photograph of the head and shoulders")
    if len(heads) > 1 and areas(heads[1]) > 0.5 * areas(heads[0]):
        raise InputError("shows more than one person; crop it to the one whom it names")
    return heads[0]
