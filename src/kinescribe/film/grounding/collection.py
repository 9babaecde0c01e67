"""Finding films and their sentences: scripts beside them, corrected descriptions, or the layout of MPII-MD."""

import re
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from kinescribe.description import Description
from kinescribe.errors import InputError, reading
from kinescribe.film.grounding.script.lines import tidied
from kinescribe.film.grounding.script.parse import read_script_lines
from kinescribe.film.media.subtitles import Line
from kinescribe.film.media.suffixes import is_film, is_script
from kinescribe.storage.text_files import read_text
from kinescribe.storage.training_data import NONE_CORRECTED, corrected_in, descriptions_in

_CLIP = re.compile(r"(.+)_(\d\d\.\d\d\.\d\d\.\d+)-(\d\d\.\d\d\.\d\d\.\d+)")
_ANNOTATIONS = re.compile(r"(annotations|lsmdc).*\.csv", re.IGNORECASE)


@dataclass
class Title:
    name: str
    files: list[Path]
    """The whole film, or a clip for each line."""
    lines: list[Line]
    in_clips: bool = False
    corrected: Description | None = None
    """A corrected description, which takes the place of the lines and of a cast."""

    def beside(self, suffix: str) -> Path | None:
        path = self.files[0].with_suffix(suffix)
        return path if not self.in_clips and path.is_file() else None


def find_titles(folder: Path) -> tuple[list[Title], list[str]]:
    """The films in a folder, or the one that a description is of, and notes on whatever was left out."""
    with reading(folder):
        if not (folder.is_dir() or (folder.is_file() and descriptions_in(folder))):
            raise InputError("is not a folder; give a folder of films and their scripts, or a corrected description")
        corrected, skipped = corrected_in(folder, "film")
        files = sorted(path for path in folder.rglob("*") if path.is_file() and not path.name.startswith("."))
        # A script beside a corrected description was most likely exported from it.
        films = [path for path in filter(is_film, files) if not any(path.samefile(one.source) for one in corrected)]
        tables = [path for path in files if _ANNOTATIONS.fullmatch(path.name)]
        titles, notes = _from_tables(tables, films) if tables else _side_by_side(films, files)
        titles += [Title(one.path.stem, [one.source], [], corrected=one.description) for one in corrected]
        if not titles and skipped:
            raise InputError(NONE_CORRECTED + "".join(f" ({note})" for note in skipped))
        if not titles:
            raise InputError(
                "holds no film with a script; put film.vtt or a corrected film.json beside film.mp4, "
                "or use the layout of MPII-MD"
            )
    return titles, notes + skipped


def _side_by_side(films: list[Path], files: list[Path]) -> tuple[list[Title], list[str]]:
    scripts = {path.with_suffix(""): path for path in files if is_script(path)}
    paired = {film: scripts.get(film.with_suffix("")) for film in films}
    titles = [Title(film.stem, [film], read_script_lines(script)) for film, script in paired.items() if script]
    return titles, [f"{film} has no script, and is left out" for film, script in paired.items() if not script]


def _from_tables(tables: list[Path], films: list[Path]) -> tuple[list[Title], list[str]]:
    """Each row is a clip's name first and its sentence last, with tabs between. A clip's name holds its times."""
    sentences: dict[str, str] = {}
    for table in sorted(tables, key=lambda table: "original" in table.name.lower()):  # names replace "Someone"
        with reading(table):
            rows = [line.split("\t") for line in read_text(table).splitlines()]
        own = {row[0].strip(): row[-1] for row in rows if len(row) > 1 and _CLIP.fullmatch(row[0].strip())}
        if not own:
            raise InputError(
                "has no row of a clip's name, a tab and a sentence; use the table as it was published", table
            )
        sentences |= own
    clips, titles = {film.stem: film for film in films}, defaultdict(list)
    for name in sorted(sentences.keys() & clips.keys()):
        if parts := _CLIP.fullmatch(name):
            line = Line(_seconds(parts[2]), _seconds(parts[3]), sentences[name].replace("SOMEONE", "someone"))
            titles[parts[1]].append((clips[name], tidied(line)))
    missing = len(sentences.keys() - clips.keys())
    return (
        [Title(name, [file for file, _ in own], [line for _, line in own], True) for name, own in titles.items()],
        [f"{missing} of {len(sentences)} sentences have no clip, and are left out"] if missing else [],
    )


def _seconds(stamp: str) -> float:
    hours, minutes, seconds = stamp.split(".", 2)
    return 3600 * int(hours) + 60 * int(minutes) + float(seconds)
