import pytest

from kinescribe import InputError
from kinescribe.film.cast import read_cast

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
        ("name,person\nZoë,p1\n".encode("cp1252"), "CSV UTF-8"),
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
