"""Everything that `evaluate film` reports for a folder."""

from collections.abc import Sequence
from pathlib import Path

import msgspec

from kinescribe.errors import InputError
from kinescribe.film.grounding.collection import find_titles
from kinescribe.film.grounding.joint.model import bundled_joint, load_joint
from kinescribe.film.grounding.linker.truth import true_links
from kinescribe.film.grounding.loader import TitleLoader
from kinescribe.progress import Progress
from kinescribe.scoring.film.heads import count_found, read_heads, with_roles
from kinescribe.scoring.film.linking import count_links
from kinescribe.scoring.film.meteor import PROTOCOL
from kinescribe.scoring.film.table import Row, score_systems


class FilmEvaluation(msgspec.Struct):
    truth: str
    sentences: int
    tracking: dict[str, float]
    """Empty where there are no labels."""
    rows: list[Row]
    notes: list[str]


def evaluate_films(
    folder: Path, paths: Sequence[Path], cast: Path | None, models: Path | None, progress: Progress
) -> FilmEvaluation:
    systems = {str(path): load_joint(path) for path in paths} or {bundled_joint().settings.name: bundled_joint()}
    titles, notes = find_titles(folder)
    labels = [read_heads(path) if (path := title.beside(".heads.csv")) else [] for title in titles]
    if any(labels) and not all(labels):
        notes += [
            f"{title.name} has no labels, and is left out" for title, own in zip(titles, labels, strict=True) if not own
        ]
    loader = TitleLoader(cast, models, any(model.needs_surroundings for model in systems.values()), progress)
    films, detected, tracked = [], 0, 0
    for title, own in zip(titles, labels, strict=True):
        if own or not any(labels):
            films.append(film := loader.load(title))
            if left := (film.checked or []).count(False):
                notes.append(f"{title.name}: {left} sentences are as a model wrote them, which may flatter it")
        if own:
            heads = with_roles(own, film.script.roles)
            film.truth = true_links(film.footage.tracks, film.script, film.clips, heads)
            found = count_found(title.files[0], film.footage.tracks, heads)
            detected, tracked = detected + found[0], tracked + found[1]
    if not any(any(film.truth or film.linking.links) for film in films):
        raise InputError(
            "has no mention that is tied to a track; check the scripts' times and the labels' names", folder
        )
    tracking = {}
    if total := sum(map(len, labels)):
        counts = count_links((film, film.script) for film in films)
        tracking = {
            "detection_recall": detected / total,
            "track_recall": tracked / total,
            "linking_accuracy": counts.best_right / counts.tracked,
            "link_precision": counts.linked_right / max(counts.linked, 1),
            "link_recall": counts.linked_right / counts.tracked,
        }
    progress("Writing sentences", 0, 1)
    rows = list(score_systems(films, systems, ["linker", *(["labels"] if total else []), "predicted", "largest"]))
    notes.append(f"METEOR: {PROTOCOL}")
    return FilmEvaluation(
        "labels" if total else "linker", sum(len(film.clips) for film in films), tracking, rows, notes
    )
