"""Tracking and linking one title of a collection."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from kinescribe.errors import reading
from kinescribe.film.grounding.collection import Title
from kinescribe.film.grounding.ground import known_faces, roles_of
from kinescribe.film.grounding.joint.surroundings import with_surroundings
from kinescribe.film.grounding.linker.link import LinkedFilm, link
from kinescribe.film.grounding.reviewed import reviewed_film
from kinescribe.film.grounding.script.parse import parse_script
from kinescribe.film.grounding.script.recogniser import Recogniser
from kinescribe.film.identity.analysis import Analysis, analyse
from kinescribe.film.identity.cast import read_cast
from kinescribe.film.identity.classifier import load_classifier
from kinescribe.film.identity.footage import Footage
from kinescribe.film.identity.looks import LookEncoder
from kinescribe.film.identity.people import find_people
from kinescribe.film.identity.photographs import read_photographs
from kinescribe.film.media.frames import Film
from kinescribe.film.media.subtitles import Line
from kinescribe.progress import Progress, silent


class TitleLoader:
    def __init__(self, cast: Path | None, models: Path | None, surroundings: bool, progress: Progress) -> None:
        self._cast, self._surroundings, self._progress = cast, surroundings, progress
        self._encoder, self._recogniser = LookEncoder(models), Recogniser(models)

    def load(self, title: Title) -> LinkedFilm:
        """Track and link a title. A table `film.cast.csv` beside it takes the place of the common cast."""
        if title.corrected:
            return reviewed_film(title.corrected, self._analysed(title.files[0], self._progress)[1], self._recogniser)
        cast = read_cast(title.beside(".cast.csv") or self._cast, needs_faces=False)
        if title.in_clips:
            footage, lines = self._joined(title)
            script = parse_script(lines, roles_of(cast), self._recogniser)
            return LinkedFilm(footage, script, link(footage, script))
        script, photographs = parse_script(title.lines, roles_of(cast), self._recogniser), read_photographs(cast)
        analysis, footage = self._analysed(title.files[0], self._progress)
        known = known_faces(analysis, script, cast, photographs, self._encoder)
        return LinkedFilm(footage, script, link(footage, script, known))

    def _analysed(self, path: Path, progress: Progress) -> tuple[Analysis, Footage]:
        with reading(path):
            analysis = analyse(Film(path), self._encoder, progress)
            if self._surroundings:
                return analysis, with_surroundings(analysis, self._encoder, progress)
        return analysis, Footage.of(analysis)

    def _joined(self, title: Title) -> tuple[Footage, list[Line]]:
        """Join a title's clips into one footage, each at its own time or later, and find people across all of them."""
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
        footage = Footage(tracks, looks, find_people(tracks, looks, load_classifier()))
        if self._surroundings:
            footage.bodies, footage.scenes = (
                np.concatenate([getattr(part, name) for part in parts]) for name in ("bodies", "scenes")
            )
        return footage, lines
