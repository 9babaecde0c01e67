"""Tags are the user's work: they are searched, kept through every change, and exported."""

import csv
import json
from pathlib import Path

import pytest
from takes import flapping, perform, run, style

import kinescribe
from kinescribe.library import store
from kinescribe.library.search.scope import Scope
from kinescribe.library.search.suggesting import suggested
from kinescribe.library.tags import Tags
from kinescribe.performer import moves, to_bvh


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "takes").mkdir()
    for name, move in enumerate([flapping(0), flapping(1), flapping(2), moves.kick(style(3), "left")]):
        (tmp_path / "takes" / f"{name}.bvh").write_text(to_bvh(perform(move)))
    kinescribe.index(tmp_path / "takes", tmp_path / "index.db")
    return tmp_path / "takes"


@pytest.fixture
def db(folder):
    return folder.with_name("index.db")


def give(db, path, tag, verdict="accept"):
    with store.opened(db, writing=True) as connection:
        return Tags.beside(db).give(connection, store.clip_called(connection, str(path), None), tag, verdict).tags


def tagged(db, tag):
    return [Path(match.path).name for match in kinescribe.find(tag, db) if match.why.startswith("tagged")]


def test_a_tag_survives_a_move_a_new_export_and_a_new_index(folder, db):
    give(db, folder / "3.bvh", "Boss")
    moved = (folder / "3.bvh").rename(folder / "moved.bvh")
    kinescribe.index(folder, db)
    moved.write_text(to_bvh(perform(moves.kick(style(4), "left"))))
    kinescribe.index(folder, db)
    assert tagged(db, "boss") == ["moved.bvh"]
    db.unlink()
    kinescribe.index(folder.rename(folder.with_name("elsewhere")), db)
    assert tagged(db, "boss") == ["moved.bvh"]


def test_a_tag_waits_for_a_file_that_is_away(folder, db):
    give(db, folder / "3.bvh", "boss")
    away = (folder / "3.bvh").rename(folder.with_name("3.bvh"))
    assert kinescribe.index(folder, db).forgotten == 1
    give(db, folder / "0.bvh", "other")
    away.rename(folder / "back.bvh")
    kinescribe.index(folder, db)
    assert tagged(db, "boss") == ["back.bvh"]


def test_letter_case_and_spaces_make_no_second_tag(folder, db):
    give(db, folder / "0.bvh", "Big Bird")
    assert give(db, folder / "1.bvh", "  big   bird ") == ["Big Bird"]
    assert give(db, folder / "1.bvh", "BIG BIRD", "remove") == []
    with pytest.raises(kinescribe.InputError, match="1 to 60"):
        give(db, folder / "1.bvh", " ")


def test_suggestions_move_alike_and_skip_what_was_judged(folder, db):
    def suggestions():
        with store.opened(db, writing=False) as connection:
            return [Path(one.path).name for one in suggested(Scope(connection, Tags.beside(db)), "hen", 2)]

    give(db, folder / "0.bvh", "hen")
    assert sorted(suggestions()) == ["1.bvh", "2.bvh"]
    give(db, folder / "1.bvh", "hen", "reject")
    assert suggestions()[0] == "2.bvh" and "1.bvh" not in suggestions()


@pytest.mark.parametrize(("text", "cause"), [("{", "can't be read as tags"), ('{"format":9,"clips":[]}', "upgrade")])
def test_tags_that_cannot_be_read_are_never_replaced(folder, db, text, cause):
    Tags.beside(db).path.write_text(text)
    with pytest.raises(kinescribe.InputError, match=cause):
        give(db, folder / "0.bvh", "hen")
    kinescribe.index(folder, db)
    assert cause in run("find", "hen", "--db", db).stderr
    assert Tags.beside(db).path.read_text() == text


def test_one_table_or_json_holds_the_library_with_its_tags(folder, db, tmp_path):
    give(db, folder / "3.bvh", "=1+1")
    for name in ("all.csv", "all.json", "all.csv", "all.json"):  # its own output can be written again
        assert run("export", db, "-o", tmp_path / name).exit_code == 0
    rows = list(csv.DictReader((tmp_path / "all.csv").read_text(encoding="utf-8-sig").splitlines()))
    assert {Path(row["path"]).name for row in rows} == {"0.bvh", "1.bvh", "2.bvh", "3.bvh"}
    (kick,) = (row for row in rows if row["action"] == "kick")
    assert (kick["tags"], kick["side"]) == ("'=1+1", "left")
    assert [clip["tags"] for clip in json.loads((tmp_path / "all.json").read_text())] == [[], [], [], ["=1+1"]]
    before = Tags.beside(db).path.read_bytes()
    assert run("export", db, "-o", Tags.beside(db).path).exit_code == 1
    assert Tags.beside(db).path.read_bytes() == before
