import csv
import html
import json
import os
from pathlib import Path

import pysubs2
import pytest
import webvtt

import kinescribe
from kinescribe import Cue, Description, Source

AWKWARD = '=1+1 <b>bold</b> --> {\\an8} R&D, "quoted"\n\nnext'


@pytest.fixture
def description():
    cues = [
        Cue("c1", 1.2, 3661.0049, "A person turns right.", "turn", 0.9, {"turn": -90}),
        Cue("c2", 3661.9996, 3663, AWKWARD, "other"),
    ]
    return Description(source=Source("take.bvh", None, "0" * 64, "motion", 3663, 120), model="motion-1", cues=cues)


def test_json_comes_back_whole(bvh, tmp_path):
    described = kinescribe.describe(bvh)
    kinescribe.save(described, tmp_path / "take.JSON")
    assert kinescribe.load(tmp_path / "take.JSON") == described


def test_format_1_opens_whole():
    """This file must open unchanged in every later release."""
    path = Path(__file__).with_name("format_1.json")
    assert json.loads(kinescribe.load(path).to_json()) == json.loads(path.read_text())


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b'{"format": 2}', "upgrade"),
        (b'{"format": 1}', "source"),
        (b"", "not a description"),
        (b"\xff\xfe", "not a"),
    ],
)
def test_a_file_that_is_no_description_says_so(tmp_path, content, cause):
    (tmp_path / "a.json").write_bytes(content)
    with pytest.raises(kinescribe.InputError, match=rf"a\.json: .*{cause}"):
        kinescribe.load(tmp_path / "a.json")


def test_webvtt_keeps_times_and_text_stays_text(description, tmp_path):
    kinescribe.save(description, tmp_path / "a.vtt")
    first, second = webvtt.read(tmp_path / "a.vtt")
    assert (first.start, first.end, second.start) == ("00:00:01.200", "01:01:01.005", "01:01:02.000")
    assert html.unescape(second.text) == " ".join(AWKWARD.split())


def test_subrip_keeps_times_and_text_stays_text(description, tmp_path):
    kinescribe.save(description, tmp_path / "a.srt")
    first, second = pysubs2.load(str(tmp_path / "a.srt"))
    assert (first.start, first.end, first.text) == (1200, 3661005, "A person turns right.")
    assert "<b>bold</b> -->" in second.plaintext.replace("\u2060", "")


def test_csv_holds_numbers_as_numbers_and_no_formula(description, tmp_path):
    kinescribe.save(description, tmp_path / "a.csv")
    with (tmp_path / "a.csv").open(newline="") as file:
        first, second = csv.DictReader(file)
    assert (first["start"], first["action"], first["turn"], first["side"]) == ("1.2", "turn", "-90", "")
    assert second["text"] == "'" + AWKWARD


def test_a_failed_write_leaves_the_old_file(description, tmp_path, monkeypatch):
    def full_disk(_):
        raise OSError(28, "No space left on device")

    kinescribe.save(description, tmp_path / "a.json")
    earlier, description.model = (tmp_path / "a.json").read_text(), "later"
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(kinescribe.OutputError, match="No space"):
        kinescribe.save(description, tmp_path / "a.json")
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("a.json", earlier)]


def test_the_source_is_never_written_over(bvh, tmp_path):
    (tmp_path / "link.json").symlink_to(bvh)
    with pytest.raises(kinescribe.OutputError, match="also an input"):
        kinescribe.save(kinescribe.describe(bvh), tmp_path / "link.json")
    assert bvh.read_text().startswith("HIERARCHY")
