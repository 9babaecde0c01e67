"""Tracking and linking one title of a collection."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from kinescribe.errors import reading
from kinescribe.film.analysis import Analysis, analyse
from kinescribe.film.cast import Cast, read_cast
from kinescribe.film.collection import Title
from kinescribe.film.frames import Film
from kinescribe.film.grounding.footage import Footage
from kinescribe.film.grounding.ground import known_faces, roles_of
from kinescribe.film.grounding.linker import link
from kinescribe.film.grounding.reviewed import reviewed_film
from kinescribe.film.grounding.scripted import ScriptedFilm
from kinescribe.film.grounding.surroundings import with_surroundings
from kinescribe.film.judge import load_judge
from kinescribe.film.looks import LookEncoder
from kinescribe.film.people import find_people
from kinescribe.film.photographs import read_photographs
from kinescribe.film.script.reading import understand
from kinescribe.film.script.recogniser import Recogniser
from kinescribe.film.subtitles import Line
from kinescribe.progress import Progress, silent


class Student:
    def __init__(self, cast: Path | None, models: Path | None, surroundings: bool, progress: Progress) -> None:
        self._cast, self._surroundings, self._progress = cast, surroundings, progress
        self._encoder, self._recogniser = LookEncoder(models), Recogniser(models)

    def study(self, title: Title) -> ScriptedFilm:
        """A title's own cast is the table `film.cast.csv` beside it."""
        if title.corrected:
            return reviewed_film(title.corrected, self._analysed(title.files[0], self._progress)[1], self._recogniser)
        path = title.beside(".cast.csv") or self._cast
        cast = read_cast(path, needs_faces=False) if path else Cast(Path())
        if title.in_clips:
            footage, lines = self._joined(title)
            script = understand(lines, roles_of(cast), self._recogniser)
            return ScriptedFilm(footage, script, link(footage, script))
        script, photographs = understand(title.lines, roles_of(cast), self._recogniser), read_photographs(cast)
        analysis, footage = self._analysed(title.files[0], self._progress)
        known = known_faces(analysis, script, cast, photographs, self._encoder)
        return ScriptedFilm(footage, script, link(footage, script, known))

    def _analysed(self, path: Path, progress: Progress) -> tuple[Analysis, Footage]:
        with reading(path):
            analysis = analyse(Film(path), self._encoder, progress)
            if self._surroundings:
                return analysis, with_surroundings(analysis, self._encoder, progress)
        return analysis, Footage.of(analysis)

    def _joined(self, title: Title) -> tuple[Footage, list[Line]]:
        """The clips at their own times, or later where they would overlap. People are found across all of them."""
        tracks, parts, lines, clock, shots = [], [], [], 0.0, 0
        for done, (path, line) in enumerate(zip(title.files, title.lines, strict=True), 1):
            analysis, part = self._analysed(path, silent)
            start = max(clock, line.start)
            tracks += [replace(track, shot=track.shot + shots, times=track.times + start) for track in part.tracks]
            if part.scenes is not None:
                part.scenes[:, 0] += start
            clock, shots = start + analysis.duration, shots + len(analysis.shots)
            parts.append(part)
            lines.append(Line(start, clock, line.text))
            self._progress(f"Reading {title.name}", done, len(title.files))
        looks = np.concatenate([part.looks for part in parts])
        footage = Footage(tracks, looks, find_people(tracks, looks, load_judge()))
        if self._surroundings:
            footage.bodies, footage.scenes = (
                np.concatenate([getattr(part, name) for part in parts]) for name in ("bodies", "scenes")
            )
        return footage, lines
