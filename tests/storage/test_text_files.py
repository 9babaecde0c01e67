"""A text file gives the same result in whichever encoding it was saved."""

import pytest
import writers

import kinescribe
from kinescribe.film.identity.cast import read_cast
from kinescribe.storage.text_files import read_text

ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"]


@pytest.mark.parametrize(
    ("names", "encoding"),
    [*((["Zoë", "Søren"], encoding) for encoding in ENCODINGS), (["Иван", "Мария"], "cp1251")],
)
def test_a_cast_keeps_its_letters(tmp_path, names, encoding):
    rows = "".join(f"{name},p{number}\r\n" for number, name in enumerate(names, 1))
    (tmp_path / "cast.csv").write_bytes(f"name,person\r\n{rows}".encode(encoding))
    assert [character.name for character in read_cast(tmp_path / "cast.csv").characters] == names


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_a_description_loads_whole(bvh, tmp_path, encoding):
    description = kinescribe.describe(bvh)
    description.cues[0].text = "Renée doesn\u2019t wave."
    (tmp_path / "take.json").write_bytes(description.to_json().encode(encoding))
    assert kinescribe.load(tmp_path / "take.json") == description


def test_motion_in_utf_16_is_described_alike(routine, bvh, tmp_path):
    (table := tmp_path / "take.csv").write_text(writers.named_table(routine))
    for path in (bvh, table):
        expected = kinescribe.describe(path).cues
        path.write_text(path.read_text(), encoding="utf-16")
        assert kinescribe.describe(path).cues == expected


def test_a_letter_far_into_a_file_decides_its_encoding(tmp_path):
    text = "He waves.\n" * 50_000 + "Renée does a plié.\n"
    (tmp_path / "long.txt").write_bytes(text.encode("cp1252"))
    assert read_text(tmp_path / "long.txt") == text
