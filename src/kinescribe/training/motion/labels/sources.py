"""The public motion sets as they lie on disk: a folder each, holding flat archives and a labels.csv.

The columns of labels.csv are:

- `file` and `archive`: the take, and the .tar.xz archive that it is in.
- `subject`: the performer.
- `kind`: `action` (a class for the whole take), `title` (the publisher's name for it), `segment` (a timed action) or
  `sentence` (a person's, which only sentence models use).
- `label`, `start_s` and `end_s`: the publisher's words and, for a segment, its seconds.
- `label_source`: where the label came from. Rows from BABEL are skipped, because of their licence.
"""

import csv
import tarfile
import tempfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from kinescribe.errors import InputError, reading
from kinescribe.motion.body.canonical import Body, canonical_body
from kinescribe.motion.readers import Given, read_takes
from kinescribe.storage.files import writing
from kinescribe.storage.text_files import open_text

# bandai_namco and sfu forbid commercial use, so they only ever test.
TRAINING_SETS = ("accad", "cmu", "cmu_extra", "hdm05", "msr_action3d", "utd_mhad", "utkinect")
KINECT_SETS = ("msr_action3d", "utd_mhad", "utkinect")
GIVEN = {"msr_action3d": Given(15, "msr"), "utd_mhad": Given(30, "utd"), "utkinect": Given(None, "kinect")}


@dataclass(frozen=True)
class Recording:
    source: str
    name: str
    subject: str
    label: str
    """The publisher's class or title for the whole take."""
    segments: list[tuple[float, float, str]]
    """The publisher's timed labels."""
    body: Body
    sentences: Sequence[tuple[float, float, str]] = ()
    """Sentences that people wrote, each with the seconds that it describes."""


def read_set(data: Path, source: str, wanted: Callable[[str, str], bool] | None = None) -> Iterator[Recording]:
    """The set's recordings; `wanted` picks them by name and subject."""
    labels = data / source / "labels.csv"
    if not labels.is_file():
        raise InputError(f"has no {source}/labels.csv; give the folder of motion sets with --data", data)
    rows: dict[str, list[dict[str, str]]] = {}
    with open_text(labels, newline="") as file:
        for row in csv.DictReader(file):
            allowed = "BABEL" not in row["label_source"]  # non-commercial
            if allowed and (wanted is None or wanted(Path(row["file"]).stem, row["subject"])):
                rows.setdefault(row["file"], []).append(row)
    for archive in sorted({own[0]["archive"] for own in rows.values()}):
        for path in unpacked(data / source / archive, set(rows)):
            own = rows[path.name]
            with reading(data / source / archive / path.name):
                body = canonical_body(read_takes(path, GIVEN.get(source))[0])
            label = next((row["label"] for row in own if row["kind"] in ("action", "title")), "")
            segments = [
                (float(row["start_s"]), float(row["end_s"]), row["label"]) for row in own if row["kind"] == "segment"
            ]
            sentences = [
                (float(row["start_s"] or 0), float(row["end_s"] or "inf"), row["label"])
                for row in own
                if row["kind"] == "sentence"
            ]
            yield Recording(source, path.stem, own[0]["subject"], label, segments, body, sentences)


def unpacked(archive: Path, names: set[str]) -> Iterator[Path]:
    with reading(archive), tarfile.open(archive) as members, tempfile.TemporaryDirectory() as folder:
        for member in members:
            path = Path(folder, Path(member.name).name)
            if path.name in names and (content := members.extractfile(member)):
                take = content.read()
                with writing(path):
                    path.write_bytes(take)
                yield path
                path.unlink()
