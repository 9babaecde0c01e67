"""The films of each part, and their drafts. Titles are left out, since reading them is not what is measured."""

from pathlib import Path

from benchmarks.film.labels import FILMS, subtitles_of
from kinescribe import Description
from kinescribe.film.describe_film import default_perceivers, describe_film
from kinescribe.film.perceive.perceiver import Perceiver
from kinescribe.film.perceive.titles import TitlePerceiver
from kinescribe.progress import silent


def films_in(data: Path, part: str) -> list[Path]:
    return [data / "films" / name for name in FILMS["test" if part == "test" else "validation"]]


def perceivers() -> list[Perceiver]:
    return [one for one in default_perceivers(None) if not isinstance(one, TitlePerceiver)]


def draft_of(film: Path, asked: list[Perceiver]) -> Description:
    return describe_film(film, asked, None, subtitles_of(film), None, None, None, None, silent)
