from types import SimpleNamespace

import pytest
from drafts import drafted

import kinescribe
from kinescribe import InputError
from kinescribe.film.identity.analysis import Analysis
from kinescribe.film.identity.cast import read_cast
from kinescribe.film.identity.naming import notes_on_ids, pointed_at
from kinescribe.review.edits.applying import applied
from kinescribe.review.edits.kinds import MergePeople, MoveTracks, NamePerson

CLEAN = "name,pronoun,person\nThom,he,p1 p4\nCelia,she,p2\n"


def characters(tmp_path, text):
    path = tmp_path / "cast.csv"
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return [(character.name, character.pronoun, character.people) for character in read_cast(path).characters]


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t"),
        "Cast of my film,,\n\n" + CLEAN + ",,\n\n",
        "Person, Name, Pronouns, Notes\nP1, Thom, He/Him, lead\np4, thom,\np2 , Celia , SHE\np3,,\n",
        'name,pronoun,people\nThom,he,"p1, p4"\nCelia,she/her,p2',
    ],
)
def test_a_table_as_people_save_it_reads_like_a_clean_one(tmp_path, text):
    assert characters(tmp_path, text) == [("Thom", "he", ["p1", "p4"]), ("Celia", "she", ["p2"])]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Thom,he,p1\n", "has no header"),
        ("name,pronoun,person\n", "names nobody"),
        ("name,pronoun,person\nThom,man,p1\n", "line 2 has the pronoun 'man'"),
        ("name,pronoun,person\nThom,he,p1,p4\n", "line 2 has more cells"),
        ("name,pronoun,person\nThom,he,p1\nThom,she,p2\n", "both he and she"),
        ("name,photo\nThom,lost.jpg\n", "line 2 points at 'lost.jpg'"),
        ("name,person\nThom,\n", "doesn't say who Thom is"),
    ],
)
def test_a_wrong_table_is_refused_with_its_cause(tmp_path, text, cause):
    with pytest.raises(InputError, match=f"cast.csv: .*{cause}"):
        characters(tmp_path, text)


def test_a_folder_takes_names_and_pronouns_from_its_file_names(tmp_path):
    names = ["Thom (he).JPG", "Thom (2).png", "thom_3.jpg", "Guard 2.jpg", "mary_poppins.jpg", "Celia (she-her)/a.jpg"]
    for name in [*names, "p3.jpg", "._Thom.jpg", "notes.txt"]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    found = {who.name: (who.pronoun, len(who.photographs)) for who in read_cast(tmp_path).characters}
    assert found == {"Thom": ("he", 3), "Guard 2": (None, 1), "Mary Poppins": (None, 1), "Celia": ("she", 1)}


def film_of(description, people=((0, 3), (1, 4), (2, 5))):
    tracks = [SimpleNamespace(start=track.boxes[0][0]) for track in description.tracks]
    parts = [{number: list(own)} for number, own in enumerate(people, 1)]
    return Analysis(None, description.source.sha256, None, 10, [], [], [], tracks, None, parts, {}, None)


def named_by(table, film):
    cast = read_cast(table)
    return {person: one.name for person, one in pointed_at(film, cast, []).items()}, notes_on_ids(film, cast)


def test_a_written_table_holds_for_its_own_film_alone(tmp_path):
    description, table = drafted("One.", "Two."), tmp_path / "cast.csv"
    kinescribe.save(description, table, format="cast")
    table.write_text(table.read_text().replace(",,p2,", "Celia,she,p2,"))
    assert named_by(table, film_of(description)) == ({1: "Celia"}, [])
    description.source.sha256 = "1" * 64
    with pytest.raises(InputError, match=r"cast\.csv: holds the ids of another file, film\.mp4"):
        named_by(table, film_of(description))


def test_a_table_that_names_no_film_says_whom_it_named(tmp_path):
    (table := tmp_path / "cast.csv").write_text("name,person\nThom,p2\n")
    (note,) = named_by(table, film_of(drafted("One.", "Two."), [(0, 1, 2), (3, 4, 5)]))[1]
    assert "another film's" in note and "Thom is p2, first seen at 5.0 s" in note


def test_the_page_s_table_keeps_a_merge_and_names_no_head_that_was_moved_away(tmp_path):
    description = drafted("One.", "Two.")
    for edit in (NamePerson("p1", "Thom"), MergePeople("p2", "p1"), NamePerson("p3", "Celia"), MoveTracks(["t6"])):
        description = applied(edit, description)
    kinescribe.save(description, tmp_path / "cast.csv", format="cast")
    named, (note,) = named_by(tmp_path / "cast.csv", film_of(description))
    assert named == {0: "Thom", 1: "Thom"} and "t3 got no name" in note
