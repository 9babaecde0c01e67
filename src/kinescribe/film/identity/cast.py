"""Reading a cast: a folder of photographs named after the characters, a table of names, or a description."""

import re
import unicodedata
from dataclasses import dataclass, field
from pathlib import Path

from kinescribe.english.pronouns import PRONOUN_FORMS
from kinescribe.errors import InputError, reading
from kinescribe.film.media.suffixes import is_picture
from kinescribe.storage.descriptions import load
from kinescribe.storage.tables import find_header, read_lines, rows_below

MAX_PHOTOGRAPHS = 1000
MAX_KILOBYTES = 1000

_PERSON = re.compile(r"p\d+", re.IGNORECASE)
_ID = re.compile(r"[pt]\d{1,9}", re.IGNORECASE)
_FILM = re.compile(r"(.*) \(sha256 ([0-9a-f]{16,64})\)", re.IGNORECASE)
_COLUMNS = {
    "film": "film",
    "name": "name",
    "character": "name",
    "pronoun": "pronoun",
    "person": "who",
    "people": "who",
    "photo": "who",
    "photograph": "who",
}


@dataclass
class Character:
    name: str
    pronoun: str | None = None
    people: list[str] = field(default_factory=list)
    """Ids of people, or of single tracks."""
    photographs: list[Path] = field(default_factory=list)
    portraits: list[bytes] = field(default_factory=list)
    sightings: list[tuple[str, float, float, float]] = field(default_factory=list)
    """Where they were seen: a film's digest, a time, and the middle of the head."""


@dataclass
class Cast:
    path: Path
    characters: list[Character] = field(default_factory=list)
    films: dict[str, str] = field(default_factory=dict)
    """The films that the table's ids belong to, as names keyed by the start of their digests."""

    @property
    def points_at_people(self) -> bool:
        return any(character.people for character in self.characters)

    def add(self, name: str, pronoun: str | None) -> Character:
        """Add a character, or return the one who has that name already, in any letter case."""
        name = " ".join(unicodedata.normalize("NFC", name).split())
        character = next((known for known in self.characters if known.name.casefold() == name.casefold()), None)
        if character is None:
            self.characters.append(character := Character(name))
        if pronoun and character.pronoun not in (None, pronoun):
            raise InputError(f"gives {name} both {character.pronoun} and {pronoun}; keep one")
        character.pronoun = character.pronoun or pronoun
        return character


def read_cast(path: Path | None, needs_faces: bool = True) -> Cast:
    """Read a cast, which is empty with no `path`. Unless it `needs_faces`, a table may hold names alone."""
    if not path:
        return Cast(Path())
    with reading(path):
        if path.is_dir():
            cast = _from_folder(path)
        else:
            cast = _from_description(path) if path.suffix.lower() == ".json" else _from_table(path, needs_faces)
        if not cast.characters:
            raise InputError("names nobody; name each photograph after its character, or fill in the name column")
        if sum(len(one.photographs) + len(one.portraits) for one in cast.characters) > MAX_PHOTOGRAPHS:
            raise InputError(f"has more than the limit of {MAX_PHOTOGRAPHS} photographs; keep a few of each character")
        return cast


def _pronoun(text: str) -> str | None:
    words = set(re.findall(r"\w+", text.casefold()))
    return next((pronoun for pronoun, forms in PRONOUN_FORMS.items() if words and words <= set(forms)), None)


def _from_folder(folder: Path) -> Cast:
    """`Thom.jpg`, `Thom (he).jpg`, `Thom (2).jpg`, or any photograph in a folder `Thom`."""
    cast = Cast(folder)
    for entry in sorted(entry for entry in folder.iterdir() if not entry.name.startswith(".")):
        files = sorted(entry.iterdir()) if entry.is_dir() else [entry]
        photographs = [file for file in files if is_picture(file) and file.name[0] != "."]
        title = entry.name if entry.is_dir() else entry.stem
        pronouns = [pronoun for text in re.findall(r"\((.*?)\)", title) if (pronoun := _pronoun(text))]
        name = re.sub(r"\((.*?)\)", lambda found: "" if _pronoun(found[1]) or found[1].isdigit() else found[0], title)
        # "Guard 2" is a name, and "Thom_2" is Thom's second photograph.
        name = re.sub(r"_\d+\s*$", "", name).replace("_", " ").strip()
        if photographs and name and not _PERSON.fullmatch(name):
            cast.add(name.title() if name.islower() else name, next(iter(pronouns), None)).photographs += photographs
    return cast


def _from_description(path: Path) -> Cast:
    description, cast = load(path), Cast(path)
    named = {one.id: (one, cast.add(one.name, _pronoun(one.pronoun or ""))) for one in description.people if one.name}
    if not named:
        raise InputError("names nobody; give a description that `kinescribe ground` wrote")
    for person, character in named.values():
        character.portraits += person.portraits or []
    for track in description.tracks:
        if track.person in named and track.boxes:
            time, x, y, width, height = track.boxes[len(track.boxes) // 2]
            named[track.person][1].sightings.append((description.source.sha256, time, x + width / 2, y + height / 2))
    return cast


def _from_table(path: Path, needs_faces: bool) -> Cast:
    if path.stat().st_size > MAX_KILOBYTES * 1000:
        raise InputError(f"is larger than the limit of {MAX_KILOBYTES} kB; give a folder of photographs or a CSV file")
    lines, needed = read_lines(path), {"name", "who"} if needs_faces else {"name"}
    if not (header := find_header(lines, lambda cells: needed <= set(_columns(cells)))):
        raise InputError("has no header; start the table with the line: name,pronoun,person,photo")
    cast, columns = Cast(path), _columns(header.cells)
    for number, row in rows_below(header, lines, has_margin=True):
        cells = [(column, cell.strip()) for column, cell in zip(columns, row, strict=False) if cell.strip()]
        name, written = dict(cells).get("name"), dict(cells).get("pronoun", "")
        if film := _FILM.fullmatch(dict(cells).get("film", "")):
            cast.films[film[2].lower()] = film[1]
        if not name:
            continue
        if written and not _pronoun(written):
            raise InputError(f"line {number} has the pronoun {written!r}; write he, she or they, or leave it empty")
        character = cast.add(name, _pronoun(written))
        for column, cell in cells:
            if column == "who":
                _point_at(character, cell, path.parent, number)
    lost = [character.name for character in cast.characters if not character.people + character.photographs]
    if lost and needs_faces:
        raise InputError(f"doesn't say who {lost[0]} is; add a person such as p1, or a photo")
    return cast


def _columns(headings: list[str]) -> list[str | None]:
    return [_COLUMNS.get(cell.strip().casefold().removesuffix("s")) for cell in headings]


def _point_at(character: Character, cell: str, folder: Path, number: int) -> None:
    parts = re.split(r"[\s,;]+", cell.strip(",;"))
    if all(map(_ID.fullmatch, parts)):
        character.people += [part.lower() for part in parts]
    elif (photograph := folder / cell.replace("\\", "/")).is_file():
        character.photographs.append(photograph)
    else:
        raise InputError(
            f"line {number} points at {cell!r}, which is neither a file nor a person such as p1; correct it"
        )
