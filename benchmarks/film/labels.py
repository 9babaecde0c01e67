"""The model-labelled heads in `heads.csv`, and which films are for tuning and which for testing."""

import csv
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

FILMS = {
    "validation": ["tears_of_steel_opening.mp4", "tears_of_steel_battle.webm", "friends.mp4", "chaplin.mp4"],
    "test": ["star_trek_angel_one.webm", "mary_poppins.mp4", "hamilton_white_house.mp4", "his_girl_friday.mp4"],
}
_SUBTITLES = {
    "tears_of_steel_opening.mp4": "tears_of_steel_full_film.en.srt",
    "star_trek_angel_one.webm": "star_trek_angel_one.en.vtt",
    "his_girl_friday.mp4": "his_girl_friday.en.vtt",
}


@dataclass
class LabelledFrame:
    time: float
    heads: list = field(default_factory=list)
    people: list[str] = field(default_factory=list)
    """One for each head; empty where it isn't clear who that is."""
    ignored: list = field(default_factory=list)
    """Heads more than half hidden, and crowds too blurred to box."""


def subtitles_of(film: Path) -> Path | None:
    return film.with_name(_SUBTITLES[film.name]) if film.name in _SUBTITLES else None


def labelled_frames(film: str) -> list[LabelledFrame]:
    frames: dict[str, LabelledFrame] = {}
    with Path(__file__).with_name("heads.csv").open(newline="") as file:
        for row in (row for row in csv.DictReader(file) if row["film"] == film):
            frame = frames.setdefault(row["time"], LabelledFrame(float(row["time"])))
            box = np.array([float(row[edge] or 0) for edge in ("left", "top", "right", "bottom")])
            if row["kind"] == "head":
                frame.heads.append(box)
                frame.people.append(row["person"])
            elif row["kind"] == "ignore":
                frame.ignored.append(box)
    return list(frames.values())
