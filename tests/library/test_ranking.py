"""Searching by names and by meaning, and what named clips teach."""

import shutil
from pathlib import Path

import numpy as np
import pytest
import writers
from takes import flapping, perform, run, style

import kinescribe
from kinescribe.english.names import words_in
from kinescribe.performer import gaits, gestures, moves, to_bvh

# The names are untrue on purpose, so that a match by name can be told from one by movement.
NAMED = [
    "standingDeathBackward01",
    "Melee_1H_Attack_Chop",
    "Rifle-Reloading",
    "Strafe_L",
    "Strafe_R",
    "crouch walk fwd",
    "Walk_With_Torch",
    "Swimming/0007",
    "No",
]


@pytest.fixture(scope="module")
def db(tmp_path_factory):
    folder = tmp_path_factory.mktemp("library") / "all"
    (folder / "Swimming").mkdir(parents=True)
    takes = dict.fromkeys(NAMED, gestures.wave(style(1), "left", 3))
    takes |= {"Zorblat_01": flapping(0), "take_0412": flapping(1), "take_0413": moves.kick(style(3), "left")}
    for name, move in (takes | {"take_0414": gaits.walk(style(2), 3, speed=1.3)}).items():
        (folder / f"{name}.bvh").write_text(to_bvh(perform(move)))
    kinescribe.index(folder, folder.parent / "index.db")
    return folder.parent / "index.db"


def found(query, db, **options):
    return [Path(match.path).stem for match in kinescribe.find(query, db, limit=50, **options)]


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("Melee_1H_Attack_Chop", "melee 1 h attack chop"),
        ("standingDeathBackward01", "standing death backward 01"),
        ("NPCIdle.v2", "npc idle v 2"),
        ("Saut-Arrière", "saut arrière"),
    ],
)
def test_a_name_is_split_into_words(name, words):
    assert words_in(name) == words.split()


@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("death", "standingDeathBackward01"),
        ("DYING backwards", "standingDeathBackward01"),
        ("reload", "Rifle-Reloading"),
        ("gun", "Rifle-Reloading"),
        ("strafe left", "Strafe_L"),
        ("strafe right", "Strafe_R"),
        ("crouch walk", "crouch walk fwd"),
        ("swim", "0007"),
        ("Melee_1H_Attack_Chop", "Melee_1H_Attack_Chop"),
        ("take_0413", "take_0413"),
        ("no", "No"),
    ],
)
def test_a_name_is_found_in_other_words(db, query, first):
    best = kinescribe.find(query, db)[0]
    assert Path(best.path).stem == first and best.why.startswith("named ")


def test_without_and_counts_hold_for_names_too(db):
    assert "Walk_With_Torch" in found("walk", db)
    assert "take_0414" in (left := found("walk without a torch", db)) and "Walk_With_Torch" not in left
    assert found("reloads three times", db) == []


def test_a_name_with_no_side_is_overruled_by_the_side_that_was_measured(tmp_path):
    for name in ("Kick", "Kick_R"):
        (tmp_path / f"{name}.bvh").write_text(to_bvh(perform(moves.kick(style(3), "left"))))
    kinescribe.index(tmp_path, db := tmp_path / "index.db")
    assert found("kick right", db) == ["Kick_R"] and "Kick" in found("kick left", db)


@pytest.mark.parametrize("query", ["kicks five times", "kicks then sits down"])
def test_a_near_miss_is_shown_but_is_no_match(db, query):
    result = kinescribe.find(query, db)
    assert result == [] and [Path(match.path).stem for match in result.nearest] == ["take_0413"]


def test_a_guess_at_one_word_of_several_is_no_match(db):
    assert found("kicker", db, movement=True) == ["take_0413"]
    assert found("mending a kicker", db, movement=True) == []


def test_movement_alone_reads_no_name(db):
    assert found("death", db, movement=True) == found("zorblat", db, movement=True) == []
    (line,) = run("find", "walk", "--movement", "--db", db).stdout.splitlines()
    assert "take_0414.bvh" in line and "(recognised" in line


def test_a_named_clip_teaches_the_unnamed(db):
    named, taught = kinescribe.find("zorblat", db)
    assert (named.why, Path(taught.path).stem) == ("named Zorblat_01", "take_0412")
    assert taught.why == "moves like Zorblat_01.bvh"


def test_the_nearest_are_told_apart_from_matches(db, tmp_path):
    result = kinescribe.find("torch juggling contest", db, cut=tmp_path / "cuts")
    assert result == [] and Path(result.nearest[0].path).stem == "Walk_With_Torch"
    assert not any(match.fits for match in result.nearest) and not (tmp_path / "cuts").exists()
    printed = run("find", "torch juggling contest", "--db", db)
    assert "nothing fits well" in printed.stderr and "Walk_With_Torch" in printed.stdout


def test_a_renamed_file_is_found_by_its_new_name_alone(db, tmp_path):
    (tmp_path / "own").mkdir()
    path = Path(shutil.copy(db.with_name("all") / "take_0413.bvh", tmp_path / "own" / "Goblin.bvh"))
    kinescribe.index(path.parent, own := tmp_path / "index.db")
    path.rename(path.with_stem("Quokka"))
    assert kinescribe.index(path.parent, own).described == 0
    assert (found("quokka", own), found("goblin", own)) == (["Quokka"], [])


def test_an_example_is_found_at_another_speed_and_in_another_format(db, tmp_path):
    np.save(tmp_path / "example.npy", writers.in_layout(perform(moves.kick(style(8), "left")), "coco"))
    best = kinescribe.find(db=db, like=tmp_path / "example.npy", fps=38, layout="coco")[0]
    assert Path(best.path).stem == "take_0413"
