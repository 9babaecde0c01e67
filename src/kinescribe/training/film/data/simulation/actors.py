"""The actors of simulated films: the head features of LFW's people who have four photographs or more."""

from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

import numpy as np

from kinescribe.film.identity.looks import LOOK, LookEncoder, Looks
from kinescribe.film.media.cache import Cache
from kinescribe.progress import Progress
from kinescribe.storage.files import sha256_of
from kinescribe.training.film.data.pictures import ALIGNED_HEAD, read_archive, read_rows

_FEWEST_PHOTOGRAPHS = 4


@dataclass
class Actor:
    pronoun: str
    split: str
    looks: Looks
    """Shaped (photographs, 2): each as it is, and mirrored."""


def read_actors(data: Path, encoder: LookEncoder, progress: Progress, every: int = 1) -> list[Actor]:
    """The test actors are those whom neither the detector nor the head classifier was trained on."""
    rows = read_rows(data / "faces/labels.csv")
    people = [list(own) for _, own in groupby(rows, lambda row: row["person"])]
    people = [own for own in people if len(own) >= _FEWEST_PHOTOGRAPHS]
    archive = data / "faces/lfw_subset.tar"
    pictures, cache = read_archive(archive, {row["file"] for row in rows}), Cache(sha256_of(archive))
    women = set(map(int, Path(__file__).with_name("women.txt").read_text().splitlines()[-1].split()))
    box, actors = np.array(ALIGNED_HEAD) / 96, []
    for number, own in list(enumerate(people))[::every]:
        key = ("actor", encoder.identity, own[0]["person"])
        if (stored := cache.get(key, bytes)) is None:
            heads = [(pictures[row["file"]][:, ::step], box) for row in own for step in (1, -1)]
            stored = cache.put(key, encoder(heads, shoulders=False).tobytes())
        split = "test" if own[0]["person_in_pairs"] == "1" else "validation" if number % 6 == 0 else "train"
        actors.append(Actor("she" if number in women else "he", split, np.frombuffer(stored, LOOK).reshape(-1, 2)))
        progress("Encoding faces", number + 1, len(people))
    return actors
